#include "report/html/chart.hpp"

#include <nlohmann/json.hpp>

#include <array>

#include "base/ids.hpp"

namespace racksim {
namespace {

// In the order of their enumerators.
constexpr std::array chart_kind_names{"bars", "columns", "lines", "heat"};
constexpr std::array joins_names{"none", "neighbours", "acrossGaps"};
constexpr std::array tone_names{"automatic", "good", "loss", "neutral"};

Json to_json(const ChartAxis& axis) {
  Json json{{"title", axis.title}, {"isShare", axis.is_share}, {"labels", axis.labels}};
  if (axis.min) json["min"] = *axis.min;
  if (axis.max) json["max"] = *axis.max;
  return json;
}

Json to_json(const Series& series) {
  Json tones = Json::array();
  for (const Tone tone : series.tones) tones.push_back(tone_names.at(number(tone)));
  return {
      {"label", series.label},   {"values", series.values}, {"positions", series.positions},
      {"starts", series.starts}, {"lows", series.lows},     {"highs", series.highs},
      {"texts", series.texts},   {"tones", tones},          {"isReference", series.is_reference}};
}

}  // namespace

Json to_json(const Chart& chart) {
  Json json{{"id", chart.id},
            {"kind", chart_kind_names.at(number(chart.kind))},
            {"x", to_json(chart.x)},
            {"y", to_json(chart.y)},
            {"colour", to_json(chart.colour)},
            {"joins", joins_names.at(number(chart.joins))},
            {"series", Json::array()}};
  for (const Series& series : chart.series) json["series"].push_back(to_json(series));
  if (chart.mark)
    json["mark"] = {{"x", chart.mark->x}, {"y", chart.mark->y}, {"text", chart.mark->text}};
  return json;
}

std::string charts_json(const std::vector<Chart>& charts) {
  Json all = Json::array();
  for (const Chart& chart : charts) all.push_back(to_json(chart));
  std::string text;
  for (const char letter : all.dump(-1, ' ', true, Json::error_handler_t::replace))
    letter == '<' ? text += "\\u003c" : text += letter;
  return text;
}

}  // namespace racksim
