#include "plan/warm_up.hpp"

#include <algorithm>
#include <cmath>

#include "plan/shift_clock.hpp"
#include "plan/shop_demand.hpp"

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

Duration warm_up_of(const ResolvedClass& fault_class, const Faults& faults, const Layout& layout) {
  const FaultClass& given = *fault_class.given;
  const double per_hour = usable_rate(fault_class, layout).of_one_part;
  if (per_hour == 0) return no_time;
  const Duration outage =
      std::max(look_back(given, missed_backlog), time_to_settle(given.repair.mean(), per_hour));
  return outage == no_time || is_network(given.component) ? outage : with_shop(outage, faults.shop);
}

// Zero if a repair next to never waits for a crew. A queue that outgrows its crews settles only as
// the parts that are still up grow few, which takes several of their lives.
Duration time_for_queue(const Scenario& scenario, const Layout& layout, const FaultModel& model) {
  if (!scenario.faults.shop.crews) return no_time;
  const ShopDemand demand = demand_on_shop(scenario, layout, model);
  const double crews = *scenario.faults.shop.crews;
  if (demand.busy_crews + 6 * std::sqrt(demand.busy_crews) < crews) return no_time;
  // The relaxation time of a queue with Poisson arrivals, and that of the parts which feed it.
  const double slack = std::max(0.0, 1 - std::sqrt(demand.busy_crews / crews));
  const double each = demand.hours_with_a_crew / ShiftClock(scenario).share_of_week();
  return from_hours(
      4 * std::min(each / crews / (slack * slack), demand.usable_gpus / demand.repairs_per_hour));
}

// A repair that is under way may have waited for a part, which earlier orders had taken.
Duration time_for_parts(const RepairShop& shop) {
  Duration longest{};
  for (const SparePart& part : shop.parts)
    longest = std::max(longest, 2 * look_back(part.lead, missed_backlog));
  return longest;
}

// Work that rests outside the shift takes so much longer, and may first wait for a weekend to pass.
Duration time_for_shifts(const Scenario& scenario, Duration outage) {
  const RepairShop& shop = scenario.faults.shop;
  if (!shop.shift) return no_time;
  const Duration work =
      shop.hands_on ? std::min(look_back(*shop.hands_on, missed_backlog), outage) : outage;
  const double hours = to_hours(work) * (1 / ShiftClock(scenario).share_of_week() - 1);
  return from_hours(std::min(hours, to_hours(longest_warm_up))) + std::chrono::weeks{1};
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

  // Faults that wait for the same crews or parts have to begin together.
  const Duration for_queue = scenario.warmup ? no_time
                                             : time_for_queue(scenario, layout, model) +
                                                   time_for_parts(faults.shop) +
                                                   time_for_shifts(scenario, model.warm_up);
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
