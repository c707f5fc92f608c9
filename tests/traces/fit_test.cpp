// `racksim fit`, on logs that racksim generated and on the InfiniteHBD trace.
#include "traces/fitting/fit.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdlib>

#include "support/program.hpp"
#include "support/scenarios.hpp"
#include "traces/outage_recorder.hpp"

namespace racksim::testing {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Lt;
using ::testing::Not;

const std::string day_of_repair = "repair: {distribution: exponential, mean: 24h}";

// A year of one class of host faults.
std::string site(int hosts, const std::string& class_keys, const std::string& fault_keys = "") {
  return fleet_text({hosts, 8}, days{365}) +
         fmt::format(
             "replications: 1\nfaults: {{classes: {{host: {{component: host, {}}}}}, {}}}\n",
             class_keys, fault_keys);
}

OutageLog log_of(const std::string& yaml, int seed = 1, const std::string& span = "365d") {
  const auto plan =
      make_plan(scenario_from(yaml, {fmt::format("seed={}", seed), "duration=" + span}), {});
  OutageRecorder recorder(*plan);
  run_plan(plan,
           {.execution = {.listener = [&](const Observation& seen) { recorder.note(seen); }}});
  return recorder.log();
}

FaultParameters estimated(int hosts, const std::string& class_keys,
                          const std::string& fault_keys = "") {
  return estimate_parameters(log_of(site(hosts, class_keys, fault_keys)), hosts);
}

auto is_within(double share, double of) {
  return ::testing::DoubleNear(of, share * of);
}

// Each tolerance below is about four standard errors.

TEST(Fit, RecoversTheRateAndEachFamilyOfRepairTimes) {
  struct Case {
    const char* repair;
    Family family;
    double spread;
  };
  for (const Case& given : {Case{"exponential", Family::exponential, 1},
                            {"weibull, shape: 0.5", Family::weibull, 2},
                            {"lognormal, sigma: 1.3", Family::lognormal, 1.3}}) {
    SCOPED_TRACE(given.repair);
    // Hosts are down a third of the time, and hundreds of outages are open at the end.
    const FaultParameters found = estimated(
        2000, fmt::format("mtbf: 60d, repair: {{distribution: {}, mean: 30d}}", given.repair));
    EXPECT_THAT(1 / found.poisson_per_hour, is_within(0.045, 60 * 24));
    ASSERT_TRUE(found.repair.fitted);
    EXPECT_EQ(found.repair.fitted.value().family, given.family);
    EXPECT_THAT(found.repair.fitted.value().spread, is_within(0.04, given.spread));
    EXPECT_THAT(found.repair.mean_hours(), is_within(0.1, 30 * 24));
    EXPECT_THAT(found.patterns(), IsEmpty());
  }
}

TEST(Fit, RepairTimesOfNoFamilyStayAsTheyAreWithThoseOfNoLength) {
  const RepairTimes repair =
      estimated(1000, "mtbf: 90d, repair: {distribution: empirical, values: [0s, 1h, 1h, 50h]}")
          .repair;
  EXPECT_FALSE(repair.fitted);
  EXPECT_THAT(std::ranges::count(repair.hours, 0.0), AllOf(Gt(43), Lt(57)));
  EXPECT_THAT(repair.mean_hours(), is_within(0.11, 13));
}

TEST(Fit, KaplanMeierPassesAnOpenOutagesWeightToTheLongerOnes) {
  const OutageLog log{{"a", "b", "c", "d"},
                      {"x"},
                      {{0, 0, 0h, 1h}, {1, 0, 1h, 4h}, {2, 0, 2h, 6h}, {3, 0, 8h, 2h, true}},
                      10h};
  EXPECT_NEAR(fit_repair_times(log.outages).mean_hours(), 1 * 0.25 + (4 + 6) * 0.375, 1e-9);
  EXPECT_EQ(fit_repair_times(log.outages).completed(log.outages).back().length, 5h);
}

TEST(Fit, OutagesThatAreOpenTogetherDoNotEndTogether) {
  const RepairTimes repair{.hours = {1, 4, 6, 20}};
  std::vector<Duration> lengths;
  for (const LoggedOutage& outage :
       repair.completed(std::vector(300, LoggedOutage{0, 0, 0h, 2h, true})))
    lengths.push_back(outage.length);
  for (const Duration length : {4h, 6h, 20h})
    EXPECT_LE(std::abs(std::ranges::count(lengths, length) - 100), 3);
}

TEST(Fit, RecoversLifetimes) {
  for (const auto& [keys, family, spread] :
       {std::tuple("weibull, shape: 0.7", Family::weibull, 1 / 0.7),
        {"weibull, shape: 2", Family::weibull, 0.5},
        {"lognormal, sigma: 1", Family::lognormal, 1}}) {
    SCOPED_TRACE(keys);
    const FaultParameters found = estimated(
        1000,
        fmt::format("mtbf: 60d, lifetime: {{distribution: {}, age: 0s}}, {}", keys, day_of_repair));
    ASSERT_THAT(found.patterns(), ElementsAre("lifetime"));
    EXPECT_TRUE(found.hosts.starts_new);
    EXPECT_EQ(found.hosts.lifetime.value().family, family);
    EXPECT_THAT(found.hosts.lifetime.value().spread, is_within(0.04, spread));
    EXPECT_THAT(1 / found.hosts.per_hour, is_within(0.08, 60 * 24));
  }
}

TEST(Fit, RecoversLifetimesOfAFleetThatIsNotNew) {
  for (const auto& [shape, spread] : {std::pair("0.7", 1 / 0.7), {"2", 0.5}}) {
    SCOPED_TRACE(shape);
    const FaultParameters found = estimated(
        3000, fmt::format("mtbf: 200d, lifetime: {{distribution: weibull, shape: {}}}, {}", shape,
                          day_of_repair));
    ASSERT_THAT(found.patterns(), ElementsAre("lifetime"));
    EXPECT_FALSE(found.hosts.starts_new);
    EXPECT_THAT(found.hosts.lifetime.value().spread, is_within(0.06, spread));
    EXPECT_THAT(1 / found.hosts.per_hour, is_within(0.08, 200 * 24));
  }
}

TEST(Fit, RecoversBursts) {
  const FaultParameters found =
      estimated(2000, "mtbf: 120d, burst: {size: 3, within: 10min, scope: site}, " + day_of_repair);
  ASSERT_THAT(found.patterns(), ElementsAre("burst"));
  EXPECT_THAT(found.burst.value().size, is_within(0.15, 3));
  EXPECT_THAT(to_seconds(found.burst.value().within), is_within(0.3, 600));
  EXPECT_THAT(1 / found.hosts.per_hour, is_within(0.12, 120 * 24));
}

// A year holds 73 periods, which leaves sigma 10% and the period 30% uncertain.
TEST(Fit, RecoversDrift) {
  const FaultParameters found =
      estimated(2000, "mtbf: 100d, " + day_of_repair, "drift: {sigma: 0.6, period: 5d}");
  ASSERT_THAT(found.patterns(), ElementsAre("drift"));
  EXPECT_THAT(found.drift.value().sigma, is_within(0.4, 0.6));
  EXPECT_THAT(to_hours(found.drift.value().period), AllOf(Gt(120 / 3), Lt(120 * 3)));
}

TEST(Fit, RecoversLemonsAndRelapseApartAndTogether) {
  const std::string lemons = "lemons: {share: 5%, factor: 10}, ";
  const std::string relapse =
      "shop: {relapse: {share: 20%, after: {distribution: exponential, mean: 8h}}}";
  const std::string host = "mtbf: 200d, " + day_of_repair;
  EXPECT_THAT(estimated(4000, host, lemons).patterns(), ElementsAre("lemons"));
  EXPECT_THAT(estimated(4000, host, relapse).patterns(), ElementsAre("relapse"));
  const FaultParameters found = estimated(4000, host, lemons + relapse);
  ASSERT_THAT(found.patterns(), ElementsAre("lemons", "relapse"));
  EXPECT_THAT(1 / found.hosts.per_hour, is_within(0.05, 200 * 24));
  EXPECT_THAT(found.hosts.lemon_share, is_within(0.28, 0.05));
  EXPECT_THAT(found.hosts.lemon_factor, is_within(0.09, 10));
  EXPECT_THAT(found.hosts.relapse_share, is_within(0.08, 0.2));
  EXPECT_THAT(found.hosts.relapse_hours, is_within(0.1, 8));
}

// About one log in a hundred misleads, so two of five would not be chance, nor five of a hundred.
TEST(Fit, PoissonLogsAreFittedAsPoissonAndTheirHalvesAgree) {
  int misled = 0;
  for (const auto& [hosts, repair] : {std::pair(8, "4h"),
                                      {20, "{distribution: lognormal, mean: 2d, sigma: 1.5}"},
                                      {40, "{distribution: exponential, mean: 5d}"},
                                      {100, "4h"},
                                      {250, "{distribution: lognormal, mean: 2d, sigma: 1.5}"}}) {
    const Fit fit =
        fit_log(log_of(site(hosts, fmt::format("mtbf: 70d, repair: {}", repair))), {{hosts, 8}});
    if (fit.chosen.kind != ModelKind::poisson || !fit.warnings.empty()) ++misled;
  }
  EXPECT_LE(misled, 1);
}

TEST(Fit, PoissonLogsSeldomShowAPattern) {
  int misled = 0;
  for (int seed = 1; seed <= 100; ++seed) {
    const int hosts = 3 * seed;
    const OutageLog log = log_of(site(hosts, "mtbf: 70d, repair: 1d"), seed);
    if (!estimate_parameters(log, hosts).patterns().empty()) ++misled;
  }
  EXPECT_LE(misled, 4);
}

TEST(Fit, LogsOfAFewDaysSeldomShowABurst) {
  int misled = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    const OutageLog log = log_of(site(9000, "mtbf: 100d, repair: 1h"), seed, "3d");
    misled += estimate_parameters(log, 9000).burst ? 1 : 0;
  }
  EXPECT_LE(misled, 1);
}

