#include "traces/forecasting/bare_dates.hpp"

#include <algorithm>
#include <set>

#include "base/random.hpp"
#include "traces/fitting/parameters.hpp"
#include "traces/forecasting/bursts.hpp"

namespace racksim {

bool has_bare_dates(const OutageLog& log) {
  std::vector<Duration> starts;
  for (const LoggedOutage& fault : faults_in(log)) starts.push_back(fault.start);
  return std::ranges::adjacent_find(starts) != starts.end() && starts.front() != starts.back() &&
         are_only_days(starts);
}

OutageLog with_times_of_day(OutageLog log) {
  if (!has_bare_dates(log)) return log;
  constexpr Duration day = std::chrono::days{1};
  std::set<Duration> days_of_bursts;
  for (const BurstOfOutages& burst : split_off_bursts(log).bursts) {
    for (const LoggedOutage& outage : burst) days_of_bursts.insert(outage.start);
  }
  log.span = std::max(log.span, log.outages.back().start + day);
  const Random random(0, 0);
  for (std::uint64_t number = 0; LoggedOutage & outage : log.outages) {
    if (!outage.began_earlier && !days_of_bursts.contains(outage.start))
      outage.start += scaled(day, random.draw({stream_named("time of day"), number++})[0]);
    const Duration left = log.span - outage.start;
    const Duration length =
        outage.open ? log.given_repair.value_or(log.span + one_tick) : outage.length;
    outage.open = length > left;
    outage.length = std::min(length, left);
  }
  std::ranges::stable_sort(log.outages, {}, &LoggedOutage::start);
  return log;
}

}  // namespace racksim
