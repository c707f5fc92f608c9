// The spare parts on the shelves and on order, and the repairs that wait for one.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <vector>

#include "model/books/observation.hpp"
#include "model/books/tally.hpp"
#include "model/fleet/repair_order.hpp"
#include "plan/plan.hpp"

namespace racksim {

class Stockroom {
 public:
  Stockroom(const Plan& plan, const Random& random);

  void open_books(Observer observer);
  Table<SparePartId, SparePartTally> close_books(Instant now);

  // Orders a new part. Returns whether the repair has one, and else keeps it until it has.
  bool take(const RepairOrder& order);
  // The same for a repair that began before a run from today, and has ordered its part.
  bool has_taken(const RepairOrder& order);

  Instant next_delivery() const { return deliveries_.empty() ? never : deliveries_.top().first; }
  // Returns the repair that gets the part, if one was waiting.
  std::optional<RepairOrder> deliver();

 private:
  struct Shelf {
    int parts = 0;  // Below 0 before a run from today, by the orders that outnumber the stock.
    int on_order = 0;
    std::map<std::int64_t, RepairOrder> waiting;  // By serial.
    Instant counted_until = time_zero;
  };
  using Delivery = std::pair<Instant, SparePartId>;

  void order_as_usual(const Plan& plan);
  void drop_unclaimed_orders();
  void count_until(SparePartId id, Instant now);

  const std::vector<SparePart>& given_;
  Random random_;
  Observer observer_;
  Table<SparePartId, Shelf> shelves_;
  Table<SparePartId, SparePartTally> tallies_;
  std::priority_queue<Delivery, std::vector<Delivery>, std::greater<>> deliveries_;
};

}  // namespace racksim