// Half of the outages end on the day on which they began, and the others on the next.
TEST(Fit, LengthsInWholeDaysKeepTheirMean) {
  std::vector<LoggedOutage> outages(20);
  for (int index = 0; index < 20; ++index)
    outages[index] = {index, 0, days{index}, days{index % 2}};
  EXPECT_NEAR(fit_repair_times(outages).mean_hours(), 12, 1e-9);
}

TEST(Fit, TimesRoundedToTheHourMakeNoBurst) {
  OutageLog log = log_of(site(2000, "mtbf: 50d, " + day_of_repair));
  for (LoggedOutage& outage : log.outages)
    outage.start = std::chrono::floor<std::chrono::hours>(outage.start);
  EXPECT_FALSE(estimate_parameters(log, 2000).burst);
}

// The margins that every fit is held to.
void expect_match(const std::string& model, int hosts, Duration span, HostsDown logged) {
  const Result result =
      run_yaml(fleet_text({hosts, 8}, span) + model, {"replications=1000", "seed=2"});
  EXPECT_THAT(mean(result, "hosts_down_mean"), is_within(0.15, logged.mean));
  EXPECT_THAT(mean(result, "hosts_down_p99"), is_within(0.2, logged.p99));
}

TEST(Fit, ALogWithBadWeeksIsNotPoissonAndItsHalvesDisagree) {
  const OutageLog log =
      log_of(site(300, "mtbf: 200d, repair: {distribution: exponential, mean: 3d}",
                  "timeline: [{at: 60d, scale: 6}, {at: 100d, scale: 1}]"));
  const Fit fit = fit_log(log, {{300, 8}});
  EXPECT_FALSE(fit.candidates.front().matches());
  EXPECT_THAT(fit.warnings, Contains(HasSubstr("two halves disagree")));
  expect_match(fit.file, 300, log.span, fit.logged);
}

