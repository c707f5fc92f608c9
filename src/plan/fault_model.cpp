#include "plan/fault_model.hpp"

#include <algorithm>

#include "plan/bursts.hpp"
#include "plan/script.hpp"
#include "plan/warm_up.hpp"

namespace racksim {
namespace {

// The job's GPUs for each such component, on the platform's usual slice.
double gpus_behind(Component component, const Platform& platform, int pod_domains) {
  const double slice = platform.usual_slice();
  switch (component) {
    case Component::gpu:
      return 1;
    case Component::host:
      return platform.gpus_per_host;
    case Component::nvlink_switch:
      return slice / platform.nvlink_switches;
    case Component::domain:
      return slice;
    case Component::pod:
      return slice * std::min(pod_domains, platform.most_domains_in_building());
    default:
      break;
  }
  return slice * platform.most_domains_in_building();
}

ClassRate rate_on(const Platform& platform, const FaultClass& given, const Scenario& scenario) {
  if (given.mtbf_seconds) return {given.component, given.scale * 3600 / *given.mtbf_seconds};
  // Without trays the NVLink switches sit on the domain's own board.
  const bool on_board =
      given.component == Component::nvlink_switch && platform.nvlink_switches == 0;
  const Component component = on_board ? Component::domain : given.component;
  const double per_gpu_hour =
      given.share.value_or(0) / given.mtbi.value_or(scenario.faults.mtbi.value_or(1));
  return {component, given.scale * per_gpu_hour *
                         gpus_behind(component, platform, scenario.cluster.pod_domains)};
}

std::uint64_t rollouts_that_mend(const FaultClass& given, const Scenario& scenario) {
  std::uint64_t bits = 0;
  int index = 0;
  for (const FirmwareRollout& rollout : scenario.maintenance.rollouts) {
    const auto& named = rollout.classes;
    if (named.empty() || std::count(named.begin(), named.end(), given.name) > 0)
      bits |= std::uint64_t{1} << index;
    ++index;
  }
  return bits;
}

std::vector<GroupRate> rates_in_network(const FaultClass& given, const Scenario& scenario,
                                        const Layout& layout) {
  const NetworkLayout& network = layout.network;
  std::vector<GroupRate> rates;
  for (const PartGroup& group : groups_of(layout, given.component)) {
    const double mtbf =
        given.mtbf_seconds ? *given.mtbf_seconds : network.optic_kinds[group.optic].mtbf_seconds;
    const double usual = group.building == no_id<BuildingId>
                             ? scenario.cluster.bag.rerouted
                             : network.fabrics[group.building].kind.rerouted;
    rates.push_back({group, given.scale * 3600 / mtbf,
                     given.component == Component::storage ? 1 : given.rerouted.value_or(usual)});
  }
  return rates;
}

}  // namespace

CauseId FaultModel::cause_named(const std::string& name) {
  const auto [entry, is_new] = cause_ids.try_emplace(name);
  if (is_new) entry->second = causes.add(name);
  return entry->second;
}

FaultModel resolve_faults(const Scenario& scenario, const Layout& layout) {
  check_burst_sizes(scenario, layout);
  FaultModel model;
  for (const FaultClass& given : scenario.faults.classes) {
    ResolvedClass resolved{&given,
                           model.cause_named(given.name),
                           given.idle_factor.value_or(scenario.faults.idle_factor),
                           {}};
    if (is_network(given.component)) {
      resolved.groups = rates_in_network(given, scenario, layout);
    } else {
      for (const Platform& platform : layout.platforms) {
        resolved.rates.add(rate_on(platform, given, scenario));
      }
    }
    resolved.mended_by = rollouts_that_mend(given, scenario);
    model.classes.push_back(std::move(resolved));
  }
  Problems problems;
  int position = 0;
  for (const ScriptedFault& given : scenario.faults.script) {
    if (const auto part = scripted_part(scenario, layout, position++, problems)) {
      model.script.push_back(
          {time_zero + given.at,
           {model.cause_named(given.cause), *part, given.repair, given.detect.value_or(no_time),
            given.detect ? 0.0 : 1.0, given.rerouted.value_or(is_network(given.component))}});
      model.script.back().fault.key = position;
    }
  }
  problems.throw_if_any();
  if (const auto& trace = scenario.faults.trace) {
    for (const std::string& name : trace->causes)
      model.trace_causes.push_back(model.cause_named(name));
  }
  for (int index = 0; const SparePart& part : scenario.faults.shop.parts) {
    for (const std::string& name : part.classes)
      model.spare_parts[model.cause_named(name)] = SparePartId{index};
    ++index;
  }
  if (scenario.faults.prediction) model.false_alarm = model.cause_named("false_alarm");
  for (const FirmwareRollout& rollout : scenario.maintenance.rollouts)
    model.rollout_causes.push_back(model.cause_named(rollout.name));

  for (const Holding& holding : layout.holdings) {
    for (const BuildingId id : layout.buildings.ids()) {
      if (!holding.grows && holding.gpus_in[id] > 0 && layout.buildings[id].in_service > time_zero)
        model.not_in_service = model.cause_named("not_in_service");
    }
  }
  if (layout.has_borrowers()) model.eviction = model.cause_named("eviction");
  std::stable_sort(
      model.script.begin(), model.script.end(),
      [](const TimedFault& left, const TimedFault& right) { return left.at < right.at; });
  if (!scenario.today) plan_warm_up(scenario, layout, model);
  model.open_repairs = plan_open_repairs(scenario, layout, model);
  return model;
}

double faults_from_each(const Faults& faults) {
  double count = faults.prediction ? 1 / faults.prediction->precision : 1;
  if (const auto& diagnosis = faults.shop.diagnosis)
    count /= (1 - diagnosis->missed) * (1 - diagnosis->wrong);
  return faults.shop.relapse ? count / (1 - faults.shop.relapse->share) : count;
}

double draws_per_hour(const ResolvedClass& fault_class, const Layout& layout) {
  double rate = 0;
  for (const GroupRate& each : fault_class.groups) rate += each.per_hour * each.group.parts.count;
  if (is_network(fault_class.given->component)) return rate;
  for (const DomainId domain : layout.domains.ids()) {
    const PlatformId platform = layout.buildings[layout.domains[domain].building].platform;
    const ClassRate& each = fault_class.rates[platform];
    rate += each.per_hour * parts_in(layout, each.component, domain).count;
  }
  return rate * fault_class.full_factor();
}

}  // namespace racksim
