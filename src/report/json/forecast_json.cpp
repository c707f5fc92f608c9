#include <nlohmann/json.hpp>

#include "report/forecast_report.hpp"
#include "report/json/json_parts.hpp"

namespace racksim {
namespace {

Json value_json(double value) {
  return plain_json(value, false);
}

Json value_json(const Band& band) {
  return {
      {"p5", value_json(band.p5)}, {"p50", value_json(band.p50)}, {"p95", value_json(band.p95)}};
}

template <class Value>
Json window_json(const WindowFigures<Value>& figures) {
  return {{"outages", value_json(figures.outages)},
          {"hosts_down_mean", value_json(figures.hosts_down_mean)},
          {"hosts_down_p99", value_json(figures.hosts_down_p99)},
          {"hosts_down_max", value_json(figures.hosts_down_max)}};
}

Json back_test_json(const std::vector<BackTest>& tests) {
  if (tests.empty()) return nullptr;
  const BackTestSummary past = sum_up(tests);
  Json json{{"outages_held", past.outages_held},
            {"hosts_down_mean_held", past.means_held},
            {"spares_held", past.spares_held},
            {"score", past.score}};
  for (const BackTest& test : tests) {
    json["windows"].push_back({{"start_hours", to_hours(test.origin)},
                               {"forecast", window_json(test.predicted)},
                               {"spares", test.spares},
                               {"seen", window_json(test.seen)}});
  }
  return json;
}

}  // namespace

std::string forecast_json(const OutageLog& log, const Forecast& forecast) {
  const ForecastOptions& options = forecast.options;
  Json json = json_header();
  json["log"] = {{"form", log.reading.form},
                 {"outages", log.outages.size()},
                 {"hosts", options.fleet.hosts},
                 {"gpus_per_host", options.fleet.gpus_per_host},
                 {"span_hours", to_hours(log.span)}};
  json["log"].update(reading_json(log));
  json["horizon_hours"] = to_hours(options.horizon);
  json["risk"] = options.risk;
  json["today"] = {{"hosts_down", forecast.hosts_down_now}};
  json["forecast"] = window_json(forecast.figures);
  json["forecast"]["spares"] = forecast.spares;
  json["spares"] = forecast.spares;
  json["back_test"] = back_test_json(forecast.back_tests);
  json["notes"] = Json::array();
  for (const RowNote& note : log.reading.notes) json["notes"].push_back(note.text);
  json["warnings"] = forecast.warnings;
  return json_page(json);
}

}  // namespace racksim