// Hosts that go down in the first days and stay down: any random start would spare them for a
// while.
TEST(Fit, ALogThatNoModelComesNearIsReplayed) {
  OutageLog log{.causes = {"x"}, .span = days{100}};
  for (int host = 0; host < 40; ++host) {
    log.hosts.push_back(fmt::format("host-{}", host));
    log.outages.push_back({host, 0, days{host / 20}, days{100 - host / 20}, true});
  }
  const Fit fit = fit_log(log, {{100, 8}});
  EXPECT_EQ(fit.chosen.kind, ModelKind::replay);
  EXPECT_TRUE(fit.chosen.matches());
  EXPECT_THAT(fit.warnings, Contains(HasSubstr("No model comes near")));
}

TEST(Fit, TheInfiniteHbdTraceIsReplayedAndMatched) {
  const char* const path = std::getenv("RACKSIM_INFINITEHBD_TRACE");
  if (path == nullptr) GTEST_SKIP() << "set RACKSIM_INFINITEHBD_TRACE to its fault_trace.json";
  const OutageLog log = read_outage_log({path}, {});
  const Result replay =
      run_yaml(fleet_text({400, 8}, log.span) + fit_log(log, {{400, 8}, ModelKind::replay}).file,
               {"replications=1"});
  double outages = 0;
  for (const CauseResult& cause : replay.causes()) outages += cause.faults;
  EXPECT_EQ(outages, 582);
  EXPECT_NEAR(mean(replay, "hosts_down_mean"), 9.26, 0.005);
  EXPECT_EQ(mean(replay, "hosts_down_p99"), 31);

  const Fit fit = fit_log(log, {{400, 8}});
  EXPECT_THAT(fit.warnings, ElementsAre(HasSubstr("two halves disagree")));
  expect_match(fit.file, 400, days{348}, {9.26, 31});
}

