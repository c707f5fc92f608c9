// The HTML report of a run: what its replications add up to.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/html/parts.hpp"
#include "report/html/reports.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/labels.hpp"
#include "report/outlook_words.hpp"
#include "report/text/jobs_text.hpp"
#include "report/text/run_text.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {
namespace {

std::vector<Tile> tiles_of(Page& page, const Result& result) {
  const JobKind& kind = leading_kind(result.scenario());
  std::vector<Tile> tiles = kind.tiles(result);
  const auto add = [&](const std::string& name) {
    const std::string label = heading_of({name, {}}, result.scenario().cost.currency);
    page.know(label, name);
    if (!std::isnan(result.figure(name).mean)) tiles.push_back(tile_for(result, label, name));
  };
  if (kind.goes_by_goodput()) {
    for (const char* name :
         {"goodput", "fleet_goodput", "effective_gpus", "mtbi_gpu_hours", "rl.steps_per_hour"})
      add(name);
  }
  for (const Tile& tile : cost_and_date(result)) tiles.push_back(tile);
  add("finish.on_time");
  if (result.has_draws()) add("outlook.finish.on_time");
  if (result.plan->power) {
    const auto watts = [&](const char* name) {
      return round_quantity(result.figure(name).mean, Dimension::power);
    };
    tiles.push_back({"Mean draw", watts("power.mean_watts"),
                     round_quantity(result.extremes("power.peak_watts").high, Dimension::power) +
                         " at the peak"});
    add("energy.total");
  }
  return tiles;
}

void add_waterfall(Page& page, const Result& result) {
  const double productive = result.figure("fleet_goodput").mean;
  const double goodput = result.figure("goodput").mean;
  const FleetTally& first = result.tallies.front().fleet;
  const double in_jobs = goodput > 0 ? productive / goodput
                                     : to_gpu_hours(first.wanted) / to_gpu_hours(first.provisioned);
  std::vector<std::pair<double, std::string>> losses;
  for (const Figure& bucket : ledger_figures().subspan(1)) {
    const std::string name(bucket.name);
    if (const double share = result.figure("ledger." + name).mean; share > 0)
      losses.emplace_back(share * in_jobs, bucket.label);
  }
  std::stable_sort(losses.begin(), losses.end(),
                   [](const auto& left, const auto& right) { return left.first > right.first; });

  // The losses would be slivers on an axis from 0.
  const double from = std::max(0.0, std::floor((productive - (1 - productive) / 3) * 100) / 100);
  Chart chart{"waterfall",
              Chart::Kind::bars,
              {"share of provisioned GPU time", true, {}, from, 1},
              {},
              {{}}};
  Series& bars = chart.series.front();
  const auto add = [&](const std::string& label, double start, double share, Tone tone) {
    chart.y.labels.push_back(label);
    bars.starts.push_back(start);
    bars.values.push_back(share);
    bars.texts.push_back(percent(share));
    bars.tones.push_back(tone);
  };
  add("All GPUs", 0, 1, Tone::neutral);
  if (in_jobs < 1 - 1e-12) add("Spares", in_jobs, 1 - in_jobs, Tone::neutral);
  double left = in_jobs;
  for (const auto& [share, name] : losses) add(name, left -= share, share, Tone::loss);
  add("Productive time", 0, productive, Tone::good);
  std::string caption;
  if (percent(productive) != percent(goodput))
    caption = "Spares count here, so it ends below the goodput of " + percent(goodput) + ". ";
  if (from > 0) caption += "The axis begins at " + percent(from, 0) + ".";
  page.add_chart("From provisioned to productive GPU time", caption, std::move(chart));
}

void add_ledger(Page& page, const Result& result) {
  Rows rows{{"without spares", "share", "meaning"}};
  for (const Figure& bucket : ledger_figures()) {
    const std::string name(bucket.name);
    if (const double share = result.figure("ledger." + name).mean; share > 0)
      rows.push_back({bucket.label, percent(share), std::string(bucket.help)});
  }
  page.add_table(rows, "lrl");
}

void add_causes(Page& page, const Result& result) {
  constexpr std::size_t most_shown = 15;
  std::vector<CauseResult> causes = costly_causes(result);
  if (causes.empty()) return;
  if (causes.size() > most_shown) {
    CauseResult others{fmt::format("{} others", causes.size() - most_shown + 1)};
    for (; causes.size() >= most_shown; causes.pop_back())
      others.lost_gpu_hours += causes.back().lost_gpu_hours;
    causes.push_back(others);
  }
  Chart chart{
      "causes", Chart::Kind::bars, {"GPU-hours lost in a run"}, {}, {{.tones = {Tone::loss}}}};
  for (const CauseResult& cause : causes) {
    chart.y.labels.push_back(cause.name);
    chart.series[0].values.push_back(cause.lost_gpu_hours);
    chart.series[0].texts.push_back(readable(cause.lost_gpu_hours));
  }
  page.add_chart("Time lost by cause", "A mean over the replications.", std::move(chart));
}

void add_spread(Page& page, const Result& result) {
  const std::string figure = leading_kind(result.scenario()).figure_to_spread();
  const std::vector<double> values = result.sorted_values(figure);
  if (values.front() == values.back()) return;
  const Series columns = histogram_of(values, "replications");
  const Estimate estimate = result.figure(figure);
  const std::string range =
      mean_and_interval({.mean = estimate.p50, .ci95_low = estimate.p5, .ci95_high = estimate.p95},
                        is_share(figure))
          .second;
  page.add_chart(
      "The spread over replications",
      range.empty() ? ""
                    : fmt::format("From the 5th to the 95th percentile of these {}: {}.",
                                  with_commas(result.replications()), range),
      {"spread", Chart::Kind::columns, axis_for({figure, {}}, ""), {"replications"}, {columns}});
}

}  // namespace

std::string run_html(const Result& result, const History& history, const CommandWords& command) {
  Page page(answer_of(result), subject_of(result), command);
  if (result.has_draws()) page.add_paragraph(outlook_of(result, Naming::labels));
  page.add_tiles(tiles_of(page, result));
  if (result.has_chance() && result.replications() > 1)
    page.add_note(
        "Each figure is a mean over the replications at the stated values, with its 95% interval.");
  page.add_warnings(result.warnings());
  if (!result.scenario().job_names().empty()) page.add_table(job_rows(result), "llrrrr");
  for (const JobPlan& job : result.plan->jobs) {
    const std::string text = kind_of(*job.given).paragraph(result, job);
    if (!text.empty())
      page.add_paragraph((job.given->name.empty() ? "" : job.given->name + ": ") + text);
  }
  if (const std::string finish = finish_of(result); !finish.empty()) page.add_paragraph(finish);
  add_supply(page, result);
  add_outlook(page, result);
  page.add_heading("Where the time went");
  add_waterfall(page, result);
  add_ledger(page, result);
  add_causes(page, result);
  add_spread(page, result);
  add_history(page, result, history);
  page.add_heading("The site");
  add_site_map(page, result.plan->layout);
  page.add_assumptions(assumptions_of(result.scenario()));
  return page.finish();
}

}  // namespace racksim
