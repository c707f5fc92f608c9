#include "model/fleet/workshop.hpp"

#include <utility>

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

Workshop::Workshop(const Plan& plan, const Random& random)
    : rules_(plan.scenario->faults.shop),
      layout_(plan.layout),
      faults_(plan.faults),
      is_watched_(plan.watches_shop()),
      random_(random),
      shifts_(*plan.scenario),
      stockroom_(plan, random),
      due_(stockroom_.next_delivery()) {}

void Workshop::open_books(Observer observer) {
  observer_ = observer;
  tally_ = {};
  stockroom_.open_books(observer);
  end_change(time_zero);
}

void Workshop::close_books(Instant now, Tally& tally) {
  count_until(now);
  tally.shop = tally_;
  tally.spare_parts = stockroom_.close_books(now);
}

void Workshop::count_until(Instant now) {
  if (!is_watched_ || now <= counted_until_) return;
  const double hours = to_hours(now - counted_until_);
  const double on_shift = to_hours(shifts_.worked_between(std::exchange(counted_until_, now), now));
  tally_.repair_hours += open_repairs_ * hours;
  tally_.hours_awaiting_crews += static_cast<double>(waiting_.size()) * hours;
  tally_.crew_hours += crews_held_ * on_shift;
  tally_.shift_hours += on_shift;
}

void Workshop::end_change(Instant now) {
  due_ = next_stage_ends();
  if (!is_watched_) return;
  due_ = std::min({due_, shift_begins_, stockroom_.next_delivery()});
  const std::pair crews(crews_held_, static_cast<int>(waiting_.size()));
  if (observer_.listening() && std::exchange(crews_told_, crews) != crews)
    observer_.note(now, observed::Crews{crews.first, crews.second});
}

void Workshop::admit(const Fault& fault, Instant now) {
  count_until(now);
  ++open_repairs_;
  const Part part = fault.blamed.value_or(fault.part);
  const bool is_broken = !fault.blamed && fault.course < Course::false_alarm &&
                         fault.course != Course::unpowered && !is_network(part.component);
  RepairOrder order{{now, part, fault.cause, fault.fault_class, fault.key, fault.repair, is_broken},
                    admitted_++};
  order.is_at_our_shop = is_watched_ && takes_a_crew(layout_, part);
  if (order.is_at_our_shop && !fault.is_staged)
    order.spare_part = faults_.spare_part_for(fault.cause);
  if (fault.course == Course::update || fault.course == Course::unpowered) {
    begin(order, Stage::last, fault.repair);
  } else if (fault.is_with_a_crew) {
    if (order.spare_part == no_id<SparePartId> || stockroom_.has_taken(order))
      rules_.hands_on ? begin(order, Stage::hands_off, fault.repair) : ask_for_crew(order);
  } else if (rules_.retire && is_in_host(part.component) && is_repeat_offender(part, now)) {
    order.repair.retired = true;
    begin(order, Stage::last, rules_.retire->replacement.quantile(chances(order)[3]));
  } else if (rules_.automatic && !is_network(part.component)) {
    begin(order, Stage::automatic, rules_.automatic->time.quantile(chances(order)[0]));
  } else {
    ask_for_part(order);
  }
  end_change(now);
}

std::optional<Repair> Workshop::advance() {
  const Instant now = due_;
  count_until(now);
  std::optional<Repair> done;
  if (next_stage_ends() == now) {
    done = end_stage();
  } else if (shift_begins_ == now) {
    send_crews(now);
  } else if (const std::optional<RepairOrder> supplied = stockroom_.deliver()) {
    ask_for_crew(*supplied);
  }
  if (done) --open_repairs_;
  end_change(now);
  return done;
}

std::optional<Repair> Workshop::end_stage() {
  const RepairOrder order = under_way_.top();
  under_way_.pop();
  if (order.stage == Stage::last) return order.repair;
  if (order.stage == Stage::hands_on) {
    --crews_held_;
    send_crews(order.repair.done);
    if (order.hands_off > no_time) {
      begin(order, Stage::hands_off, order.hands_off);
      return std::nullopt;
    }
  } else if (order.stage == Stage::automatic &&
             chances(order)[1] >= rules_.automatic.value().success) {
    ask_for_part(order);
    return std::nullopt;
  }
  if (!rules_.quarantine || is_network(order.repair.part.component)) return order.repair;
  begin(order, Stage::last, rules_.quarantine->quantile(chances(order)[2]));
  return std::nullopt;
}

void Workshop::begin(RepairOrder order, Stage stage, Duration length) {
  order.stage = stage;
  order.repair.done += length;
  under_way_.push(order);
}

void Workshop::ask_for_part(const RepairOrder& order) {
  if (order.spare_part == no_id<SparePartId> || stockroom_.take(order)) ask_for_crew(order);
}

void Workshop::ask_for_crew(const RepairOrder& order) {
  if (!order.is_at_our_shop) return begin(order, Stage::hands_off, order.repair.length);
  ++tally_.crew_calls;
  waiting_.push_back(order);
  send_crews(order.repair.done);
}

void Workshop::send_crews(Instant now) {
  shift_begins_ = never;
  while (!waiting_.empty() && (!rules_.crews || crews_held_ < *rules_.crews)) {
    if (const Instant on_shift = shifts_.next_on_shift(now); on_shift > now) {
      shift_begins_ = on_shift;
      return;
    }
    begin_hands_on(waiting_.front(), now);
    waiting_.pop_front();
  }
}

void Workshop::begin_hands_on(RepairOrder order, Instant now) {
  ++crews_held_;
  Duration work = order.repair.length;
  if (rules_.hands_on)
    work = std::min(
        work, rules_.hands_on->quantile(draw_for(random_, order.repair.key, Chance::supply)[1]));
  order.hands_off = order.repair.length - work;
  order.repair.done = now;
  begin(order, Stage::hands_on, shifts_.after(now, work) - now);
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
