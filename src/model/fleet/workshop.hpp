// The way of a part through repair: an automatic attempt, the wait for a crew, the crew's work and
// quarantine. A repeat offender is replaced instead.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <queue>
#include <vector>

#include "plan/fault.hpp"

namespace racksim {

class Workshop {
 public:
  Workshop(const RepairShop& rules, const Layout& layout, const Random& random);

  void admit(const Fault& fault, Instant now);

  // When advance() is next due. That returns a repair if it is the part's last stage that ends.
  Instant next_done() const { return under_way_.empty() ? never : under_way_.top().repair.done; }
  std::optional<Repair> advance();

 private:
  enum class Stage { automatic, crew, last };
  struct Order {
    Repair repair;
    std::int64_t serial;  // Stages that end together do so in the order of their faults.
    Stage stage;

    bool operator<(const Order& other) const {
      return repair.done != other.repair.done ? repair.done > other.repair.done
                                              : serial > other.serial;
    }
  };

  void begin(Order order, Stage stage, Duration length);
  void ask_for_crew(const Order& order);
  bool is_repeat_offender(const Part& part, Instant now);
  Uniforms chances(const Order& order) const {
    return draw_for(random_, order.repair.key, Chance::shop);
  }

  const RepairShop& rules_;
  const Layout& layout_;
  Random random_;
  int free_crews_;
  std::int64_t admitted_ = 0;
  std::priority_queue<Order> under_way_;
  std::deque<Order> waiting_;
  std::map<int, std::vector<Instant>> recent_repairs_;  // By host.
};

}  // namespace racksim
