// One job under `jobs` is the same as under `job`.
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "report/json/json.hpp"
#include "results/shop_warnings.hpp"
#include "results/warnings.hpp"
#include "scenario/builtins.hpp"
#include "scenario/yaml/json.hpp"
#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

// Returns the interruptions that were compared.
double expect_same_under_jobs(const SharedScenario& scenario) {
  Json moved = to_json(scenario->document);
  moved["jobs"]["only"] = moved.at("job");
  moved.erase("job");
  moved.erase("sweep");
  moved.erase("uncertain");
  const Result under_job = run_scenario(scenario);
  const Json plain = Json::parse(run_json(under_job));
  const Json named = Json::parse(run_json(run_yaml(moved.dump())));
  for (const auto& [field, value] : plain.items()) {
    if (field == "scenario" || field == "outlook" || field == "jobs" || field == "warnings")
      continue;
    EXPECT_EQ(named.at(field), value) << field;
  }
  // The moved scenario is written out as in a result, so none of its keys count as the user's.
  EXPECT_EQ(named.at("warnings").size(), warnings_on_run(under_job).size() +
                                             (warning_of_missing_prices(*under_job.plan) ? 1 : 0));
  const Json& own = named.at("jobs").at("only");
  for (const char* field : {"ledger", "causes", "finish", "rl", "serving"})
    EXPECT_EQ(own.at(field), plain.at(field)) << field;
  for (const auto& [metric, value] : own.at("metrics").items())
    EXPECT_EQ(value, plain.at("metrics").at(metric)) << metric;
  return mean(under_job, "interruptions");
}

TEST(OneJobUnderJobs, GivesTheSameFiguresInTheBuiltInScenarios) {
  int compared = 0;
  for (const std::string& name : builtin::names(builtin::scenarios)) {
    SCOPED_TRACE(name);
    const SharedScenario scenario = load_scenario(name, {{"replications=1"}, {"duration=10d"}});
    if (!scenario->job_names().empty()) continue;
    expect_same_under_jobs(scenario);
    ++compared;
  }
  EXPECT_GT(compared, 10);
}

TEST(OneJobUnderJobs, GivesTheSameFiguresInRandomScenarios) {
  double interruptions = 0;
  for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
    const std::string text = random_scenario(seed);
    SCOPED_TRACE(text);
    interruptions += expect_same_under_jobs(scenario_from(text));
  }
  EXPECT_GT(interruptions, 100);
}

}  // namespace
}  // namespace racksim::testing
