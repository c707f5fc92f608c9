#include "run/replications.hpp"

#include <algorithm>

#include "base/invariant.hpp"
#include "engine/simgrid_platform.hpp"
#include "model/simulation.hpp"
#include "run/packing.hpp"
#include "run/worker_pool.hpp"

namespace racksim {
namespace {

enum Message { tally_message, observation_message };

std::string encode(int index, const Tally& tally) {
  std::string bytes(bytes_of(index));
  bytes += bytes_of<Totals>(tally);
  for (const JobTally& job : tally.jobs) bytes += bytes_of(job);
  for (const CauseTally& cause : tally.causes) bytes += bytes_of(cause);
  for (const CauseTallies& causes : tally.causes_by_job) {
    for (const CauseTally& cause : causes) bytes += bytes_of(cause);
  }
  for (const Ledger& ledger : tally.ledgers) bytes += bytes_of(ledger);
  for (const SparePartTally& part : tally.spare_parts) bytes += bytes_of(part);
  bytes += bytes_of(tally.hosts_down.lowest);
  append_list(tally.hosts_down.times, bytes);
  append_list(tally.odds, bytes);
  return bytes;
}

CauseTallies take_causes(const Plan& plan, std::string_view& bytes) {
  CauseTallies causes(plan.faults.causes.size());
  for (CauseTally& cause : causes) cause = take<CauseTally>(bytes);
  return causes;
}

Tally decode(const Plan& plan, std::string_view bytes) {
  // Initialising the base in place would copy its padding, in which `causes` begins.
  Tally tally;
  static_cast<Totals&>(tally) = take<Totals>(bytes);
  while (tally.jobs.size() < plan.jobs.size()) tally.jobs.add(take<JobTally>(bytes));
  tally.causes = take_causes(plan, bytes);
  while (plan.jobs.size() > 1 && tally.causes_by_job.size() < plan.jobs.size())
    tally.causes_by_job.add(take_causes(plan, bytes));
  while (tally.ledgers.size() < plan.layout.holdings.size()) tally.ledgers.add(take<Ledger>(bytes));
  while (tally.spare_parts.size() < std::ssize(plan.scenario->faults.shop.parts))
    tally.spare_parts.add(take<SparePartTally>(bytes));
  tally.hosts_down.lowest = take<int>(bytes);
  tally.hosts_down.times = take_list<Duration>(bytes);
  tally.odds = take_list<double>(bytes);
  return tally;
}

struct Runs {
  const Plan& plan;
  std::uint64_t seed;
  const std::vector<RunOrder>& orders;
  const Execution& execution;

  Tally simulate(int index, Engine& engine, const Listener& listener) const {
    const auto& [replication, intervention] = orders[index];
    const bool is_heard = execution.listener && replication == execution.listened_replication;
    return simulate_once(plan, Random(seed, replication), engine,
                         Observer(is_heard ? &listener : nullptr), execution.sample_every,
                         intervention);
  }
};

// Without shortcuts a run reads its times off the engine's clock, and so needs a fresh worker.
void serve_runs(const Runs& runs, TaskQueue& queue, Outbox& outbox) {
  const Listener forward = [&](const Observation& observation) {
    outbox.send(observation_message, bytes_of(observation));
  };
  SimGridPlatform::of(runs.plan.site).run([&](SimGridEngine& engine) {
    while (const std::optional<int> index = queue.take()) {
      engine.begin_run();
      outbox.send(tally_message, encode(*index, runs.simulate(*index, engine, forward)));
      outbox.flush();
      if (!runs.plan.shortcuts) return;
    }
  });
}

}  // namespace

std::vector<Tally> run_replications(const Plan& plan, const Batch& batch,
                                    const Execution& execution) {
  std::vector<RunOrder> orders(batch.count);
  for (int index = 0; index < batch.count; ++index) orders[index].replication = batch.first + index;
  return run_orders(plan, batch.seed, orders, execution);
}

std::vector<Tally> run_orders(const Plan& plan, std::uint64_t seed,
                              const std::vector<RunOrder>& orders, const Execution& execution) {
  const auto count = static_cast<int>(orders.size());
  std::vector<Tally> tallies(count);
  int done = 0;
  const auto take_in = [&](int index, Tally tally) {
    tallies.at(index) = std::move(tally);
    ++done;
    if (execution.on_tally) execution.on_tally(index, tallies[index]);
    if (execution.on_progress) execution.on_progress(done, count);
  };
  const Runs runs{plan, seed, orders, execution};
  if (is_worker()) {
    invariant(plan.shortcuts, "only with shortcuts can one engine serve many runs");
    SimGridPlatform::of(plan.site).run([&](SimGridEngine& engine) {
      for (int index = 0; index < count; ++index) {
        engine.begin_run();
        take_in(index, runs.simulate(index, engine, execution.listener));
      }
    });
    return tallies;
  }
  run_in_workers(
      count, {execution.processes, execution.stop},
      [&](TaskQueue& queue, Outbox& outbox) { serve_runs(runs, queue, outbox); },
      [&](int kind, std::string_view payload) {
        if (kind == observation_message) return execution.listener(take<Observation>(payload));
        const auto index = take<int>(payload);
        take_in(index, decode(plan, payload));
      });
  invariant(done == count, "each replication reports once");
  return tallies;
}

}  // namespace racksim
