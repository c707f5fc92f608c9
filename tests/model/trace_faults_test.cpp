// Small logs, replayed and resampled on fleets of other sizes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/long_run.hpp"

namespace racksim::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

// The logged fleet is the small job's. Host 3 is out from minute 10 to 15, and 20 from 30 to 55.
const Settings small_log{
    R"(faults.trace={hosts: 36, gpus_per_host: 4, span: 40min, shuffle: false, causes: [fan, pump],
                     outages: "20 1800 1500 1\n3 600 300"})"};

std::vector<int> hosts_of(const Settings& settings) {
  std::vector<int> hosts;
  for (const Observation& fault : LongRun(settings).faults()) hosts.push_back(index_of(fault));
  return hosts;
}

// The job loses 10 minutes to the fan, and the 8 since its restart to the pump.
TEST(Replay, PlaysEachOutageOnceWithItsHostLengthAndCause) {
  const Settings once = small_log + Settings{"faults.trace.repeat=false"};
  const Timeline run({}, once);
  EXPECT_THAT(hosts_of(once), ElementsAre(3, 20));
  EXPECT_THAT(run.times_of<observed::Fault>(), ElementsAre(10, 30));
  EXPECT_THAT(run.times_of<observed::Repair>(), ElementsAre(15, 55));
  EXPECT_EQ(run.causes(), "fan 22 in 1, pump 20 in 1");
  EXPECT_NEAR(run["hosts_down_mean"], 0.3, 1e-9);
}

TEST(Replay, GoesRoundFromItsOffset) {
  EXPECT_THAT(Timeline({}, small_log).times_of<observed::Fault>(), ElementsAre(10, 30, 50, 70, 90));
  const Settings later = small_log + Settings{"faults.trace.offset=25min"};
  EXPECT_THAT(Timeline({}, later).times_of<observed::Fault>(), ElementsAre(5, 25, 45, 65, 85));
  EXPECT_THAT(
      Timeline({}, later + Settings{"faults.trace.repeat=false"}).times_of<observed::Fault>(),
      ElementsAre(5));
}

// The lap before the start takes host 20 out from -10 to 15.
TEST(Replay, RunsThroughTheWarmUpIfItRepeats) {
  const Settings warm = small_log + Settings{"warmup=20min", "duration=20min"};
  EXPECT_THAT(Timeline({}, warm).times_of<observed::Repair>(), ElementsAre(15, 15));
  EXPECT_THAT(
      Timeline({}, warm + Settings{"faults.trace.repeat=false"}).times_of<observed::Repair>(),
      ElementsAre(15));
}

// The fleet has 144 GPUs in hosts of 4, and each tile plays each outage once in a span.
TEST(Tiles, CoverTheFleetGpuForGpu) {
  const auto hosts_with = [](int hosts, int gpus_per_host) {
    const std::vector<int> found =
        hosts_of(small_log + Settings{"duration=40min",
                                      fmt::format("faults.trace={{hosts: {}, gpus_per_host: {}}}",
                                                  hosts, gpus_per_host)});
    return std::multiset<int>(found.begin(), found.end());
  };
  // GPUs 3 and 20 of each 48.
  EXPECT_THAT(hosts_with(48, 1), ElementsAre(0, 5, 12, 17, 24, 29));
  // GPUs 12 and 80 of each 96. The second tile has only its first half.
  EXPECT_THAT(hosts_with(24, 4), ElementsAre(3, 20, 27));
  // GPU 24. The fleet ends before GPU 160.
  EXPECT_THAT(hosts_with(36, 8), ElementsAre(6));
}

