#include "study/sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "results/warnings.hpp"
#include "run/worker_pool.hpp"

namespace racksim {
namespace {

// A figure of a point takes about 200 bytes. This leaves room for `most_points` with one job.
constexpr std::int64_t most_figures_kept = 15'000'000;

// The first point speaks for all. If it is invalid, the sweep will say so.
std::int64_t figures_at_a_point(const Sweep& sweep) {
  try {
    return std::ssize(figure_names(sweep.draft.resolve(sweep.grid.settings(0))->job_names()));
  } catch (const InputError&) {
    return std::ssize(figure_names());
  }
}

// Without the warnings on its input.
Summary find_or_run(const Sweep& sweep, const std::shared_ptr<Plan>& plan) {
  const std::string key = sweep.store ? point_key(*plan->scenario, sweep.options) : "";
  if (auto kept = sweep.store ? sweep.store->find(key) : std::nullopt) return *kept;
  RunOptions options = sweep.options;
  options.execution = options.execution.in_silence();
  const Result result = run_plan(plan, options);
  Summary summary = summarize(result);
  summary.warnings = warnings_on_run(result);
  if (sweep.store) sweep.store->keep(key, summary);
  return summary;
}

Summary run_point(const Sweep& sweep, int point, const std::vector<Setting>& further) {
  try {
    const std::shared_ptr<Plan> plan = sweep.plan(point, further);
    Summary summary = find_or_run(sweep, plan);
    const std::vector<std::string> on_input = warnings_on_input(*plan);
    summary.warnings.insert(summary.warnings.begin(), on_input.begin(), on_input.end());
    return summary;
  } catch (const InputError& error) {
    return {.error = error.what()};
  }
}

}  // namespace

std::shared_ptr<Plan> Sweep::plan(int point, const std::vector<Setting>& further) const {
  std::vector<Setting> settings = grid.settings(point);
  settings.insert(settings.end(), further.begin(), further.end());
  return make_plan(draft.resolve(settings), options);
}

void refuse_if_too_much_to_keep(const Sweep& sweep) {
  const std::int64_t each = figures_at_a_point(sweep) * (sweep.options.outlook ? 2 : 1);
  if (sweep.grid.size() * each <= most_figures_kept) return;
  refuse({}, "",
         fmt::format("this sweep has {} points of {} figures, over the limit of {} figures in all. "
                     "Split it into sweeps of at most {} points",
                     with_commas(sweep.grid.size()), with_commas(each),
                     with_commas(most_figures_kept), with_commas(most_figures_kept / each)));
}

Grid grid_of(const Draft& draft, std::vector<Axis> axes, bool zipped) {
  const std::optional<SweepBlock> block = axes.empty() ? draft.sweep() : std::nullopt;
  if (!block) return {std::move(axes), zipped};
  for (const SweepAxis& given : block->vary) {
    axes.push_back(given.values.empty() ? parse_axis(given.name + "=" + given.spelled, given.origin)
                                        : listed_axis(given.name, given.values, given.origin));
  }
  return {std::move(axes), zipped || block->zip};
}

std::vector<std::string> job_names(const std::vector<Point>& points) {
  std::vector<std::string> names;
  for (const Point& point : points) add_new(names, point.summary.jobs);
  return names;
}

std::vector<Point> run_sweep(const Sweep& sweep) {
  std::vector<int> numbers;
  for (int number = sweep.shard.index; number < sweep.grid.size(); number += sweep.shard.count)
    numbers.push_back(number);
  return run_points(sweep, numbers);
}

std::vector<Point> run_points(const Sweep& sweep, const std::vector<int>& numbers,
                              const std::vector<Setting>& further) {
  std::vector<Point> points;
  points.reserve(numbers.size());
  for (const int number : numbers) points.push_back({number, {}});
  const auto all = static_cast<int>(points.size());
  const Execution& execution = sweep.options.execution;
  const PoolOptions pool{execution.processes, execution.stop};
  int done = 0;
  const auto count_one = [&] {
    if (execution.on_progress) execution.on_progress(++done, all);
  };

  // A point is one task, unless too few are left to fill the pool. Then their replications are, as
  // they are wherever a replication may need a worker of its own.
  const int left_over = all % pool.size();
  const int as_tasks = !sweep.options.shortcuts || sweep.options.outlook ? 0
                       : 2 * left_over > pool.size()                     ? all
                                                                         : all - left_over;
  // Forking gets dearer as a process grows, so summaries stay text until the last point is off.
  std::vector<std::string> encoded(as_tasks);
  run_in_workers(
      as_tasks, pool,
      [&](TaskQueue& queue, Outbox& outbox) {
        // An engine has the network of one point, so a worker takes no second.
        if (const std::optional<int> index = queue.take())
          outbox.send(*index, encode(run_point(sweep, points[*index].number, further)));
      },
      [&](int index, std::string_view payload) {
        encoded[index] = payload;
        count_one();
      });
  for (int index = as_tasks; index < all; ++index) {
    encoded.push_back(encode(run_point(sweep, points[index].number, further)));
    count_one();
  }
  for (int index = 0; index < all; ++index)
    points[index].summary = decode_summary(std::exchange(encoded[index], {})).value();
  return points;
}

}  // namespace racksim
