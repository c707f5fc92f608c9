// The HTML report of a forecast: a fan from the log's end, and the method on the log's own past.
#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/forecast_report.hpp"
#include "report/html/parts.hpp"
#include "report/html/reports.hpp"

namespace racksim {
namespace {

void add_band(Series& series, double position, const Band& band) {
  series.positions.push_back(position);
  series.values.push_back(band.p50);
  series.lows.push_back(band.p5);
  series.highs.push_back(band.p95);
}

void add_back_test(Page& page, const Forecast& forecast) {
  if (forecast.back_tests.empty()) return;
  page.add_heading("The same method on the log's own past");
  page.add_paragraph(verdict_on_past(forecast));
  const auto add = [&](const char* id, const char* title, auto predicted, auto seen) {
    Chart chart{id, Chart::Kind::bars, {.title = title, .min = 0}, {}, {{"predicted"}, {"seen"}}};
    for (const BackTest& test : forecast.back_tests) {
      chart.y.labels.push_back("from day " + readable(to_hours(test.origin) / 24));
      add_band(chart.series[0], 0, test.predicted.*predicted);
      chart.series[1].values.push_back(test.seen.*seen);
    }
    chart.series[0].positions.clear();
    page.add_chart(fmt::format("Predicted and seen: {}", title), "Whiskers go from P5 to P95.",
                   std::move(chart));
  };
  add("past-outages", "outages", &WindowFigures<Band>::outages, &WindowFigures<double>::outages);
  add("past-hosts", "mean hosts down", &WindowFigures<Band>::hosts_down_mean,
      &WindowFigures<double>::hosts_down_mean);
  page.add_table(back_test_rows(forecast), "rrlrlrl");
}

}  // namespace

Chart fan_chart(const OutageLog& log, const Forecast& forecast) {
  const Duration horizon = forecast.options.horizon;
  const Duration past = std::min(log.span, 2 * horizon);
  const TimeAxis time(horizon);
  const auto position = [&](Duration since_end) { return time.in_units(to_hours(since_end)); };

  Profile profile(past, History::intervals);
  for (const DownSpell& spell : down_spells(log, log.span - past, log.span))
    profile.change_to(spell.hosts, time_zero + spell.from - (log.span - past));
  profile.close();
  Series logged = series_of(profile, "the log", time);
  for (int index = 0; double& at : logged.positions)
    at = position(past) * ((index++ + 0.5) / History::intervals - 1);

  Series fan{"the forecast"};
  const auto now = static_cast<double>(forecast.hosts_down_now);
  add_band(fan, 0, {now, now, now});
  for (const Band& band : forecast.hosts_down)
    add_band(fan,
             position(horizon * (2 * std::ssize(fan.values) - 1) /
                      (2 * std::ssize(forecast.hosts_down))),
             band);
  const Series spares{.label = "spares",
                      .values = std::vector<double>(2, forecast.spares),
                      .positions = {0, position(horizon)},
                      .tones = {Tone::neutral},
                      .is_reference = true};
  ChartAxis days = time.axis("the log's end");
  days.min = -position(past);
  return {"fan",
          Chart::Kind::lines,
          days,
          {.title = "hosts down at once", .min = 0},
          {logged, fan, spares}};
}

std::string forecast_html(const OutageLog& log, const Forecast& forecast,
                          const CommandWords& command) {
  const LoggedFleet& fleet = forecast.options.fleet;
  Page page(answer_of(forecast), describe_log(log, fleet), command);
  page.add_warnings(forecast.warnings);
  page.add_table(forecast_rows(forecast), "lrrr");
  page.add_chart("Hosts down at once",
                 "The fan goes from P5 to P95 at each moment. Spares have to cover the worst "
                 "moment of all, and so lie above it.",
                 fan_chart(log, forecast));
  add_back_test(page, forecast);
  add_reading(page, log);
  page.add_assumptions(
      {{{"hosts", readable(fleet.hosts), "--hosts"},
        {"GPUs a host", readable(fleet.gpus_per_host), "--gpus-per-host"},
        {"hosts down at the start", with_commas(forecast.hosts_down_now), "open at the log's end"},
        {"the rate and the repair times", "wander as they did in the log", "assumed"}},
       {}});
  return page.finish();
}

}  // namespace racksim
