#include "traces/forecasting/bursts.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "base/regression.hpp"
#include "base/statistics.hpp"
#include "traces/fitting/parameters.hpp"

namespace racksim {
namespace {

using OutageSpan = std::span<const LoggedOutage>;

// Assumed. Chance alone hardly ever puts so many outages into one window.
constexpr std::size_t least_burst = 10;
constexpr double times_the_usual = 5;

// A window's outages, or fewer if it stands alone among empty days.
double thinned_size(const std::vector<OutageSpan>& windows, std::size_t at, Duration span) {
  constexpr std::chrono::days usual_room{4};
  const Duration room = (at + 1 < windows.size() ? windows[at + 1].front().start : span) -
                        (at > 0 ? windows[at - 1].front().start : no_time);
  return static_cast<double>(windows[at].size()) * to_hours(usual_room) /
         to_hours(std::max<Duration>(room, usual_room));
}

// The mean of the middle half of the windows around, so that a lasting rise is no burst.
double usual_size(const std::vector<OutageSpan>& windows, std::size_t at, Duration span) {
  constexpr std::size_t reach = 15;
  Column sizes;
  for (std::size_t near = at - std::min(at, reach); near < std::min(at + reach + 1, windows.size());
       ++near)
    sizes.push_back(thinned_size(windows, near, span));
  std::ranges::sort(sizes);
  // With two or three, the largest may be the burst itself.
  if (sizes.size() == 2 || sizes.size() == 3) sizes.pop_back();
  const std::size_t outer = sizes.size() / 4;
  return mean_of(std::span(sizes).subspan(outer, sizes.size() - 2 * outer));
}

// Without the usual outages that chance put at its edges. The more sudden the burst, the nearer
// they may be.
OutageSpan core_of(OutageSpan burst, Duration window) {
  const Duration middle_half = burst[3 * burst.size() / 4].start - burst[burst.size() / 4].start;
  const Duration longest_gap = std::clamp(middle_half, window / 100, window / 10);
  while (burst.size() > least_burst && burst[1].start - burst[0].start > longest_gap)
    burst = burst.subspan(1);
  while (burst.size() > least_burst && burst.back().start - burst.end()[-2].start > longest_gap)
    burst = burst.first(burst.size() - 1);
  return burst;
}

// A uniform delay up to this has the deviation of the gaps. Fewer than three show no regularity.
Duration longest_delay_of(const std::vector<BurstOfOutages>& bursts, Duration span) {
  Column gaps;
  for (std::size_t next = 1; next < bursts.size(); ++next)
    gaps.push_back(to_hours(bursts[next].front().start - bursts[next - 1].front().start));
  return gaps.size() < 3 ? span : from_hours(std::sqrt(12 * variance_of(gaps)));
}

}  // namespace

// The growth of a record has a Pareto tail, whose index is Hill's estimate from the largest bursts.
// So it is slight if they are all of one size, as those of one power feed are.
Bursts::Bursts(std::vector<BurstOfOutages> logged, int hosts_of_fleet, Duration span)
    : logged_(std::move(logged)),
      hosts_of_fleet_(hosts_of_fleet),
      longest_delay_(longest_delay_of(logged_, span)) {
  // Assumed: the longest tail with a finite variance is the limit, and counts as one observation.
  constexpr double longest_tail = 0.5;
  constexpr std::size_t most_compared = 6;
  std::ranges::stable_sort(logged_, std::greater{}, &BurstOfOutages::size);
  const std::size_t compared = std::clamp<std::size_t>(logged_.size(), 1, most_compared);
  double sum = longest_tail;
  for (std::size_t rank = 0; rank + 1 < compared; ++rank) {
    sum += std::log(static_cast<double>(logged_[rank].size()) /
                    static_cast<double>(logged_[compared - 1].size()));
  }
  tail_index_ = std::min(sum / static_cast<double>(compared), longest_tail);
}

// The hosts that it spared get outages like those that it had.
BurstOfOutages Bursts::grown_record(double share) const {
  const BurstOfOutages& record = logged_.front();
  std::set<int> struck;
  for (const LoggedOutage& outage : record) struck.insert(outage.host);
  const auto more = static_cast<std::size_t>(std::min<double>(
      std::round((std::pow(share, -tail_index_) - 1) * static_cast<double>(record.size())),
      std::max(hosts_of_fleet_ - static_cast<int>(record.size()), 0)));
  BurstOfOutages grown = record;
  int host = 0;
  for (std::size_t added = 0; added < more; ++added) {
    while (struck.contains(host)) ++host;
    grown.emplace_back(record[added * record.size() / more]).host = host++;
  }
  return grown;
}

SplitLog split_off_bursts(const OutageLog& log) {
  const std::vector<LoggedOutage> faults = faults_in(log);
  const Duration length =
      std::clamp<Duration>(3 * log.span / std::ssize(faults), one_tick, std::chrono::days{1});
  // Each begins with an outage. Empty ones would make a burst of each day in a log of bare dates.
  std::vector<OutageSpan> windows;
  for (auto first = faults.begin(); first != faults.end(); first += std::ssize(windows.back())) {
    windows.emplace_back(first, std::ranges::lower_bound(first, faults.end(), first->start + length,
                                                         {}, &LoggedOutage::start));
  }
  SplitLog split{{.causes = log.causes, .span = log.span}};
  std::vector<LoggedOutage>& usual = split.usual.outages;
  for (std::size_t at = 0; at < windows.size(); ++at) {
    const OutageSpan window = windows[at];
    if (window.size() < least_burst ||
        static_cast<double>(window.size()) < times_the_usual * usual_size(windows, at, log.span)) {
      usual.insert(usual.end(), window.begin(), window.end());
      continue;
    }
    const OutageSpan core = core_of(window, length);
    usual.insert(usual.end(), window.begin(), core.begin());
    usual.insert(usual.end(), core.end(), window.end());
    if (split.bursts.empty() || core.front().start - split.bursts.back().back().start >= length)
      split.bursts.emplace_back();
    split.bursts.back().insert(split.bursts.back().end(), core.begin(), core.end());
  }
  // Where there is little else, it is the bursts that show how the rate wanders.
  if (usual.size() < split.bursts.size()) {
    for (BurstOfOutages& burst : split.bursts) {
      usual.push_back(burst.front());
      burst.erase(burst.begin());
    }
    std::ranges::stable_sort(usual, {}, &LoggedOutage::start);
  }
  return split;
}

}  // namespace racksim
