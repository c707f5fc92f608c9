// The way of a part through repair: an automatic attempt, the waits for a spare part and for a
// crew, the crew's work, the rest of the repair, and quarantine. A repeat offender is replaced
// instead.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <queue>
#include <vector>

#include "model/fleet/stockroom.hpp"
#include "plan/shift_clock.hpp"

namespace racksim {

class Workshop {
 public:
  Workshop(const Plan& plan, const Random& random);

  void open_books(Observer observer);
  void close_books(Instant now, Tally& tally);

  void admit(const Fault& fault, Instant now);

  // When advance() is next due. That returns a repair if it is the part's last stage that ends.
  Instant next_done() const { return due_; }
  std::optional<Repair> advance();

 private:
  using Stage = RepairOrder::Stage;

  Instant next_stage_ends() const {
    return under_way_.empty() ? never : under_way_.top().repair.done;
  }
  void begin(RepairOrder order, Stage stage, Duration length);
  std::optional<Repair> end_stage();
  void ask_for_part(const RepairOrder& order);
  void ask_for_crew(const RepairOrder& order);
  void begin_hands_on(RepairOrder order, Instant now);
  void send_crews(Instant now);
  void count_until(Instant now);
  void end_change(Instant now);
  bool is_repeat_offender(const Part& part, Instant now);
  Uniforms chances(const RepairOrder& order) const {
    return draw_for(random_, order.repair.key, Chance::shop);
  }

  const RepairShop& rules_;
  const Layout& layout_;
  const FaultModel& faults_;
  bool is_watched_;
  Random random_;
  ShiftClock shifts_;
  Stockroom stockroom_;
  std::int64_t admitted_ = 0;
  std::priority_queue<RepairOrder> under_way_;
  std::deque<RepairOrder> waiting_;  // For a crew.
  int crews_held_ = 0;
  Instant shift_begins_ = never;  // If a repair waits only for that.
  Instant due_ = never;
  std::map<int, std::vector<Instant>> recent_repairs_;  // By host.

  Observer observer_;
  std::pair<int, int> crews_told_{0, 0};
  int open_repairs_ = 0;
  Instant counted_until_ = time_zero;
  ShopTally tally_;
};

}  // namespace racksim