TEST(FitCommand, ReadsWhatRunWritesAndWritesWhatExtendsTakes) {
  const Scratch scratch;
  scratch.write("site.yaml",
                site(50, "mtbf: 60d, " + day_of_repair, "lemons: {share: 20%, factor: 8}"));
  scratch.write("ours.yaml",
                "extends: [prometheus-32k, model.yaml]\nreplications: 2\nduration: 2d\n");
  const Outcome run = scratch.shell("racksim run site.yaml --outages log.csv --format json");
  ASSERT_EQ(run.status, 0) << run.err;
  const auto result = nlohmann::json::parse(run.out);
  for (const std::string model : {"poisson", "parametric", "resample"}) {
    const Outcome fit = scratch.shell(
        "racksim fit log.csv --hosts 50 --gpus-per-host 8 --format json -o model.yaml --model " +
        model);
    ASSERT_EQ(fit.status, 0) << fit.err;
    const auto report = nlohmann::json::parse(fit.out);
    EXPECT_EQ(report["chosen"]["model"], model);
    if (model == "poisson") {
      EXPECT_THAT(fit.err, HasSubstr("does not match the log"));
    }
    EXPECT_EQ(report["log"]["outages"].get<double>(),
              result["causes"]["host"]["faults"].get<double>());
    EXPECT_EQ(report["log"]["hosts_down_p99"], result["metrics"]["hosts_down_p99"]["mean"]);

    const Outcome ours = scratch.shell("racksim run ours.yaml --format json");
    ASSERT_EQ(ours.status, 0) << ours.err;
    const auto causes = nlohmann::json::parse(ours.out)["causes"];
    EXPECT_EQ(causes.size(), 4) << "nvlink_switch, rack and pod stay beside it";
    EXPECT_GT(causes.at("host")["faults"].get<double>(), 0);
  }
}

TEST(FitCommand, NamesStayTextAndTheOrderOfRowsDoesNotMatter) {
  const Scratch scratch;
  const std::string first = "a,2026-01-01 00:00,2026-01-02 00:00,\"x: \"\"y\"\" \\n # \x1b[2J\"\n";
  const std::string second = "b,2026-01-05 00:00,2026-01-09 00:00,null\n";
  scratch.write("one.csv", "host,start,end,cause\n" + first + second);
  scratch.write("two.csv", "host,start,end,cause\n" + second + first);
  for (const char* name : {"one", "two"}) {
    const Outcome fit = scratch.shell(fmt::format(
        "racksim fit {0}.csv --hosts 4 --gpus-per-host 8 --model replay -o {0}.yaml", name));
    ASSERT_EQ(fit.status, 0) << fit.err;
    EXPECT_THAT(fit.out, AllOf(HasSubstr("the rate is rough"), Not(HasSubstr("\x1b"))));
  }
  EXPECT_EQ(scratch.read("one.yaml"), scratch.read("two.yaml"));
  EXPECT_THAT(scenario_from(scratch.read("one.yaml"), {"job.gpus=64"})->faults.trace.value().causes,
              ElementsAre("null", ::testing::StartsWith("x: \"y\" \\n # ")));
}

TEST(FitCommand, BadFlagsAreNamedAndNothingIsLost) {
  const Scratch scratch;
  const std::string log = "host,start,end\na,2026-01-01,2026-01-02\nb,2026-01-05,2026-01-09\n";
  scratch.write("log.csv", log);
  for (const auto& [flags, message] :
       {std::pair("--hosts 1 -o model.yaml", "the log names 2 hosts"),
        {"--hosts 4 -o log.csv", "is the log itself"},
        {"--hosts 4 -o -", "Name a file"},
        {"--hosts 4 --model best", "poisson, parametric, resample or replay"},
        {"--hosts 4 --date-order iso", "day-first or month-first"}}) {
    const Outcome fit =
        scratch.shell(fmt::format("racksim fit log.csv --gpus-per-host 8 {}", flags));
    EXPECT_EQ(fit.status, 2) << flags;
    EXPECT_THAT(fit.err, HasSubstr(message));
  }
  EXPECT_THAT(scratch.files(), ElementsAre("log.csv"));
  EXPECT_EQ(scratch.read("log.csv"), log);
}

}  // namespace
}  // namespace racksim::testing
