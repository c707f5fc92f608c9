// What a cluster is made of.
#include "base/statistics.hpp"
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

double active_domains_in(const Layout& layout) {
  int domains = 0;
  for (const Pool& pool : layout.pools) domains += pool.active_domains;
  return domains;
}

double spare_gpus_in(const Layout& layout) {
  return layout.gpus - layout.active_gpus;
}

double replicas_in(const Layout& layout) {
  int replicas = 0;
  for (const Holding& holding : layout.holdings)
    replicas += holding.independent ? 0 : holding.replicas();
  return replicas;
}

double watts_under_load(const Layout& layout) {
  double watts = 0;
  for (const Building& building : layout.buildings)
    watts += building.domains.size() * layout.platforms[building.platform].power.value_or(unknown);
  return watts;
}

}  // namespace

FigureSection cluster_figures() {
  FigureSection section{"Cluster fields", "cluster.", false};
  const auto add = [&](const char* name, const char* label, std::string_view unit, const char* help,
                       const std::function<double(const Layout&)>& count) {
    section.figures.push_back({.name = name,
                               .label = label,
                               .unit = unit,
                               .help = help,
                               .estimation = Estimation::fixed,
                               .of_layout = count});
  };
  using Laid = const Layout&;
  add("domains", "Racks", "domains", "The number of NVLink domains on the site, spares included.",
      [](Laid site) { return site.domains.size(); });
  add("active_domains", "Active racks", "domains", "The domains that the job uses.",
      active_domains_in);
  add("spare_domains", "Spare racks in all", "domains", "The domains that the job does not use.",
      [](Laid site) { return site.domains.size() - active_domains_in(site); });
  add("hosts", "Hosts", "hosts", "The number of hosts on the site, spares included.",
      &Layout::hosts);
  add("gpus", "GPUs", "GPUs", "The number of GPUs on the site, spares included.", &Layout::gpus);
  add("active_gpus", "Active GPUs", "GPUs", "The GPUs that the job uses.", &Layout::active_gpus);
  add("spare_gpus", "Spare GPUs", "GPUs", "The GPUs that the job does not use.", spare_gpus_in);
  add("spare_share_of_provisioned", "Spare share of all GPUs", percent_unit,
      "The spare GPUs as a share of all GPUs.",
      [](Laid site) { return spare_gpus_in(site) / site.gpus; });
  add("spare_share_of_active", "Spare GPUs for each active one", percent_unit,
      "The spare GPUs as a share of those that the job uses.",
      [](Laid site) { return spare_gpus_in(site) / site.active_gpus; });
  add("buildings", "Buildings", "count", "The number of buildings on the site.",
      [](Laid site) { return site.buildings.size(); });
  add("replicas", "Replicas", "count",
      "The number of the job's replicas, which is 1 without replica recovery.", replicas_in);
  add("power_watts", "Draw under load", "W",
      "What all domains draw under load. It is null if a platform has no `power`.",
      watts_under_load);
  return section;
}

}  // namespace racksim
