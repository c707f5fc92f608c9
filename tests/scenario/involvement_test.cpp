// A key that brings chance, or a loss that the formulas leave out, has to say so. These try each
// key.
#include <gmock/gmock.h>

#include <optional>

#include "racksim/input_error.hpp"
#include "results/closed_form.hpp"
#include "scenario/key_trials.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

// Nothing if the key does not fit `settings`.
std::optional<Result> run_with_key(const KeyTrial& trial, std::vector<std::string> settings) {
  settings = settings_around(trial, std::move(settings));
  settings.insert(settings.end(), trial.with.begin(), trial.with.end());
  settings.push_back(trial.setting);
  try {
    return run_yaml(bare_scenario, settings, {.execution = {.processes = 1}});
  } catch (const InputError&) {
    return std::nullopt;
  }
}

TEST(Involvement, ReplicationsAreAlikeUnlessAKeyBringsChance) {
  const std::vector<std::string> scripted{
      "replications=4", R"(faults.script=[{at: 5h, component: host, index: 1, repair: 9h},
                                          {at: 9h, component: domain, index: 1, repair: 9h},
                                          {at: 10h, component: domain, index: 2, repair: 9h}])"};
  int certain = 0;
  for (const KeyTrial& trial : key_trials()) {
    const std::optional<Result> result = run_with_key(trial, scripted);
    if (!result || result->has_chance()) continue;
    ++certain;
    for (const char* figure : {"goodput", "interruptions", "hosts_down_mean"}) {
      const Range range = result->extremes(figure);
      EXPECT_EQ(range.low, range.high) << trial.setting << " needs brings_chance(): " << figure;
    }
  }
  EXPECT_GT(certain, 100);
}

TEST(Involvement, AnExactFormulaIsShownOnlyWhereItHolds) {
  // Faults that take nothing out cost about a tenth of the time, and need no spare.
  const std::vector<std::string> frequent_faults{
      "duration=20d", "replications=10",
      "faults.classes.hang={component: host, mtbf: 256h, repair: 0s}"};
  int shown = 0;
  for (const KeyTrial& trial : key_trials()) {
    const std::optional<Result> result = run_with_key(trial, frequent_faults);
    const std::optional<ClosedForm> form = result ? closed_form(*result) : std::nullopt;
    // The formulas take spares never to run out.
    if (!result || !form || !form->exact || result->figure("ledger.waiting").mean > 0) continue;
    ++shown;
    const Sample goodput = result->sample("goodput");
    // Twice the margin, since one test holds hundreds of estimates.
    EXPECT_NEAR(form->goodput, goodput.mean, goodput.interval().high - goodput.interval().low)
        << trial.setting << " needs beyond_formulas()";
  }
  EXPECT_GT(shown, 50);
}

TEST(Involvement, AMechanismAtZeroOrWithNoEntryInvolvesNothing) {
  const auto involves = [](const std::vector<std::string>& settings) {
    return run_yaml(bare_scenario, settings).scenario().involves;
  };
  EXPECT_FALSE(involves({"job.checkpoint.bad=0%", "faults.script=[]"}).beyond_formulas);
  EXPECT_FALSE(involves({"job.checkpoint.bad=0%", "faults.classes={}"}).chance);
  EXPECT_TRUE(involves({"job.checkpoint.bad=0.1%"}).chance);
  EXPECT_TRUE(involves({"job.checkpoint.memory={}"}).beyond_formulas);
}

}  // namespace
}  // namespace racksim::testing
