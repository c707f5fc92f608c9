// A figure along one control as a curve, or along two as a heat map.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "racksim/input_error.hpp"
#include "report/html/parts.hpp"
#include "serve/offers.hpp"
#include "serve/replies.hpp"
#include "serve/shown_figures.hpp"

namespace racksim {
namespace {

// Neighbouring points meet the same faults, so few runs show the shape.
constexpr int most_replications_a_point = 12;

// The usual value takes the place of its nearest neighbour.
Row evenly_thinned(const Row& values, std::size_t most, const std::string& usual) {
  if (values.size() <= most) return values;
  const auto steps = static_cast<double>(values.size() - 1) / static_cast<double>(most - 1);
  Row kept(most);
  for (std::size_t index = 0; index < most; ++index)
    kept[index] = values[std::lround(static_cast<double>(index) * steps)];
  if (const auto found = std::ranges::find(values, usual); found != values.end())
    kept[std::lround(static_cast<double>(found - values.begin()) / steps)] = usual;
  return kept;
}

// A point whose values do not fit together has none.
std::optional<Result> result_at(const WhatIf& what_if, const std::vector<Setting>& settings) {
  try {
    return run_plan(what_if.plan(settings), what_if.options());
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

void reply_with_curve(const Start& start, const Json& request, ReplyStream& reply) {
  const WhatIf what_if(start, request.at("design"));
  const std::vector<std::string> keys = request.at("keys");
  if (keys.empty() || keys.size() > 2) refuse({}, "", "a curve takes one control or two");
  const bool is_heat = keys.size() == 2;
  const std::vector<Control> controls = controls_of(what_if, keys);
  const auto control_of = [&](const std::string& key) -> const Control& {
    return *std::ranges::find(controls, key, &Control::key);
  };
  const auto axis_of = [&](const std::string& key) {
    const Control& control = control_of(key);
    const std::vector<std::string> values = offers_of(control, what_if);
    if (values.empty()) refuse({}, key, "it has no range of values that fit the other controls");
    return ChartAxis{control.label, false, evenly_thinned(values, is_heat ? 7 : 15, control.usual)};
  };
  const ChartAxis across = axis_of(keys.front());
  const ChartAxis down = is_heat ? axis_of(keys.back()) : ChartAxis{.labels = {""}};
  const std::vector<double> blank(across.labels.size(), unknown);
  Chart chart{"curve", is_heat ? Chart::Kind::heat : Chart::Kind::lines, across, down};
  if (!control_of(keys.front()).choices.empty()) chart.joins = Chart::Joins::none;
  for (const std::string& label : down.labels) {
    chart.series.push_back({.label = label,
                            .values = blank,
                            .lows = blank,
                            .highs = blank,
                            .texts = Row(blank.size())});
  }

  const int replications = std::min(what_if.draft().replications(), most_replications_a_point);
  const std::size_t points = blank.size() * chart.series.size();
  for (std::size_t point = 0; point < points; ++point) {
    const std::size_t column = point % blank.size();
    Series& row = chart.series[point / blank.size()];
    std::vector<Setting> settings = settings_for(keys.front(), across.labels[column]);
    if (is_heat)
      std::ranges::copy(settings_for(keys.back(), row.label), std::back_inserter(settings));
    // A preset would take back the keys beside it.
    if (keys.back().ends_with(".preset")) std::ranges::reverse(settings);
    settings.push_back({"replications=" + std::to_string(replications)});
    if (const std::optional<Result> result = result_at(what_if, settings)) {
      std::string figure = request.at("figure");
      if (figure.empty()) figure = shown_figures(*result).front();
      const Estimate estimate = result->figure(figure);
      (is_heat ? chart.colour : chart.y) = axis_for({figure, {}}, result->scenario().cost.currency);
      row.values[column] = estimate.mean;
      row.lows[column] = estimate.ci95_low;
      row.highs[column] = estimate.ci95_high;
      row.texts[column] = std::isnan(estimate.mean) ? "" : show_figure(estimate.mean, figure);
    }
    reply.send({{"chart", to_json(chart)},
                {"replications", replications},
                {"isSettled", point + 1 == points}});
  }
}

}  // namespace racksim
