#include "model/fleet/workshop.hpp"

namespace racksim {
namespace {

// The crews are for hardware that some job can run on. A building that none can use has its own.
bool takes_a_crew(const Layout& layout, const Part& part) {
  BuildingId building = no_id<BuildingId>;
  if (part.link != no_id<BagLinkId>) {
    building = layout.network.links[part.link].building;
  } else if (part.domain != no_id<DomainId> && part.component != Component::site) {
    building = layout.domains[part.domain].building;
  }
  return building == no_id<BuildingId> || layout.buildings[building].is_usable;
}

}  // namespace

Workshop::Workshop(const RepairShop& rules, const Layout& layout, const Random& random)
    : rules_(rules), layout_(layout), random_(random), free_crews_(rules.crews.value_or(0)) {}

void Workshop::admit(const Fault& fault, Instant now) {
  const Part part = fault.blamed.value_or(fault.part);
  const bool is_broken = !fault.blamed && fault.course < Course::false_alarm &&
                         fault.course != Course::unpowered && !is_network(part.component);
  Order order{{now, part, fault.cause, fault.fault_class, fault.key, fault.repair, is_broken},
              admitted_++,
              Stage::last};
  const bool is_new = !fault.is_with_a_crew;
  if (fault.course == Course::update || fault.course == Course::unpowered) {
    begin(order, Stage::last, fault.repair);
  } else if (is_new && rules_.retire && is_in_host(part.component) &&
             is_repeat_offender(part, now)) {
    order.repair.retired = true;
    begin(order, Stage::last, rules_.retire->replacement.quantile(chances(order)[3]));
  } else if (is_new && rules_.automatic && !is_network(part.component)) {
    begin(order, Stage::automatic, rules_.automatic->time.quantile(chances(order)[0]));
  } else {
    ask_for_crew(order);
  }
}

std::optional<Repair> Workshop::advance() {
  const Order order = under_way_.top();
  under_way_.pop();
  if (order.stage == Stage::last) return order.repair;
  if (order.stage == Stage::crew) {
    if (rules_.crews && takes_a_crew(layout_, order.repair.part)) ++free_crews_;
    if (free_crews_ > 0 && !waiting_.empty()) {
      waiting_.front().repair.done = order.repair.done;
      ask_for_crew(waiting_.front());
      waiting_.pop_front();
    }
  } else if (chances(order)[1] >= rules_.automatic.value().success) {
    ask_for_crew(order);
    return std::nullopt;
  }
  if (!rules_.quarantine || is_network(order.repair.part.component)) return order.repair;
  begin(order, Stage::last, rules_.quarantine->quantile(chances(order)[2]));
  return std::nullopt;
}

// `done` is the present until a stage begins.
void Workshop::begin(Order order, Stage stage, Duration length) {
  order.stage = stage;
  order.repair.done += length;
  under_way_.push(order);
}

void Workshop::ask_for_crew(const Order& order) {
  if (rules_.crews && takes_a_crew(layout_, order.repair.part)) {
    if (free_crews_ == 0) return waiting_.push_back(order);
    --free_crews_;
  }
  begin(order, Stage::crew, order.repair.length);
}

bool Workshop::is_repeat_offender(const Part& part, Instant now) {
  const Retirement& retire = rules_.retire.value();
  std::vector<Instant>& recent = recent_repairs_[host_of(layout_, part)];
  std::erase_if(recent, [&](Instant then) { return now - then > retire.within; });
  recent.push_back(now);
  if (std::ssize(recent) < retire.faults) return false;
  recent.clear();
  return true;
}

}  // namespace racksim
