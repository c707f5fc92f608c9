#include "plan/warm_up.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

// Of the long-run backlog, at time 0. The run itself soon makes up the rest.
constexpr double missed_backlog = 0.005;
constexpr Duration longest_warm_up = std::chrono::hours{100 * 365 * 24};

// A part that is down for much of the time takes several outages to forget its healthy start.
Duration time_to_settle(Duration mean_outage, double faults_per_hour) {
  const double load = to_hours(mean_outage) * faults_per_hour;
  return scaled(mean_outage, std::min(100.0, 1 + 4 * std::sqrt(load) + load * load));
}

// The stages that the shop adds to an outage, and the faults that follow from it.
Duration with_shop(Duration outage, const RepairShop& shop) {
  const auto tail = [](const Distribution& length) { return look_back(length, missed_backlog); };
  if (shop.automatic) outage += tail(shop.automatic->time);
  if (shop.quarantine) outage += tail(*shop.quarantine);
  if (shop.retire) outage = std::max(outage, tail(shop.retire->replacement)) + shop.retire->within;

  Duration chains{};
  const auto add_chain = [&](double chance, const Distribution& delay) {
    if (chance == 0) return;
    const double links = std::log(missed_backlog) / std::log(chance);
    chains += tail(delay) + scaled(delay.mean() + outage / 4, links);
  };
  if (shop.relapse) add_chain(shop.relapse->share, shop.relapse->after);
  if (const auto& diagnosis = shop.diagnosis)
    add_chain(1 - (1 - diagnosis->missed) * (1 - diagnosis->wrong), diagnosis->recurs);
  return outage + chains;
}

// Of a class, in the buildings that some job can use. The others must not change the warm-up.
struct UsableRate {
  double of_one_part = 0;  // The highest, per hour.
  double of_all = 0;
};

UsableRate usable_rate(const ResolvedClass& fault_class, const Layout& layout) {
  UsableRate usable;
  const auto add = [&](BuildingId building, double per_hour, int parts) {
    if (building != no_id<BuildingId> && !layout.buildings[building].is_usable) return;
    usable.of_one_part = std::max(usable.of_one_part, per_hour);
    usable.of_all += per_hour * parts * fault_class.full_factor();
  };
  for (const GroupRate& rate : fault_class.groups) {
    const BagLinkId link = rate.group.link;
    add(link == no_id<BagLinkId> ? rate.group.building : layout.network.links[link].building,
        rate.per_hour, rate.group.parts.count);
  }
  if (is_network(fault_class.given->component)) return usable;
  for (const BuildingId id : layout.buildings.ids()) {
    const Building& building = layout.buildings[id];
    const ClassRate& rate = fault_class.rates[building.platform];
    const bool is_of_site = rate.component == Component::site;
    add(is_of_site ? no_id<BuildingId> : id, rate.per_hour,
        parts_in(layout, rate.component, building.domains).count);
  }
  return usable;
}

Duration warm_up_of(const ResolvedClass& fault_class, const Faults& faults, const Layout& layout) {
  const FaultClass& given = *fault_class.given;
  const double per_hour = usable_rate(fault_class, layout).of_one_part;
  if (per_hour == 0) return no_time;
  const Duration outage =
      std::max(look_back(given, missed_backlog), time_to_settle(given.repair.mean(), per_hour));
  return outage == no_time ? no_time : with_shop(outage, faults.shop);
}