// Logged hosts of 8 GPUs, so that each stands for two.
// A logged host stands for two here, and each of its outages falls on either.
TEST(Tiles, ShuffleMovesAHostWithAllOfItsOutagesAnywhere) {
  std::map<int, double> times_chosen;
  double on_the_same = 0;
  for (int seed = 0; seed < 120; ++seed) {
    const std::vector<int> hosts =
        hosts_of(small_log + Settings{"seed=" + std::to_string(seed),
                                      R"(faults.trace={hosts: 18, gpus_per_host: 8, shuffle: true,
                                                       outages: "0 600 1\n1 1800 1"})"});
    std::vector<int> pairs = hosts;
    for (int& pair : pairs) pair /= 2;
    ASSERT_THAT(pairs, ElementsAre(pairs[0], pairs[1], pairs[0], pairs[1], pairs[0]));
    ASSERT_NE(pairs[0], pairs[1]);
    on_the_same += hosts[0] == hosts[2] ? 1 : 0;
    ++times_chosen[hosts[0]];
  }
  double odd = 0;
  double in_first_domain = 0;
  for (const auto& [host, times] : times_chosen) {
    odd += host % 2 * times;
    in_first_domain += host < 18 ? times : 0;
  }
  expect_binomial_count(on_the_same, 120, 0.5);
  expect_binomial_count(odd, 120, 0.5);
  expect_binomial_count(in_first_domain, 120, 0.5);
}

// 400 tiles of a log with one outage, on day 50 of 100.
const Settings many_tiles{
    "job.gpus=6400", "duration=100d",
    R"(faults.trace={hosts: 18, gpus_per_host: 1, span: 100d, outages: "0 4320000 60"})"};

TEST(Tiles, TogetherAreWithinADayOfEachOtherButNotAtOneInstant) {
  std::set<double> hours;
  for (const Observation& fault : LongRun(many_tiles).faults()) hours.insert(hour_of(fault));
  ASSERT_EQ(hours.size(), 400U);
  EXPECT_GE(*hours.begin(), 49 * 24);
  EXPECT_EQ(*hours.rbegin(), 50 * 24);
}

TEST(Tiles, ApartAreSpreadOverTheSpan) {
  const LongRun run(many_tiles + Settings{"faults.trace.tiles=apart"});
  ASSERT_EQ(run.count<observed::Fault>(), 400);
  std::vector<double> quarters(4);
  for (const Observation& fault : run.faults())
    ++quarters.at(static_cast<int>(hour_of(fault) / 600));
  for (const double count : quarters) expect_binomial_count(count, 400, 0.25);
}

// A block of 100 days has each tile's outage once, at a time that together they share.
TEST(Resampling, DrawsTheSameBlocksForTilesTogetherAndOthersForThoseApart) {
  const auto busiest_two_days = [](const std::string& tiles) {
    const LongRun run(many_tiles + Settings{"faults.trace={block: 100d, tiles: " + tiles + "}"});
    std::vector<int> days(100);
    for (const Observation& fault : run.faults()) ++days.at(static_cast<int>(hour_of(fault) / 24));
    int most = 0;
    for (int day = 0; day < 100; ++day) most = std::max(most, days[day] + days[(day + 1) % 100]);
    return most;
  };
  EXPECT_EQ(busiest_two_days("together"), 400);
  // Over 26 where 8 are expected has a chance of 1e-7, for each of 100 days.
  EXPECT_LE(busiest_two_days("apart"), 26);
}

// A tenth of the blocks has the outage of host 3, which is longer than a block. Host 20 follows it
// after a minute, unless the block ends between them.
TEST(Resampling, KeepsTheRateEachOutagesLengthAndWhatComesTogether) {
  const LongRun run(
      small_log +
      Settings{"duration=10000h",
               R"(faults.trace={span: 10h, block: 1h, outages: "3 600 9000\n20 660 30"})"});
  std::map<int, std::set<Instant>> failed;
  for (const Observation& fault : run.faults()) failed[index_of(fault)].insert(fault.at);
  const auto outages = static_cast<double>(failed[3].size());
  expect_binomial_count(outages, 10'000, 0.1);
  ASSERT_GT(run.count<observed::Repair>(), outages);
  for (const Observation& repair : run.all<observed::Repair>())
    ASSERT_TRUE(
        failed[index_of(repair)].contains(repair.at - (index_of(repair) == 3 ? 9000s : 30s)));

  double in_pairs = 0;
  double in_first_half = 0;
  for (const Instant at : failed[3]) {
    in_pairs += failed[20].contains(at + 1min) ? 1 : 0;
    in_first_half += (at - time_zero) % 1h < 30min ? 1 : 0;
  }
  expect_binomial_count(in_pairs, outages, 59.0 / 60);
  expect_binomial_count(in_first_half, outages, 0.5);
}

}  // namespace
}  // namespace racksim::testing
