#include "model/faults/class_draws.hpp"

#include <bit>

namespace racksim {

std::uint64_t subject_of(const Layout& layout, DomainId domain) {
  const BuildingId building = layout.domains[domain].building;
  return static_cast<std::uint64_t>(layout.buildings[building].order_of_use) << 32 |
         static_cast<std::uint64_t>(number(domain) - layout.buildings[building].domains.first);
}

ClassDraws::ClassDraws(const Plan& plan, const Random& random, FaultProcesses& processes)
    : plan_(plan), random_(random), processes_(processes) {
  const Scenario& scenario = *plan.scenario;
  for (const FaultClass& given : scenario.faults.classes)
    streams_.push_back(stream_named(given.name));
  if (!scenario.maintenance.rollouts.empty())
    rollouts_done_ = Table<DomainId, std::uint64_t>(plan.layout.domains.size());
}

bool ClassDraws::admits(int fault_class, const Part& part, double uniform,
                        const Fleet& fleet) const {
  if (!fleet.is_up(part)) return false;
  const ResolvedClass& resolved = plan_.faults.classes[fault_class];
  double factor = resolved.idle_factor == 1 || fleet.is_held(part) ? 1 : resolved.idle_factor;
  if (resolved.mended_by != 0) {
    for (auto done = rollouts_done_[part.domain] & resolved.mended_by; done != 0;
         done &= done - 1) {
      factor *= plan_.scenario->maintenance.rollouts[std::countr_zero(done)].scale;
    }
  }
  return uniform * resolved.full_factor() < factor;
}

Fault ClassDraws::fault_in(int fault_class, const Part& part, double for_repair,
                           DrawAddress address) const {
  const ResolvedClass& resolved = plan_.faults.classes[fault_class];
  const FaultClass& given = *resolved.given;
  Fault fault{resolved.cause, part, given.repair.quantile(for_repair), no_time,
              given.detect_factor};
  fault.restart_factor = given.restart_factor.value_or(1);
  fault.fault_class = fault_class;
  fault.key = key_from(for_repair);
  if (given.detect) {
    ++address.part;
    fault.own_detect = given.detect->quantile(random_.draw(address)[0]);
  }
  return fault;
}

void ClassDraws::update_firmware(IdRange<DomainId> domains, int rollout) {
  for (const DomainId domain : domains) rollouts_done_[domain] |= std::uint64_t{1} << rollout;
}

}  // namespace racksim