// Zero if a repair next to never waits for a crew. A queue that outgrows its crews settles only as
// the parts that are still up grow few, which takes several of their lives.
Duration time_for_queue(const Scenario& scenario, const Layout& layout, const FaultModel& model) {
  const Faults& faults = scenario.faults;
  if (!faults.shop.crews) return no_time;
  double gpus = 0;
  for (const BuildingId id : layout.buildings.ids())
    gpus += layout.buildings[id].is_usable ? layout.gpus_in(id) : 0;
  double per_hour = 0;
  double busy_crews = 0;
  for (const ResolvedClass& fault_class : model.classes) {
    const double hours = to_hours(fault_class.given->repair.mean());
    const double rate = hours > 0 ? usable_rate(fault_class, layout).of_all : 0;
    per_hour += rate;
    busy_crews += rate * hours;
  }
  if (const auto& trace = faults.trace) {
    const double each = gpus / trace->hosts / trace->gpus_per_host / to_hours(trace->span);
    per_hour += each * static_cast<double>(trace->outages.size());
    for (const Outage& outage : trace->outages) busy_crews += each * to_hours(outage.length);
  }
  const double mean_hours = per_hour > 0 ? busy_crews / per_hour : 0;
  busy_crews *= faults_from_each(faults);
  if (faults.lemons) busy_crews *= 1 + faults.lemons->share * (faults.lemons->factor - 1);
  if (faults.shop.automatic) busy_crews *= 1 - faults.shop.automatic->success;

  const double crews = *faults.shop.crews;
  if (busy_crews + 6 * std::sqrt(busy_crews) < crews) return no_time;
  // The relaxation time of a queue with Poisson arrivals, and that of the parts which feed it.
  const double slack = std::max(0.0, 1 - std::sqrt(busy_crews / crews));
  const double hours = std::min(mean_hours / crews / (slack * slack), gpus / per_hour);
  return from_hours(4 * hours);
}

}  // namespace

// What is under way began longer ago than t with the chance E[max(length - t, 0)] / E[length].
Duration look_back(const Distribution& length, double missed) {
  if (length.is_fixed()) return length.mean();
  // The steps are even in the logarithm of the chance, so that they reach far into the tail.
  constexpr int steps = 140;
  constexpr double step = 0.25;
  const double allowed = missed * to_seconds(length.mean());
  double beyond = 0;
  double longer = to_seconds(length.quantile(-std::expm1(-steps * step)));
  for (int index = steps - 1; index >= 0; --index) {
    const double shorter = index > 0 ? to_seconds(length.quantile(-std::expm1(-index * step))) : 0;
    const double chance = std::exp(-(index + 0.5) * step);
    if (beyond + chance * (longer - shorter) > allowed)
      return from_seconds(longer - (allowed - beyond) / chance);
    beyond += chance * (longer - shorter);
    longer = shorter;
  }
  return no_time;
}

Duration look_back(const FaultClass& given, double missed) {
  Duration length = look_back(given.repair, missed);
  if (given.straggler) length += look_back(given.straggler->found, missed);
  if (given.corruption) length += look_back(given.corruption->found, missed);
  if (given.burst && given.burst->size > 1 && length > no_time) length += given.burst->within;
  return std::min(length, longest_warm_up);
}

void plan_warm_up(const Scenario& scenario, const Layout& layout, FaultModel& model) {
  const Faults& faults = scenario.faults;
  std::vector<Duration*> lengths;
  for (ResolvedClass& fault_class : model.classes) {
    lengths.push_back(&fault_class.warm_up);
    if (!scenario.warmup) fault_class.warm_up = warm_up_of(fault_class, faults, layout);
  }
  if (faults.trace) {
    lengths.push_back(&model.trace_warm_up);
    Duration longest{};
    for (const Outage& outage : faults.trace->outages) longest = std::max(longest, outage.length);
    model.trace_warm_up = with_shop(longest, faults.shop);
  }
  for (Duration* length : lengths) {
    *length = std::min(*length, longest_warm_up);
    model.warm_up = std::max(model.warm_up, *length);
  }

  // Faults that wait for the same crews have to begin together.
  const Duration for_queue = scenario.warmup ? no_time : time_for_queue(scenario, layout, model);
  if (!scenario.warmup && for_queue == no_time) return;
  model.warm_up = scenario.warmup.value_or(std::min(model.warm_up + for_queue, longest_warm_up));
  for (Duration* length : lengths) *length = model.warm_up;
}

Duration warm_up_of(const GridEvent& event, const Scenario& scenario) {
  if (scenario.today) return no_time;
  // An event also leaves the site dark for a reset, and its stores low for a few recharges.
  const Power& power = scenario.power.value();
  Duration aftermath = power.trip.reset;
  for (const auto* store :
       {&power.backup.site_storage, &power.backup.rack_batteries, &power.backup.capacitors}) {
    if (*store) aftermath = std::max(aftermath, 3 * (*store)->recharge);
  }
  const Duration settled =
      time_to_settle(event.length.mean() + power.trip.reset, 1 / to_hours(event.mtbf.value()));
  const Duration longest = std::max(look_back(event.length, missed_backlog), settled);
  return scenario.warmup.value_or(std::min(longest + aftermath, longest_warm_up));
}

}  // namespace racksim
