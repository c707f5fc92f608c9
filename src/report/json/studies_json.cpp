#include <nlohmann/json.hpp>

#include "report/grid_words.hpp"
#include "report/json/json_parts.hpp"
#include "report/studies.hpp"

namespace racksim {
namespace {

Json change_json(const Difference& difference) {
  const Estimate& change = difference.change;
  return {{"mean", change.mean},
          {"ci95", {change.ci95_low, change.ci95_high}},
          {"significant", difference.is_clear()}};
}

Json keys_of(const Grid& grid) {
  Json keys = Json::array();
  for (const Axis& axis : grid.axes()) keys.push_back(axis.key);
  return keys;
}

// "ledger.waiting" goes under "ledger", and a metric under "metrics", as in the result of a run.
Json& slot_for(Json& json, const std::string& figure) {
  if (is_of_outlook(figure)) return slot_for(json["outlook"], as_stated(figure));
  if (const FigureName parts = split_figure(figure); !parts.job.empty())
    return slot_for(json["jobs"][parts.job], parts.figure);
  const auto dot = figure.find('.');
  return dot == std::string::npos ? json["metrics"][figure]
                                  : json[figure.substr(0, dot)][figure.substr(dot + 1)];
}

void add_figures(Json& json, const Summary& summary) {
  json["replications"] = summary.replications;
  json["currency"] = currency_json(summary.currency);
  const std::vector<std::string> names = figure_names(summary.jobs);
  for (const std::string& name : summary.has_outlook() ? with_outlook(names) : names) {
    const Estimate& estimate = summary[name].estimate;
    slot_for(json, name) = name.starts_with("cluster.") ? plain_json(estimate.mean, is_share(name))
                                                        : estimate_json(estimate);
  }
  json["warnings"] = summary.warnings;
}

Json value_json(const std::string& value) {
  const Json number = Json::parse(value, nullptr, false);
  return number.is_number() ? number : Json(value);
}

Json point_json(const Grid& grid, const Point& point) {
  Json json{{"values", Json::object()},
            {"error", point.summary.valid() ? Json() : Json(point.summary.error)}};
  const std::vector<std::string> values = grid.values(point.number);
  for (std::size_t i = 0; i < values.size(); ++i)
    json["values"][grid.axes()[i].key] = value_json(values[i]);
  if (point.summary.valid()) add_figures(json, point.summary);
  return json;
}

Json points_json(const Grid& grid, const std::vector<Point>& points) {
  Json json = Json::array();
  for (const Point& point : points) json.push_back(point_json(grid, point));
  return json;
}

}  // namespace

std::string compare_json(const std::vector<Contender>& contenders, const Ranking& ranking) {
  const Contender& base = contenders.front();
  Json json = json_header();
  json["seed"] = base.result.scenario().seed;
  for (const Contender& contender : contenders) {
    add_figures(json["scenarios"].emplace_back(Json{{"name", contender.name}}),
                summarize(contender.result));
    if (&contender == &base) continue;
    Json& differences =
        json["differences"].emplace_back(Json{{"name", contender.name}, {"against", base.name}});
    for (const std::string& name : figures_of_either(base.result, contender.result))
      slot_for(differences, name) = change_json(difference(base.result, contender.result, name));
  }
  json["figure"] = ranking.statistic.name();
  for (const Standing& standing : ranking.standings) {
    json["ranking"].push_back({{"name", standing.contender->name},
                               {"label", standing.contender->label},
                               {"value", estimate_json(standing.estimate)},
                               {"against_best", change_json(standing.against_best)},
                               {"wins", standing.wins}});
  }
  return json_page(json);
}

std::string sweep_json(const Grid& grid, const std::vector<Point>& points) {
  Json json = json_header();
  json["keys"] = keys_of(grid);
  json["points"] = points_json(grid, points);
  return json_page(json);
}

namespace {

Json search_json(const Grid& grid, const Goal& goal, const Optimization& found,
                 const std::vector<Point>& points) {
  Json json = json_header();
  json["keys"] = keys_of(grid);
  json[goal.maximize ? "maximize" : "minimize"] = goal.objective;
  json["requirements"] = Json::array();
  for (const Requirement& requirement : goal.requirements) {
    json["requirements"].push_back({{"figure", requirement.statistic.name()},
                                    {requirement.at_least ? "min" : "max", requirement.bound}});
  }
  json["fresh_seed"] = found.fresh_seed;
  json["winner"] = found.winner ? point_json(grid, *found.winner) : Json();
  json["ties"] = points_json(grid, found.ties);
  json["runners_up"] = points_json(grid, found.runners_up);
  json["unconfirmed"] = points_json(grid, found.unconfirmed);
  json["borderline"] = points_json(grid, found.borderline);
  for (const Point& point : points)
    json["points"].emplace_back(point_json(grid, point))["verdict"] =
        verdict_on(point, goal, found);
  return json;
}

}  // namespace

std::string optimize_json(const Grid& grid, const Goal& goal, const Optimization& found) {
  return json_page(search_json(grid, goal, found, all_points(grid, found)));
}

std::string provision_json(const Provision& provision) {
  const Grid& grid = provision.sweep.grid;
  Json json = search_json(grid, provision.goal, provision.found, provision.found.points);
  for (const Axis& axis : grid.axes()) {
    for (const std::string& value : axis.values)
      json["ranges"][axis.key].push_back(value_json(value));
  }
  json["steps"] = Json::array();
  for (const Step& step : provision.steps) {
    json["steps"].push_back(
        {{"key", step.direction == 0 ? Json() : Json(grid.axes()[step.axis].key)},
         {"step", step.direction}});
    json["steps"].back().update(point_json(grid, step.point));
  }
  json["warnings"] = provision.warnings;
  return json_page(json);
}

std::string sensitivity_json(const Sensitivity& sensitivity) {
  Json json = json_header();
  json["figure"] = sensitivity.figure;
  json["base"] = estimate_json(sensitivity.base);
  json["inputs"] = Json::array();
  for (const Influence& influence : sensitivity.influences) {
    const bool valid = influence.error.empty();
    Json& input =
        json["inputs"].emplace_back(Json{{"key", influence.key},
                                         {"low", influence.low},
                                         {"high", influence.high},
                                         {"error", valid ? Json() : Json(influence.error)}});
    if (valid)
      input.update({{"at_low", change_json(influence.at_low)},
                    {"at_high", change_json(influence.at_high)},
                    {"swing", change_json(influence.swing)}});
  }
  return json_page(json);
}

}  // namespace racksim
