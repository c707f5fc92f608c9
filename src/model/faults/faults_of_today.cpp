#include "model/faults/faults_of_today.hpp"

#include <algorithm>

#include "model/faults/class_draws.hpp"

namespace racksim {
namespace {

struct Lot {
  Uniforms uniforms;
  Part part;
};

// Each part draws its own lot, so that designs with other spares have much the same ones down.
std::vector<Lot> draw_lots(const Layout& layout, const std::vector<DomainId>& domains,
                           Component component, int count, const Random& random) {
  std::vector<Lot> lots;
  if (count == 0) return lots;
  const std::uint64_t stream = stream_named("today " + name_of(component));
  for (const DomainId domain : domains) {
    const Span parts = parts_in(layout, component, domain);
    for (int index = 0; index < parts.count; ++index) {
      lots.push_back(
          {random.draw({stream, subject_of(layout, domain), static_cast<std::uint64_t>(index)}),
           {component, domain, parts.first + index}});
    }
  }
  std::ranges::partial_sort(lots, lots.begin() + count, {}, &Lot::uniforms);
  lots.resize(count);
  return lots;
}

Fault fault_under_repair(const Lot& lot, const std::vector<RepairKind>& kinds,
                         const std::optional<Distribution>& time_left = {}) {
  const auto [for_lot, for_kind, for_length, for_moment] = lot.uniforms;
  double left = 0;
  for (const RepairKind& kind : kinds) left += for_kind * kind.backlog;
  auto kind = kinds.begin();
  for (; kind + 1 != kinds.end() && left > kind->backlog; ++kind) left -= kind->backlog;
  return {.cause = kind->cause,
          .part = lot.part,
          .repair = std::max(time_left ? time_left->quantile(for_length)
                                       : kind->length.rest(for_length, for_moment),
                             one_tick),
          .rerouted = false,
          .is_with_a_crew = true,
          .key = key_from(for_length)};
}

}  // namespace

std::vector<Fault> faults_of_today(const Plan& plan, const Random& random) {
  const Today today = plan.scenario->today.value_or(Today{});
  const OpenRepairs& open = plan.faults.open_repairs;
  std::vector<DomainId> domains = open.domains;
  std::vector<Fault> faults;
  for (const Lot& lot :
       draw_lots(plan.layout, domains, Component::domain, today.domains_down, random)) {
    faults.push_back(fault_under_repair(lot, open.of_domains));
    std::erase(domains, lot.part.domain);
  }
  for (const Lot& lot : draw_lots(plan.layout, domains, Component::host, today.hosts_down, random))
    faults.push_back(fault_under_repair(lot, open.of_hosts, today.time_left));
  return faults;
}

}  // namespace racksim
