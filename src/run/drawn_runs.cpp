#include "run/drawn_runs.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "engine/simgrid_platform.hpp"
#include "model/simulation.hpp"
#include "results/figures.hpp"
#include "run/auto_interval.hpp"
#include "run/event_budget.hpp"
#include "run/packing.hpp"
#include "run/worker_pool.hpp"

namespace racksim {
namespace {

Plan plan_draw(const Plan& stated, const InputDraw& draw, double most_events) {
  std::optional<Plan> plan;
  try_draw(*stated.scenario, draw, [&](SharedScenario drawn) {
    plan.emplace(std::move(drawn)).shortcuts = stated.shortcuts;
    for (const JobId id : stated.jobs.ids()) {
      TrainingRules& rules = plan->jobs[id].training;
      if (has_auto_interval(plan->jobs[id]))
        rules.interval = rules.in_whole_steps(stated.jobs[id].training.interval);
    }
    refuse_if_over_budget(*plan, most_events);
  });
  return std::move(plan).value();
}

std::string pack_run(const DrawnRun& run) {
  std::string bytes;
  append_list(run.terms, bytes);
  bytes += bytes_of(run.undone);
  bytes += bytes_of(run.hosts_down.lowest);
  append_list(run.hosts_down.times, bytes);
  return bytes += bytes_of(run.elapsed);
}

DrawnRun unpack_run(std::string_view bytes) {
  return {take_list<Term>(bytes),
          take<std::uint64_t>(bytes),
          {take<int>(bytes), take_list<Duration>(bytes)},
          take<Duration>(bytes)};
}

bool have_the_same_links(const Site& left, const Site& right) {
  return left.nodes() == right.nodes() &&
         std::ranges::equal(left.links(), right.links(), {}, &Link::shared, &Link::shared);
}

class DrawnRuns {
 public:
  DrawnRuns(const Plan& stated, double most_events, const Execution& execution, Outlook& outlook)
      : stated_(stated), most_events_(most_events), execution_(execution), outlook_(outlook) {}

  // An engine has one network. So a draw with another gets a worker of its own, as does each
  // without shortcuts.
  void run() {
    std::vector<int> left(outlook_.draws.size());
    std::iota(left.begin(), left.end(), 0);
    if (stated_.shortcuts) {
      share_out(left, [&](TaskQueue& queue, Outbox& outbox) {
        SimGridPlatform::of(stated_.site).run([&](SimGridEngine& engine) {
          while (const std::optional<int> run = queue.take()) {
            const Plan plan = plan_of(*run);
            if (have_the_same_links(plan.site, stated_.site)) report(*run, plan, engine, outbox);
          }
        });
      });
    }
    std::erase_if(left, [&](int run) { return !outlook_.runs[run].terms.empty(); });
    share_out(left, [&](TaskQueue& queue, Outbox& outbox) {
      const std::optional<int> task = queue.take();
      if (!task) return;
      const Plan plan = plan_of(left[*task]);
      SimGridPlatform::of(plan.site).run(
          [&](SimGridEngine& engine) { report(left[*task], plan, engine, outbox); });
    });
  }

 private:
  Plan plan_of(int run) const { return plan_draw(stated_, outlook_.draws[run], most_events_); }

  void report(int run, const Plan& plan, SimGridEngine& engine, Outbox& outbox) const {
    engine.begin_run();
    const Tally tally =
        simulate_once(plan, Random(stated_.scenario->seed, run), engine, Observer(), forever, {});
    outbox.send(run, pack_run(measure_run(plan, tally)));
    outbox.flush();
  }

  void share_out(const std::vector<int>& runs,
                 const std::function<void(TaskQueue&, Outbox&)>& work) {
    run_in_workers(static_cast<int>(runs.size()), {execution_.processes, execution_.stop}, work,
                   [&](int run, std::string_view payload) {
                     outlook_.runs.at(run) = unpack_run(payload);
                     if (execution_.on_progress)
                       execution_.on_progress(++done_, static_cast<int>(outlook_.runs.size()));
                   });
  }

  const Plan& stated_;
  double most_events_;
  const Execution& execution_;
  Outlook& outlook_;
  int done_ = 0;
};

}  // namespace

void check_draws(const Plan& stated, const std::vector<InputDraw>& draws, double most_events) {
  std::set<const InputDraw*> extremes;
  for (std::size_t input = 0; input < stated.scenario->uncertain.size(); ++input) {
    const auto [lowest, highest] = std::ranges::minmax_element(
        draws, {}, [&](const InputDraw& draw) { return draw[input].amount; });
    extremes.insert({&*lowest, &*highest});
  }
  for (const InputDraw* draw : extremes) plan_draw(stated, *draw, most_events);
}

Outlook run_draws(const Plan& stated, std::vector<InputDraw> draws, double most_events,
                  const Execution& execution) {
  const Scenario& scenario = *stated.scenario;
  if (scenario.uncertain.empty()) return {};
  Outlook outlook{std::move(draws)};
  outlook.runs.resize(outlook.draws.size());
  for (const std::string& name : figure_names(scenario.job_names()))
    outlook.places.emplace(name, outlook.places.size());
  DrawnRuns(stated, most_events, execution, outlook).run();
  return outlook;
}

}  // namespace racksim
