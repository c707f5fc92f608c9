#include "run/worker_pool.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "report/json/json.hpp"
#include "study/sweep/sweep.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;

// Its uploads meet the exchange between two buildings, so its rates come from the solver.
const std::string busy_network = R"(
extends: prometheus-32k
duration: 3d
replications: 12
job: {model: {parameters: 1T, tokens_per_step: 16M}}
)";

bool has_child_processes() {
  return ::waitpid(-1, nullptr, WNOHANG) >= 0;
}

TEST(WorkerPool, EachTaskIsDoneOnceAndAWorkerTakesMany) {
  std::vector<int> times_done(50);
  std::set<std::string> workers;
  run_in_workers(
      50, {.processes = 3},
      [](TaskQueue& queue, Outbox& outbox) {
        while (const auto task = queue.take()) outbox.send(*task, std::to_string(::getpid()));
      },
      [&](int task, std::string_view worker) {
        ++times_done.at(task);
        workers.emplace(worker);
      });
  EXPECT_THAT(times_done, ::testing::Each(1));
  EXPECT_LE(workers.size(), 3);
}

TEST(WorkerPool, AWorkerThatRetiresIsReplaced) {
  std::vector<int> done;
  run_in_workers(
      3, {.processes = 1},
      [](TaskQueue& queue, Outbox& outbox) { outbox.send(queue.take().value_or(-1), ""); },
      [&](int task, std::string_view) { done.push_back(task); });
  EXPECT_THAT(done, ElementsAre(0, 1, 2));
}

TEST(WorkerPool, ACrashEndsTheOtherWorkersToo) {
  const auto crash_or_hang = [](TaskQueue& queue, Outbox&) {
    if (queue.take() == 1) std::raise(SIGKILL);
    ::pause();
  };
  EXPECT_THROW(run_in_workers(2, {.processes = 2}, crash_or_hang, [](int, std::string_view) {}),
               std::runtime_error);
  EXPECT_FALSE(has_child_processes());
}

TEST(WorkerPool, EachReplicationIsReportedAsItEnds) {
  std::vector<Duration> elapsed(12);
  const auto note = [&](int index, const Tally& tally) { elapsed.at(index) = tally.elapsed; };
  run_yaml(busy_network, {}, {.execution = {.processes = 2, .on_tally = note}});
  EXPECT_THAT(elapsed, ::testing::Each(std::chrono::days(3)));
}

TEST(WorkerPool, ARunStopsOnRequestAndLeavesNoWorker) {
  std::stop_source source;
  int reported = 0;
  const auto stop_at_the_third = [&](int, const Tally&) {
    if (++reported == 3) source.request_stop();
  };
  const Execution execution{
      .processes = 2, .stop = source.get_token(), .on_tally = stop_at_the_third};
  EXPECT_THROW(run_yaml(busy_network, {"replications=5000"}, {.execution = execution}), Cancelled);
  EXPECT_LT(reported, 5000);
  EXPECT_FALSE(has_child_processes());
}

TEST(WorkerPool, ASweepStopsOnRequest) {
  std::stop_source source;
  source.request_stop();
  const RunOptions options{.execution = {.stop = source.get_token()}};
  EXPECT_THROW(run_sweep({Draft("prometheus-32k", {}), Grid({parse_axis("seed=1:4:1", {})}, false),
                          options}),
               Cancelled);
}

// One worker has met all earlier replications and their rates, and each of twelve has met none.
TEST(WorkerPool, AResultDoesNotDependOnWhatAWorkerRanBefore) {
  const auto json_with = [](int processes) {
    return run_json(run_yaml(busy_network, {}, {.execution = {.processes = processes}}));
  };
  EXPECT_EQ(json_with(1), json_with(12));
}

}  // namespace
}  // namespace racksim::testing
