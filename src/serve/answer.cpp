// The figures of a design and their changes from a baseline, over more and more replications.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "report/comparison_words.hpp"
#include "report/html/parts.hpp"
#include "report/labels.hpp"
#include "report/text/run_text.hpp"
#include "run/auto_interval.hpp"
#include "serve/controls.hpp"
#include "serve/replies.hpp"
#include "serve/shown_figures.hpp"

namespace racksim {
namespace {

Json change_in(const std::string& figure, const Result& base, const Result& result) {
  if (std::isnan(mean_if_any(base, figure) + mean_if_any(result, figure))) return nullptr;
  const Row words = comparison_row(base, result, figure);
  const Difference found = difference(base, result, figure);
  const Better better = figure_named(figure).better;
  const bool is_better = (found.change.mean > 0) == (better == Better::higher);
  // A longer stop hides more faults, so a higher MTBI need not be good news.
  const bool has_verdict =
      found.is_clear() && better != Better::neither &&
      !is_estimated_as(figure, Estimation::time_between_faults) &&
      (!words[4].empty() || !(result.is_random(figure) || base.is_random(figure)));
  return {{"from", words[1]},
          {"by", words[3] + (is_share(figure) && !words[3].empty() ? " points" : "")},
          {"remark", words[4]},
          {"mean", found.change.mean},
          {"verdict", !has_verdict ? ""
                      : is_better  ? "better"
                                   : "worse"}};
}

Json tiles_of(const Result& result, const Result* base) {
  Json tiles = Json::array();
  for (const std::string& figure : shown_figures(result)) {
    const std::string& currency = result.scenario().cost.currency;
    const double mean = result.figure(figure).mean;
    Tile tile = tile_for(result, heading_of({figure, {}}, currency), figure);
    if (std::isnan(mean) && figure_named(figure).is_money()) tile.remark = "It needs a price.";
    tiles.push_back({{"figure", figure},
                     {"label", tile.label},
                     {"help", figure_named(figure).help},
                     {"value", tile.value},
                     {"remark", tile.remark},
                     {"mean", mean},
                     {"change", base == nullptr ? Json() : change_in(figure, *base, result)}});
  }
  return tiles;
}

using Losses = std::vector<std::pair<std::string, double>>;

Losses losses_by_bucket(const Result& result) {
  Losses losses;
  for (const Figure& bucket : ledger_figures().subspan(1))
    losses.emplace_back(bucket.label, result.figure("ledger." + bucket.name).mean);
  std::ranges::stable_sort(losses, std::greater{}, &Losses::value_type::second);
  return losses;
}

Losses losses_by_cause(const Result& result) {
  Losses losses;
  for (const CauseResult& cause : costly_causes(result))
    losses.emplace_back(cause.name, cause.lost_gpu_hours / result.mean_gpu_hours());
  return losses;
}

// The largest losses of either design.
Json chart_of(const char* id, Losses (*losses_of)(const Result&), const Result& result,
              const Result* base) {
  constexpr std::size_t most_bars = 7;
  Chart chart{id, Chart::Kind::bars, {"share of the GPU time", true, {}, 0}};
  std::vector<Losses> designs{losses_of(result)};
  if (base != nullptr) designs.push_back(losses_of(*base));
  for (const Losses& losses : designs) {
    for (const auto& [label, share] : losses) {
      if (share > 0 && chart.y.labels.size() < most_bars) add_new(chart.y.labels, {label});
    }
  }
  for (const Losses& losses : designs) {
    const bool is_base = !chart.series.empty();
    Series& bars = chart.series.emplace_back(Series{
        .label = is_base ? "baseline" : "now", .tones = {is_base ? Tone::neutral : Tone::loss}});
    for (const std::string& label : chart.y.labels) {
      const auto found = std::ranges::find(losses, label, &Losses::value_type::first);
      bars.values.push_back(found == losses.end() ? 0 : found->second);
      bars.texts.push_back(percent(bars.values.back()));
    }
  }
  return to_json(chart);
}

Json figures_json(const Result& result, const Result* base, int wanted, bool is_settled) {
  return {{"answer", answer_of(result)},
          {"subject", subject_of(result)},
          {"done", result.replications()},
          {"wanted", wanted},
          {"isSettled", is_settled},
          {"tiles", tiles_of(result, base)},
          {"outlook", result.has_draws() ? outlook_of(result, Naming::labels) : ""},
          {"warnings", is_settled ? result.warnings() : Row{}},
          {"charts",
           {chart_of("ledger", losses_by_bucket, result, base),
            chart_of("causes", losses_by_cause, result, base)}}};
}

// Without the further runs for rare faults, which would delay the first figures.
Result first_look(const std::shared_ptr<Plan>& plan, const RunOptions& options) {
  const Scenario& scenario = *plan->scenario;
  choose_intervals(*plan, options.execution);
  const Batch batch{static_cast<std::uint64_t>(scenario.seed), 0,
                    std::min(scenario.replications, scenario.replications < 40 ? 2 : 4)};
  return {plan, run_replications(*plan, batch, options.execution)};
}

}  // namespace

void reply_with_answer(const Start& start, const Json& request, ReplyStream& reply) {
  const WhatIf what_if(start, request.at("design"));
  Json controls = Json::array();
  for (const Control& control : controls_of(what_if, request.at("added")))
    controls.push_back(to_json(control));
  reply.send({{"controls", controls}});

  const RunOptions& options = what_if.options();
  const std::shared_ptr<Plan> plan = what_if.plan();
  const int wanted = plan->scenario->replications;
  Result result = first_look(plan, options);
  std::optional<Result> base;
  if (const Json& pinned = request.at("baseline"); !pinned.is_null()) {
    try {
      base =
          first_look(WhatIf(start, pinned).plan(settings_to_pair_with(*plan->scenario)), options);
    } catch (const InputError& error) {
      throw InputError(fmt::format("In the baseline: {}", error.what()));
    }
  }
  const auto send = [&](bool is_settled) {
    reply.send({{"figures", figures_json(result, base ? &*base : nullptr, wanted, is_settled)}});
  };
  do {
    send(false);
    const int next = 6 * result.replications() > wanted ? wanted : 5 * result.replications();
    result = with_more_replications(std::move(result), next, options);
    if (base) base = with_more_replications(std::move(*base), next, options);
  } while (result.replications() < wanted);
  if (!plan->scenario->uncertain.empty()) send(false);
  add_outlook(result, options);
  send(true);
}

}  // namespace racksim
