#include <nlohmann/json.hpp>

#include "report/calibration_report.hpp"
#include "report/json/json_parts.hpp"
#include "report/outlook_words.hpp"

namespace racksim {
namespace {

Json history_json(const ReadHistory& history) {
  const JobHistoryModel& model = history.model;
  Json json{{"gpus", model.gpus},
            {"span_hours", to_hours(history.log.span)},
            {"mtbi_gpu_hours", model.mtbi_gpu_hours},
            {"mean_stop_seconds", model.mean_stop_seconds},
            {"stopped_share", model.stopped_share},
            {"log", reading_json(history.log)}};
  for (const HistoricCause& cause : model.causes) {
    json["causes"][cause.name] = {{"interruptions", cause.interruptions},
                                  {"mtbi_gpu_hours",
                                   {{"counted", cause.mtbi_gpu_hours},
                                    {"p5", cause.mtbi_gpu_hours / cause.rate_factors.high},
                                    {"p95", cause.mtbi_gpu_hours / cause.rate_factors.low}}},
                                  {"mean_stop_seconds", cause.mean_stop_seconds}};
  }
  return json;
}

Json spread_json(const std::vector<InputDraw>& draws, std::size_t input) {
  const auto [p5, p50, p95] = spread_among(draws, input);
  return {{"p5", p5.spell()}, {"p50", p50.spell()}, {"p95", p95.spell()}};
}

void add_calibration(Json& json, const Calibration& calibration,
                     const std::optional<Result>& rerun) {
  const std::vector<UncertainInput>& inputs = calibration.scenario->uncertain;
  json["draws"] = calibration.runs;
  json["kept"] = calibration.kept.size();
  for (std::size_t index = 0; index < calibration.observed.size(); ++index) {
    const ObservedFigure& observed = calibration.observed[index];
    const Range before = calibration.figures_drawn[index];
    json["observed"].push_back(
        {{"figure", observed.figure},
         {"value", observed.value},
         {"before", {{"p5", before.low}, {"p95", before.high}}},
         {"after", rerun ? estimate_json(rerun->figure(in_outlook(observed.figure))) : Json()}});
  }
  for (std::size_t input = 0; input < calibration.central.size(); ++input) {
    json["inputs"].push_back({{"key", inputs[input].name},
                              {"verdict", verdict_on_input(calibration, input)},
                              {"stated", calibration.central[input].spell_roughly()},
                              {"before", spread_json(calibration.drawn, input)},
                              {"after", spread_json(calibration.kept, input)}});
  }
  if (const auto& widening = calibration.widening) {
    json["widen"] = {{"key", widening->input ? Json(inputs[*widening->input].name) : Json()},
                     {"upwards", widening->upwards},
                     {"advice", advice_on(calibration)}};
  }
}

}  // namespace

std::string calibration_json(const CalibrationReport& report) {
  Json json = json_header();
  json["explained"] = report.rerun.has_value();
  json["history"] = report.history ? history_json(*report.history) : Json();
  json["observed"] = Json::array();
  json["inputs"] = Json::array();
  json["widen"] = nullptr;
  if (report.calibration) add_calibration(json, *report.calibration, report.rerun);
  return json_page(json);
}

}  // namespace racksim
