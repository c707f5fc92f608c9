#include "plan/shop_demand.hpp"

#include <algorithm>

#include "plan/shift_clock.hpp"

namespace racksim {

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

ShopDemand demand_on_shop(const Scenario& scenario, const Layout& layout, const FaultModel& model) {
  const Faults& faults = scenario.faults;
  const RepairShop& shop = faults.shop;
  ShopDemand demand{.parts_per_hour =
                        Table<SparePartId, double>(static_cast<int>(shop.parts.size()))};
  for (const BuildingId id : layout.buildings.ids())
    demand.usable_gpus += layout.buildings[id].is_usable ? layout.gpus_in(id) : 0;
  double reaching_crews = faults_from_each(faults);
  if (faults.lemons) reaching_crews *= 1 + faults.lemons->share * (faults.lemons->factor - 1);
  if (shop.automatic) reaching_crews *= 1 - shop.automatic->success;

  double crew_hours = 0;
  const auto add = [&](CauseId cause, Component component, double per_hour, Duration repair) {
    if (repair == no_time) return;
    demand.repairs_per_hour += per_hour;
    crew_hours +=
        per_hour * to_hours(shop.hands_on ? std::min(shop.hands_on->mean(), repair) : repair);
    if (component <= Component::pod) {
      demand.domains_struck +=
          per_hour * to_hours(repair) * (component == Component::pod ? layout.pod_domains : 1);
    }
    if (const SparePartId part = model.spare_part_for(cause); part != no_id<SparePartId>)
      demand.parts_per_hour[part] += per_hour * reaching_crews;
  };
  for (const ResolvedClass& each : model.classes)
    add(each.cause, each.given->component, usable_rate(each, layout).of_all,
        each.given->repair.mean());
  if (const auto& trace = faults.trace) {
    const double each =
        demand.usable_gpus / trace->hosts / trace->gpus_per_host / to_hours(trace->span);
    for (const Outage& outage : trace->outages)
      add(model.trace_causes[outage.cause], Component::host, each, outage.length);
  }
  if (demand.repairs_per_hour > 0) demand.hours_with_a_crew = crew_hours / demand.repairs_per_hour;
  demand.busy_crews = crew_hours * reaching_crews / ShiftClock(scenario).share_of_week();
  return demand;
}

}  // namespace racksim
