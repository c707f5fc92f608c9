#include "traces/forecasting/bursts.hpp"

#include <algorithm>
#include <span>

#include "traces/fitting/parameters.hpp"

namespace racksim {
namespace {

using OutageSpan = std::span<const LoggedOutage>;

// Assumed. Chance alone hardly ever puts so many outages into one window.
constexpr std::size_t least_burst = 10;
constexpr std::size_t times_the_usual = 5;

// The median of the windows around, so that a lasting rise is no burst.
std::size_t usual_size(const std::vector<OutageSpan>& windows, std::size_t at) {
  constexpr std::size_t reach = 15;
  std::vector<std::size_t> sizes;
  for (std::size_t near = at - std::min(at, reach); near < std::min(at + reach + 1, windows.size());
       ++near)
    sizes.push_back(windows[near].size());
  std::ranges::sort(sizes);
  return sizes[(sizes.size() - 1) / 2];
}

// Without the usual outages that chance put at its edges.
OutageSpan core_of(OutageSpan burst, Duration longest_gap) {
  while (burst.size() > least_burst && burst[1].start - burst[0].start > longest_gap)
    burst = burst.subspan(1);
  while (burst.size() > least_burst && burst.back().start - burst.end()[-2].start > longest_gap)
    burst = burst.first(burst.size() - 1);
  return burst;
}

}  // namespace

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
    if (window.size() < std::max(least_burst, times_the_usual * usual_size(windows, at))) {
      usual.insert(usual.end(), window.begin(), window.end());
      continue;
    }
    const OutageSpan core = core_of(window, length / static_cast<int>(least_burst));
    usual.insert(usual.end(), window.begin(), core.begin());
    usual.insert(usual.end(), core.end(), window.end());
    if (split.bursts.empty() || core.front().start - split.bursts.back().back().start >= length)
      split.bursts.emplace_back();
    split.bursts.back().insert(split.bursts.back().end(), core.begin(), core.end());
  }
  return split;
}

}  // namespace racksim
