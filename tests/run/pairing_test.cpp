// Runs that meet the same faults, and the differences between them.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "study/comparison.hpp"
#include "study/sensitivity.hpp"
#include "support/examples.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

// When, and in which part.
using FaultList = std::vector<std::tuple<std::int64_t, Component, int>>;

std::map<std::string, FaultList> faults_by_cause(const Settings& settings) {
  const auto plan =
      make_plan(built_in("prometheus-32k", Settings{"replications=1"} + settings), {});
  std::map<std::string, FaultList> faults;
  RunOptions options;
  options.execution.listener = [&](const Observation& seen) {
    const auto* const fault = seen.as<observed::Fault>();
    if (fault == nullptr) return;
    faults[plan->faults.causes[fault->cause]].emplace_back((seen.at - time_zero).count(),
                                                           fault->component, fault->index);
  };
  run_plan(plan, options);
  return faults;
}

// Those of the faults that the other run has as well.
double share_in_both(const FaultList& faults, const FaultList& others) {
  FaultList both;
  std::set_intersection(faults.begin(), faults.end(), others.begin(), others.end(),
                        std::back_inserter(both));
  return static_cast<double>(both.size()) / static_cast<double>(faults.size());
}

// These two classes strike only what the job holds, and so depend on where it is.
const Settings wherever_the_job_is{"faults.classes.software.idle_factor=1",
                                   "faults.classes.storage.idle_factor=1"};

// A part that is down cannot fail, so only a class of another component keeps every single fault.
// GPUs are down 0.05% of the time.
TEST(Pairing, DoublingOneClassLeavesTheOthersAlone) {
  const auto usual = faults_by_cause(wherever_the_job_is);
  const auto doubled =
      faults_by_cause(wherever_the_job_is + Settings{"faults.classes.hbm.scale=2"});
  ASSERT_EQ(usual.size(), 12U);
  for (const auto& [cause, faults] : usual) {
    if (cause == "hbm") continue;
    if (std::get<Component>(faults.front()) != Component::gpu) {
      EXPECT_EQ(doubled.at(cause), faults) << cause;
    }
    EXPECT_GT(share_in_both(faults, doubled.at(cause)), 0.98) << cause;
    EXPECT_GT(share_in_both(doubled.at(cause), faults), 0.98) << cause;
  }
  const double expected = 2 * 0.17 * 37'656 * 90 * 24 / 47'000;
  EXPECT_NEAR(static_cast<double>(doubled.at("hbm").size()), expected, 4 * std::sqrt(expected));
}

TEST(Pairing, AnotherPolicyMeetsTheSameFaults) {
  const auto usual = faults_by_cause(wherever_the_job_is);
  ASSERT_EQ(usual.size(), 12U);
  for (const std::string policy : {"job.recovery.replica=null", "job.checkpoint.interval=1h",
                                   "cluster.spares.pool=cluster", "cluster.spares.unit=gpu"}) {
    EXPECT_EQ(faults_by_cause(wherever_the_job_is + Settings{policy}), usual) << policy;
  }
  EXPECT_NE(faults_by_cause(wherever_the_job_is + Settings{"seed=2"}), usual);
}

// Domains that are added bring faults of their own, and shift the numbers of the next building.
TEST(Pairing, MoreSparesMeetTheSameFaults) {
  const auto times = [](const Settings& spares) {
    FaultList all;
    for (const auto& [cause, faults] : faults_by_cause(wherever_the_job_is + spares)) {
      for (const auto& [time, component, index] : faults) all.emplace_back(time, component, 0);
    }
    std::sort(all.begin(), all.end());
    return all;
  };
  const FaultList usual = times({});
  for (const std::string spares :
       {"cluster.spares.domains=8%", "cluster.spares.gpus_per_domain=12"}) {
    const FaultList more = times({spares});
    EXPECT_GT(more.size(), usual.size());
    EXPECT_EQ(share_in_both(usual, more), 1) << spares;
  }
}

TEST(Comparison, PairingTellsADifferenceThatTheIntervalsCannot) {
  const Result base = run_yaml(crashes);
  const Result other = run_yaml(crashes, {"job.recovery.restart=595s"});
  EXPECT_LT(other.figure("goodput").ci95_low, base.figure("goodput").mean);
  const Difference goodput = difference(base, other, "goodput");
  EXPECT_TRUE(goodput.is_clear());
  // Each restart that gets through saves 5 s, at one fault an hour.
  const double exact = exact_goodput * std::expm1(5.0 / 3600);
  EXPECT_NEAR(goodput.change.mean, exact, 2 * (goodput.change.ci95_high - goodput.change.mean));
  EXPECT_FALSE(difference(base, other, "mtbf_gpu_hours").is_clear());
}

TEST(Comparison, APooledFigureChangesByTheDifferenceOfItsMeans) {
  const Result base = run_yaml(crashes);
  const Result other = run_yaml(crashes, {"faults.classes.crash.scale=2"});
  EXPECT_NEAR(difference(base, other, "mtbi_gpu_hours").change.mean,
              mean(other, "mtbi_gpu_hours") - mean(base, "mtbi_gpu_hours"), 1e-9);
}

TEST(Sensitivity, RanksInputsByTheirSwing) {
  const Scratch scratch;
  const Draft draft(scratch.write("crashes.yaml", crashes), {});
  const Sensitivity ranked =
      rank_inputs(draft, usual_inputs(*draft.resolve(), "goodput", 0.25), "goodput", {});
  // The rate acts on all that faults cost, and of that the restart's 10 minutes are the most.
  EXPECT_EQ(ranked.influences[0].key, "faults.classes.crash.scale");
  EXPECT_EQ(ranked.influences[1].key, "job.recovery.restart");
  EXPECT_NEAR(ranked.influences[1].swing.change.mean, -2 * exact_goodput * std::sinh(2.5 / 60),
              0.003);
  EXPECT_FALSE(ranked.influences.back().swing.is_clear());
}

}  // namespace
}  // namespace racksim::testing
