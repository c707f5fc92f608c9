// Calibration against truths that are hidden from it.
#include "study/calibration/calibration.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "support/examples.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

Draft prometheus_with(int gpus, int replications) {
  return {"prometheus-32k",
          {{fmt::format("job.gpus={}", gpus)},
           {"duration=20d"},
           {fmt::format("replications={}", replications)}}};
}

Estimate outlook_at_scale(const std::vector<Setting>& settings, int draws) {
  return run_scenario(prometheus_with(131'072, draws).resolve(settings), {.outlook = true})
      .figure("outlook.goodput");
}

// One run, on faults that no calibration meets.
Result run_of_truth(const Scenario& ranges, const InputDraw& truth, int gpus, int seed) {
  std::vector<Setting> settings{{fmt::format("seed={}", 1000 + seed)}};
  for (std::size_t input = 0; input < truth.size(); ++input)
    settings.push_back({ranges.uncertain[input].name + "=" + truth[input].spell()});
  return run_scenario(prometheus_with(gpus, 1).resolve(settings));
}

TEST(Calibration, OnOneSmallRunPredictsAJobEightTimesTheSize) {
  if (std::getenv("RACKSIM_LONG_TESTS") == nullptr)
    GTEST_SKIP() << "it takes four minutes. Set RACKSIM_LONG_TESTS=1";
  constexpr int truths = 100;
  const SharedScenario small = prometheus_with(16'384, 30).resolve();
  // The width hangs on a long tail: from 400 draws it is uncertain by 7%.
  const Estimate before = outlook_at_scale({}, 10'000);
  int held = 0;
  int explained = 0;
  double widths = 0;
  int seed = 0;
  for (const InputDraw& truth :
       draw_inputs(*prometheus_with(16'384, 1).resolve({{"seed=99"}}), truths)) {
    const Result seen = run_of_truth(*small, truth, 16'384, ++seed);
    const Calibration found = calibrate(
        small,
        {{"goodput", mean(seen, "goodput")}, {"mtbi_gpu_hours", mean(seen, "mtbi_gpu_hours")}}, {});
    // A truth that is not explained counts as a miss, and keeps the width that it had.
    explained += found.widening ? 0 : 1;
    const Estimate after = outlook_at_scale(found.settings(), 40);
    const double goodput = mean(run_of_truth(*small, truth, 131'072, truths + seed), "goodput");
    held += !found.widening && goodput >= after.p5 && goodput <= after.p95 ? 1 : 0;
    widths += after.p95 - after.p5;
  }
  EXPECT_GE(held, 85);
  EXPECT_LE(held, 97);
  const double narrowing = widths / truths / (before.p95 - before.p5);
  EXPECT_LE(narrowing, 1.0 / 3);
  const std::string row =
      fmt::format("| {} of {} | {} of {} | {:.1f} points | {:.1f} points |", explained, truths,
                  held, truths, 100 * (before.p95 - before.p5), 100 * widths / truths);
  EXPECT_NE(read_file(source_path("docs/validation.md")).find(row), std::string::npos)
      << "docs/validation.md should have " << row;
}

TEST(Calibration, AllowsForTheChanceInOneRun) {
  const auto spread_left = [](const std::string& duration, double interruptions) {
    const SharedScenario scenario = scenario_from(
        crashes,
        {"duration=" + duration, "uncertain.faults.classes.crash.mtbf={low: 16h, high: 64h}"});
    return calibrate(scenario, {{"interruptions", interruptions, 1}}, {}).spreads_left.front();
  };
  // The range has a sigma of 0.42, and a count of n the relative error 1 / sqrt(n).
  const auto expected = [](double count) { return 1 / std::sqrt(1 + 0.42 * 0.42 * count); };
  EXPECT_NEAR(spread_left("6h", 6), expected(6), 0.2 * expected(6));
  EXPECT_NEAR(spread_left("400h", 400), expected(400), 0.2 * expected(400));
}

TEST(Calibration, TakesNoFreakDrawForAnExplanation) {
  const SharedScenario llama = Draft("llama3-16k", {{"replications=30"}}).resolve();
  // The range gives 51,000 within 8%. A job that stands still for a quarter of its time has 70,000.
  const Calibration found = calibrate(llama, {{"mtbi_gpu_hours", 70'000}}, {});
  EXPECT_EQ(llama->uncertain.at(found.widening.value().input.value()).name, "faults.mtbi");
  EXPECT_TRUE(found.widening.value().upwards);
  EXPECT_THAT(found.settings(), ::testing::IsEmpty());
}

TEST(Calibration, ExplainsAFarOutFigureThatItsDrawsGiveAgain) {
  const Draft small = prometheus_with(16'384, 30);
  const Calibration found = calibrate(small.resolve(), {{"mtbi_gpu_hours", 150'000}}, {});
  ASSERT_FALSE(found.widening);
  EXPECT_LT(found.figures_drawn.front().high, 100'000);
  EXPECT_NEAR(mean(run_scenario(small.resolve(found.settings())), "mtbi_gpu_hours"), 150'000,
              30'000);
}

TEST(Calibration, StatesValuesForWhichTheObservationIsAUsualRun) {
  const Draft llama("llama3-16k", {{"duration=20d"}});
  const Calibration found = calibrate(llama.resolve(), {{"interruptions", 125, 1}}, {});
  EXPECT_NEAR(mean(run_scenario(llama.resolve(found.settings())), "interruptions"), 125,
              2 * std::sqrt(125));
}

TEST(ObservedFigure, MayHaveBeenRoundedInItsLastDigit) {
  EXPECT_DOUBLE_EQ(parse_observed("goodput=88%", {}).last_digit, 0.01);
  EXPECT_DOUBLE_EQ(parse_observed("goodput = 0.8825", {}).last_digit, 0.0001);
  EXPECT_DOUBLE_EQ(parse_observed("mtbi_gpu_hours=31k", {}).last_digit, 1000);
}

}  // namespace
}  // namespace racksim::testing
