#include <fmt/format.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/forecast_report.hpp"

namespace racksim {

std::string answer_of(const Forecast& forecast) {
  const Band& outages = forecast.figures.outages;
  return fmt::format(
      "In the next {}, expect {} to {} outages. {} but for a risk of {:.3g}%.",
      round_quantity(to_seconds(forecast.options.horizon), Dimension::time), fixed(outages.p5, 0),
      fixed(outages.p95, 0),
      counted(forecast.spares, "spare host") + (forecast.spares == 1 ? " suffices" : " suffice"),
      100 * forecast.options.risk);
}

Rows forecast_rows(const Forecast& forecast) {
  Rows rows{{"", "P5", "P50", "P95"}};
  const auto add = [&](const char* label, const Band& band, bool is_a_count) {
    auto& row = rows.emplace_back(1, label);
    for (const double value : {band.p5, band.p50, band.p95})
      row.push_back(is_a_count ? fixed(value, 0) : readable(value));
  };
  add("Outages", forecast.figures.outages, true);
  add("Hosts down on average", forecast.figures.hosts_down_mean, false);
  add("Hosts down at P99", forecast.figures.hosts_down_p99, true);
  add("Most hosts down at once", forecast.figures.hosts_down_max, true);
  return rows;
}

std::string verdict_on_past(const Forecast& forecast) {
  const BackTestSummary past = sum_up(forecast.back_tests);
  if (past.windows == 0) return "";
  return fmt::format(
      "In the log's last {}, each predicted from all before it, the bands held the outages in {} "
      "and the mean of hosts down in {}. They aim at nine in ten. The spares sufficed in {}. A "
      "star marks a miss.",
      counted(past.windows, "window"), past.outages_held, past.means_held, past.spares_held);
}

Rows back_test_rows(const Forecast& forecast) {
  Rows rows{{"day", "outages", "P5 to P95", "mean down", "P5 to P95", "most down", "spares"}};
  const auto marked = [](const std::string& prediction, bool held) {
    return held ? prediction : prediction + " *";
  };
  for (const BackTest& test : forecast.back_tests) {
    const auto& [origin, predicted, seen, spares] = test;
    const Band& outages = predicted.outages;
    const Band& down = predicted.hosts_down_mean;
    rows.push_back(
        {readable(to_hours(origin) / 24), fixed(seen.outages, 0),
         marked(fixed(outages.p5, 0) + " to " + fixed(outages.p95, 0), outages.holds(seen.outages)),
         readable(seen.hosts_down_mean),
         marked(readable(down.p5) + " to " + readable(down.p95), down.holds(seen.hosts_down_mean)),
         fixed(seen.hosts_down_max, 0), marked(with_commas(spares), test.spares_sufficed())});
  }
  return rows;
}

std::string forecast_text(const OutageLog& log, const Forecast& forecast) {
  std::string text = wrap(answer_of(forecast), "") +
                     wrap(describe_log(log, forecast.options.fleet), "") + reading_text(log) +
                     fmt::format("\nPredicted from the log's end, with {} down\n",
                                 counted(forecast.hosts_down_now, "host")) +
                     columns(forecast_rows(forecast), "lrrr");
  if (!forecast.back_tests.empty())
    text +=
        "\n" + wrap(verdict_on_past(forecast), "") + columns(back_test_rows(forecast), "rrlrlrl");
  for (const std::string& warning : forecast.warnings)
    text += "\n" + wrap("Warning: " + warning, "");
  return text;
}

}  // namespace racksim
