#include "traces/fitting/parameters.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "traces/fitting/bursts.hpp"
#include "traces/fitting/drift.hpp"

namespace racksim {
namespace {

RepairTimes repair_times_of(std::span<const LoggedOutage> faults, const OutageLog& log) {
  if (!log.given_repair) return fit_repair_times(faults);
  return {.hours = {to_hours(*log.given_repair)}, .longest_hours = to_hours(*log.given_repair)};
}

// A burst goes to the causes that show it, or to all if it shows only across them.
std::vector<CauseParameters> estimate_causes(const std::vector<LoggedOutage>& faults,
                                             const OutageLog& log, const FaultParameters& all) {
  if (log.causes.size() == 1) return {{log.causes.front(), 1, all.repair, all.burst}};
  std::vector<std::vector<LoggedOutage>> by_cause(log.causes.size());
  for (const LoggedOutage& fault : faults) by_cause[fault.cause].push_back(fault);
  std::vector<CauseParameters> causes;
  for (std::size_t index = 0; index < by_cause.size(); ++index) {
    const std::vector<LoggedOutage>& own = by_cause[index];
    if (own.empty()) continue;
    // A cause whose few outages are all still open tells nothing of its own repairs.
    const bool has_ended = !std::ranges::all_of(own, &LoggedOutage::open);
    causes.push_back({log.causes[index],
                      static_cast<double>(own.size()) / static_cast<double>(faults.size()),
                      has_ended ? repair_times_of(own, log) : all.repair,
                      all.burst ? fit_bursts(own) : std::nullopt});
  }
  const auto has_burst = [](const CauseParameters& cause) { return cause.burst.has_value(); };
  if (std::ranges::none_of(causes, has_burst)) {
    for (CauseParameters& cause : causes) cause.burst = all.burst;
  }
  std::ranges::stable_sort(causes, std::greater{}, &CauseParameters::share);
  return causes;
}

}  // namespace

FaultParameters FaultParameters::without_patterns() const {
  FaultParameters plain{poisson_per_hour, repair,         {poisson_per_hour}, {}, {},
                        causes,           repair_is_given};
  for (CauseParameters& cause : plain.causes) cause.burst.reset();
  return plain;
}

std::vector<LoggedOutage> faults_in(const OutageLog& log) {
  std::vector<LoggedOutage> faults;
  faults.reserve(log.outages.size());
  std::ranges::remove_copy_if(log.outages, std::back_inserter(faults),
                              &LoggedOutage::began_earlier);
  return faults;
}

std::vector<std::string> FaultParameters::patterns() const {
  std::vector<std::string> names;
  if (hosts.lifetime) names.emplace_back("lifetime");
  if (burst) names.emplace_back("burst");
  if (drift) names.emplace_back("drift");
  if (hosts.lemon_share > 0) names.emplace_back("lemons");
  if (hosts.relapse_share > 0) names.emplace_back("relapse");
  return names;
}

FaultParameters estimate_parameters(const OutageLog& log, int hosts) {
  const UpSpells spells = up_spells(log, hosts);
  const std::vector<LoggedOutage> faults = faults_in(log);
  FaultParameters found{.poisson_per_hour = spells.faults() / spells.up_hours(),
                        .repair = repair_times_of(faults, log),
                        .burst = fit_bursts(faults),
                        .drift = fit_drift(spells),
                        .repair_is_given = log.given_repair.has_value()};
  found.causes = estimate_causes(faults, log, found);
  const double burst_size = found.burst ? found.burst->size : 1;
  found.hosts = fit_host_patterns(found.drift ? without_drift(spells) : spells, burst_size);
  if (!found.drift || !found.hosts.depends_on_age()) return found;

  // Hosts that age together move the fleet's rate too, and may be all that there is to the drift.
  const HostPatterns alone = fit_host_patterns(spells, burst_size);
  if (!fit_drift(spells, std::bind_front(&HostPatterns::cumulative_hazard, alone))) {
    found.hosts = alone;
    found.drift.reset();
  }
  return found;
}

}  // namespace racksim
