#include "traces/fitting/bursts.hpp"

#include <boost/math/special_functions/beta.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace racksim {
namespace {

constexpr Duration widest = std::chrono::hours{8};

// A host that fails again soon is a relapse, and no part of a burst.
std::vector<Duration> fresh_starts(std::span<const LoggedOutage> faults) {
  std::unordered_map<int, Duration> last;
  std::vector<Duration> starts;
  for (const LoggedOutage& outage : faults) {
    Duration& before = last.try_emplace(outage.host, -forever).first->second;
    if (outage.start - std::exchange(before, outage.start) > 3 * widest)
      starts.push_back(outage.start);
  }
  return starts;
}

struct Pairs {
  double count = 0;
  double seconds_apart = 0;  // The sum over all pairs.
};

Pairs pairs_within(const std::vector<Duration>& starts, Duration lag) {
  Pairs pairs;
  double open_sum = 0;
  for (std::size_t first = 0, last = 0; last < starts.size(); ++last) {
    while (starts[last] - starts[first] > lag) open_sum -= to_seconds(starts[first++]);
    const auto open = static_cast<double>(last - first);
    pairs.count += open;
    pairs.seconds_apart += open * to_seconds(starts[last]) - open_sum;
    open_sum += to_seconds(starts[last]);
  }
  return pairs;
}

// Pairs up to `lag` apart, against those from there to three times as far. A drifting rate raises
// both alike.
struct LagTest {
  Duration lag{};
  Pairs near;
  double far = 0;

  double excess() const { return near.count - far / 2; }
  double strength() const { return excess() / std::sqrt(near.count + far + 1); }
  bool is_significant(double level) const {
    return excess() > 0.05 * far && boost::math::ibeta(near.count, far + 1, 1.0 / 3) < level;
  }
};

// Lags end halfway between the log's ticks, so that times rounded to the hour make no burst.
std::vector<LagTest> lag_tests_for(const std::vector<Duration>& starts) {
  Duration tick = forever;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    if (starts[i] > starts[i - 1]) tick = std::min(tick, starts[i] - starts[i - 1]);
  }
  std::vector<LagTest> tests;
  const Duration span = starts.back() - starts.front();
  for (Duration lag = tick / 2; tests.empty() || lag <= std::min(widest, span / 12);
       lag = 2 * lag + tick - tick / 2) {
    const Pairs near = pairs_within(starts, lag);
    // The log's ends cut off more of the far pairs than of the near ones.
    const double share = std::min(1 / 12.0, to_seconds(lag) / to_seconds(span + one_tick));
    const double far = pairs_within(starts, 3 * lag + one_tick).count - near.count;
    tests.push_back({lag, near, far * (1 - share / 2) / (1 - 2 * share)});
  }
  return tests;
}

}  // namespace

std::optional<Burst> fit_bursts(std::span<const LoggedOutage> faults) {
  const std::vector<Duration> starts = fresh_starts(faults);
  const std::vector<LagTest> tests = lag_tests_for(starts);
  const double level = 0.002 / static_cast<double>(tests.size());
  std::optional<std::size_t> clearest;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (!tests[i].is_significant(level)) continue;
    if (!clearest || tests[i].strength() > tests[*clearest].strength()) clearest = i;
  }
  if (!clearest) return std::nullopt;

  // Bursts are clearest at a lag that does not yet hold all of their pairs.
  const std::size_t wider = *clearest == 0 ? 0 : std::min(*clearest + 1, tests.size() - 1);
  const LagTest& test =
      tests[tests[wider].excess() > tests[*clearest].excess() ? wider : *clearest];
  // With geometric sizes of mean m, there are m - 1 pairs for each fault. A pair is half of the
  // burst's time apart if it holds the first fault, and else a third.
  const double size = std::min(1 + test.excess() / static_cast<double>(starts.size()), 1e4);
  const double lag = to_seconds(test.lag);
  const double apart = (test.near.seconds_apart - test.far * lag / 4) / test.excess();
  const double within =
      wider == 0 ? 0 : std::clamp(apart / (1.0 / 3 + 1 / (6 * size)), 0.0, 2 * lag);
  return Burst{size, from_seconds(within), BurstScope::site};
}

}  // namespace racksim
