#include "traces/forecasting/bare_dates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/random.hpp"
#include "traces/fitting/parameters.hpp"
#include "traces/forecasting/bursts.hpp"

namespace racksim {

namespace {

constexpr Duration day = std::chrono::days{1};

bool has_bare_dates(const OutageLog& log) {
  std::vector<Duration> starts;
  for (const LoggedOutage& fault : faults_in(log)) starts.push_back(fault.start);
  return std::ranges::adjacent_find(starts) != starts.end() && starts.front() != starts.back() &&
         are_only_days(starts);
}

// An outage that ends on its own date or the next tells only whether it passed a midnight. The mean
// of such lengths is right, but few long ones peak lower than many short ones. Assumed: they are
// exponential, and half a midnight more was passed, so that a log without any has a mean too.
void vary_short_lengths(OutageLog& log) {
  const auto is_short = [](const LoggedOutage& outage) {
    return !outage.open && outage.length < day + day / 2;
  };
  Duration total = day / 2;
  std::int64_t count = 0;
  for (const LoggedOutage& outage : log.outages) {
    if (!is_short(outage)) continue;
    if (log.given_repair || !are_only_days(std::array{no_time, outage.length})) return;
    total += outage.length;
    ++count;
  }
  const Random random(0, 0);
  for (std::uint64_t number = 0; LoggedOutage & outage : log.outages) {
    if (is_short(outage))
      outage.length =
          scaled(total / count, -std::log(random.draw({stream_named("length"), number++})[0]));
  }
}

}  // namespace

OutageLog with_times_of_day(OutageLog log) {
  if (!has_bare_dates(log)) return log;
  vary_short_lengths(log);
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
