// The part of a run's HTML report that follows one replication through time.
#include <fmt/format.h>

#include <algorithm>

#include "report/kinds/job_kind.hpp"

namespace racksim {
namespace {

class HistorySection {
 public:
  HistorySection(Page& page, const Result& result, const History& history)
      : page_(page),
        result_(result),
        plan_(*result.plan),
        history_(history),
        charts_(page, plan_, history.length),
        time_(charts_.time()) {}

  void add() {
    page_.add_heading(fmt::format("One run through time: replication {}", history_.replication));
    if (leading_kind(*plan_.scenario).goes_by_goodput()) {
      add_progress();
      add_interruptions();
    }
    for (const JobId id : plan_.jobs.ids())
      kind_of(*plan_.jobs[id].given).add_history(charts_, plan_.jobs[id], history_.jobs[id]);
    if (const auto spares = static_cast<double>(result_.cluster.count("spare_domains"));
        spares > 0) {
      const auto borrows = [](const JobPlan& job) { return job.given->borrows.has_value(); };
      const bool are_lent = std::any_of(plan_.jobs.begin(), plan_.jobs.end(), borrows);
      charts_.add(
          "spares", "Free spare racks",
          charts_.band_caption() + (are_lent ? " Those that a job borrows count as free." : ""),
          {.title = "racks", .min = 0},
          {series_of(history_.spares, "free", time_), charts_.level_line("all spares", spares)});
    }
    if (plan_.power) add_power(*plan_.power);
  }

 private:
  void add_progress() {
    std::vector<Series> lines;
    for (const JobId id : plan_.jobs.ids()) {
      const JobPlan& job = plan_.jobs[id];
      if (!job.trains()) continue;
      Series& line = lines.emplace_back(Series{
          job.given->name.empty() ? "kept" : job.given->name, {}, time_.edges(History::intervals)});
      for (const double gpu_hours : history_.jobs[id].work)
        line.values.push_back(time_.in_units(gpu_hours / job.training.gpus));
    }
    lines.push_back({.label = "with no loss",
                     .values = time_.edges(1),
                     .positions = time_.edges(1),
                     .tones = {Tone::neutral},
                     .is_reference = true});
    charts_.add("progress", "Progress",
                "Training that is kept so far, as time of the whole job at its full rate.",
                {.title = fmt::format("{} of training", time_.unit()), .min = 0}, std::move(lines));
  }

  void add_interruptions() {
    if (*std::max_element(history_.interruptions.begin(), history_.interruptions.end()) == 0)
      return;
    const std::vector<double> middles = time_.middles(History::counting_intervals);
    Series restarts{.label = "job restarts",
                    .values = history_.job_restarts,
                    .positions = middles,
                    .tones = {Tone::loss}};
    Series recoveries{.label = "replica recoveries",
                      .values = history_.interruptions,
                      .positions = middles,
                      .tones = {Tone::good}};
    for (std::size_t index = 0; index < middles.size(); ++index)
      recoveries.values[index] -= restarts.values[index];
    const std::string each = time_.length_of_each(History::counting_intervals);
    page_.add_chart("Interruptions", "",
                    {"interruptions",
                     Chart::Kind::columns,
                     time_.axis("the start"),
                     {.title = "interruptions in " + each, .min = 0},
                     {restarts, recoveries}});
  }

  void add_power(const PowerRules& rules) {
    Series peak = series_of(history_.peak_watts, "highest, at the top of a step", time_);
    peak.values = std::exchange(peak.highs, {});
    peak.lows = {};
    std::vector<Series> lines{series_of(history_.mean_watts, "mean over a step", time_), peak};
    if (rules.site_limit != HUGE_VAL)
      lines.push_back(charts_.level_line("limit", rules.site_limit));
    for (Series& line : lines) {
      for (std::vector<double>* values : {&line.values, &line.lows, &line.highs}) {
        for (double& watts : *values) watts /= 1e6;
      }
    }
    charts_.add(
        "power", "Power",
        charts_.band_caption() +
            " The upper line counts a peak however brief, and the dips of checkpoint stalls "
            "are left out.",
        {.title = "MW", .min = 0}, std::move(lines));
  }

  Page& page_;
  const Result& result_;
  const Plan& plan_;
  const History& history_;
  HistoryCharts charts_;
  const TimeAxis& time_;
};

}  // namespace

void add_history(Page& page, const Result& result, const History& history) {
  HistorySection(page, result, history).add();
}

}  // namespace racksim
