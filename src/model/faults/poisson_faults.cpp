#include "model/faults/poisson_faults.hpp"

namespace racksim {
namespace {

double draws_per_hour(const ResolvedClass& resolved, const ClassRate& rate, int parts) {
  return rate.per_hour * resolved.full_factor() * parts / resolved.burst_size();
}

}  // namespace

PoissonFaults::PoissonFaults(const ClassDraws& classes) : classes_(classes), plan_(classes.plan()) {
  std::vector<Draw> draws;
  for (int index = 0; index < std::ssize(plan_.faults.classes); ++index) {
    const FaultClass& given = *plan_.faults.classes[index].given;
    if (is_network(given.component) || given.ages()) continue;
    for (const BuildingId building : plan_.layout.buildings.ids())
      add_first_draws(index, building, draws);
  }
  draws_ = DrawQueue(std::move(draws), time_zero - plan_.faults.warm_up, classes.end());
}

void PoissonFaults::add_first_draws(int fault_class, BuildingId id,
                                    std::vector<Draw>& draws) const {
  const Layout& layout = plan_.layout;
  const Building& building = layout.buildings[id];
  const ResolvedClass& resolved = plan_.faults.classes[fault_class];
  const ClassRate& rate = resolved.rates[building.platform];
  const double per_hour = draws_per_hour(
      resolved, rate, parts_in(layout, rate.component, DomainId{building.domains.first}).count);
  if (per_hour == 0) return;
  PoissonProcess& process = classes_.process(fault_class);
  Uniforms uniforms{};
  for (const DomainId domain : building.domains) {
    const DrawAddress address{classes_.stream(fault_class),
                              subject_of(layout, domain, rate.component)};
    const int lane = (number(domain) - building.domains.first) % static_cast<int>(uniforms.size());
    if (lane == 0) uniforms = classes_.random().draw(address);
    if (parts_in(layout, rate.component, domain).count == 0) continue;
    process.open_stream(address, per_hour, uniforms[lane], [&](const Arrival& arrival) {
      draws.push_back({arrival.at, fault_class, domain, arrival.serial});
    });
  }
}

std::optional<Fault> PoissonFaults::take(const Fleet& fleet) {
  const Layout& layout = plan_.layout;
  const Draw draw = draws_.first();
  const ResolvedClass& resolved = plan_.faults.classes[draw.fault_class];
  const ClassRate& rate =
      resolved.rates[layout.buildings[layout.domains[draw.domain].building].platform];
  const Span parts = parts_in(layout, rate.component, draw.domain);
  const DrawAddress address{classes_.stream(draw.fault_class),
                            subject_of(layout, draw.domain, rate.component), draw.serial};
  const auto [for_gap, for_part, for_thinning, for_length] = classes_.random().draw(address);

  PoissonProcess& process = classes_.process(draw.fault_class);
  const Arrival arrival{draw.at, draw.serial};
  const double for_repair = process.count(arrival, for_length);
  draws_.advance(process.next_after(arrival, for_gap, draws_per_hour(resolved, rate, parts.count)));

  const Part part{rate.component, draw.domain, parts.first + pick(for_part, parts.count)};
  if (!classes_.admits(draw.fault_class, part, for_thinning, fleet)) return std::nullopt;
  return classes_.fault_in(draw.fault_class, part, for_repair, address);
}

}  // namespace racksim
