#include "study/sweep/summary.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"
#include "base/version.hpp"
#include "scenario/yaml/json.hpp"
#include "study/sweep/stored_format.hpp"

namespace racksim {
namespace {

constexpr int point_format = 1;

double number_in(const Json& json) {
  return json.is_null() ? unknown : json.get<double>();
}

FigureSummary figure_in(const Json& json) {
  FigureSummary figure;
  for (std::size_t i = 0; i < kept_percentiles.size(); ++i) {
    const std::string name = "p" + std::to_string(kept_percentiles.at(i));
    figure.percentiles.at(i) = number_in(json.at(name));
    const Json range = json.value(name + "_ci95", Json::array({nullptr, nullptr}));
    figure.ranges.at(i) = {number_in(range.at(0)), number_in(range.at(1))};
  }
  figure.estimate = {number_in(json.at("mean")),       number_in(json.at("ci95").at(0)),
                     number_in(json.at("ci95").at(1)), number_in(json.at("p5")),
                     number_in(json.at("p50")),        number_in(json.at("p95"))};
  return figure;
}

Json point_json(const Summary& summary) {
  Json figures = Json::object();
  for (const auto& [name, figure] : summary.figures) {
    Json& json = figures[name] = {{"mean", figure.estimate.mean},
                                  {"ci95", {figure.estimate.ci95_low, figure.estimate.ci95_high}}};
    for (std::size_t i = 0; i < kept_percentiles.size(); ++i) {
      const std::string key = "p" + std::to_string(kept_percentiles.at(i));
      json[key] = figure.percentiles.at(i);
      json[key + "_ci95"] = {figure.ranges.at(i).low, figure.ranges.at(i).high};
    }
  }
  Json causes = Json::array();
  for (const CauseResult& cause : summary.causes)
    causes.push_back(
        {cause.name, cause.faults, cause.strikes, cause.interruptions, cause.lost_gpu_hours});
  return {{"format", point_format},
          {"racksim", version()},
          {"error", summary.error},
          {"replications", summary.replications},
          {"warnings", summary.warnings},
          {"jobs", summary.jobs},
          {"figures", figures},
          {"lower_bounds", summary.lower_bounds},
          {"causes", causes},
          {"currency", summary.currency}};
}

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

const FigureSummary& Summary::operator[](const std::string& name) const {
  static const FigureSummary none = [] {
    FigureSummary figure{unknown_estimate};
    figure.percentiles.fill(unknown);
    return figure;
  }();
  const auto found = figures.find(name);
  return found == figures.end() ? none : found->second;
}

double Summary::value(const Statistic& statistic) const {
  const FigureSummary& found = (*this)[statistic.figure];
  return statistic.percentile ? found.percentiles.at(*statistic.percentile) : found.estimate.mean;
}

std::optional<double> Summary::lower_bound(const Statistic& statistic) const {
  const auto found = lower_bounds.find(statistic.name());
  return found == lower_bounds.end() ? std::nullopt : std::optional(found->second);
}

Range Summary::range(const Statistic& statistic) const {
  if (const auto least = lower_bound(statistic)) return {*least, HUGE_VAL};
  const FigureSummary& found = (*this)[statistic.figure];
  const Estimate& estimate = found.estimate;
  if (std::isnan(estimate.ci95_low)) return {-HUGE_VAL, HUGE_VAL};
  if (!statistic.percentile || estimate.ci95_low == estimate.ci95_high)
    return {estimate.ci95_low, estimate.ci95_high};
  const auto [low, high] = found.ranges.at(*statistic.percentile);
  return {std::fmax(low, -HUGE_VAL), std::fmin(high, HUGE_VAL)};
}

Summary summarize(const Result& result) {
  Summary summary{"",
                  result.replications(),
                  {},
                  result.warnings(),
                  result.scenario().job_names(),
                  result.plan->scenario};
  summary.causes = result.causes();
  summary.currency = result.scenario().cost.currency;
  const int runs = result.replications();
  std::array<std::pair<int, int>, kept_percentiles.size()> ranks;
  std::ranges::transform(kept_percentiles, ranks.begin(),
                         [&](int percent) { return ranks_around(percent / 100.0, runs); });
  const std::vector<std::string> names = result.figure_names();
  for (const std::string& name : result.outlook ? with_outlook(names) : names) {
    FigureSummary& figure = summary.figures[name];
    figure.estimate = result.figure(name);
    const std::vector<double> sorted = result.sorted_values(name);
    for (std::size_t i = 0; i < kept_percentiles.size(); ++i) {
      const double share = kept_percentiles.at(i) / 100.0;
      figure.percentiles.at(i) = percentile(sorted, share);
      const auto [low, high] = ranks.at(i);
      figure.ranges.at(i) = {low < 0 ? unknown : sorted[low],
                             high == runs ? unknown : sorted[high]};
      if (const double least = result.lower_bound(name, share); !std::isnan(least))
        summary.lower_bounds[name + ".p" + std::to_string(kept_percentiles.at(i))] = least;
    }
    if (const double least = result.lower_bound(name); !std::isnan(least))
      summary.lower_bounds[name] = least;
  }
  return summary;
}

std::string encode(const Summary& summary) {
  return one_line(point_json(summary));
}

std::string encode_with_scenario(const Summary& summary) {
  Json json = point_json(summary);
  json["scenario"] = to_json(summary.scenario->document);
  return one_line(json);
}

std::optional<Summary> decode_summary(std::string_view text, const Origin& origin) {
  try {
    const Json json = Json::parse(text);
    refuse_newer_format(json, point_format, origin);
    Summary summary{
        json.at("error"), json.at("replications"), {}, json.at("warnings"), json.at("jobs")};
    for (const auto& [name, figure] : json.at("figures").items())
      summary.figures[name] = figure_in(figure);
    json.at("lower_bounds").get_to(summary.lower_bounds);
    for (const Json& cause : json.value("causes", Json::array()))
      summary.causes.push_back({cause.at(0), cause.at(1), cause.at(2), cause.at(3), cause.at(4)});
    summary.currency = json.value("currency", "");
    return summary;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace racksim
