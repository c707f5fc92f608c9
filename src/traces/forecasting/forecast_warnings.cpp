#include "traces/forecasting/forecast_warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "traces/fitting/fit.hpp"

namespace racksim {
namespace {

void warn_of_grown_burst(const Futures& futures, double risk, std::vector<std::string>& warnings) {
  if (futures.bursts().logged().empty()) return;
  const BurstOfOutages& record = futures.bursts().logged().front();
  const std::ptrdiff_t planned =
      std::ssize(futures.bursts().grown_record(futures.share_of_records_at(risk)));
  if (planned == std::ssize(record)) return;
  warnings.push_back(
      fmt::format("The log's largest burst had {}, on day {:.0f}. The log is too short to rule out "
                  "a larger one, so the forecast lets it grow: to about {} at the spares' risk. "
                  "That growth is partly assumed.",
                  counted(std::ssize(record), "outage"), to_hours(record.front().start) / 24,
                  with_commas(planned)));
}

}  // namespace

std::vector<std::string> warnings_on_forecast(const OutageLog& log, const Futures& futures,
                                              const Forecast& forecast) {
  std::vector<std::string> warnings;
  const BackTestSummary past = sum_up(forecast.back_tests);
  if (past.windows == 0)
    warnings.emplace_back(
        "The log is too short to test the forecast on its own past. That takes two and a half "
        "horizons.");
  // A true forecast misses so often in about one log of a hundred.
  const auto misses_too_often = [&](int held, double chance) {
    const double expected = chance * past.windows;
    return past.windows - held > expected + 2.5 * std::sqrt(expected * (1 - chance)) + 0.5;
  };
  if (misses_too_often(std::min(past.outages_held, past.means_held), 0.1) ||
      misses_too_often(past.spares_held, forecast.options.risk))
    warnings.emplace_back(
        "The forecast missed this log's own past more often than chance explains. Plan with more "
        "room.");
  warn_of_grown_burst(futures, forecast.options.risk, warnings);
  warn_of_silence(log, warnings);
  if (log.given_repair)
    warnings.emplace_back(
        "The log has no ends, so the hosts down rest on the time given with --repair.");
  if (forecast.futures * forecast.options.risk < 5) {
    warnings.push_back(fmt::format("{} tell the spares for so small a risk only roughly.",
                                   counted(forecast.futures, "future")));
  }
  return warnings;
}

}  // namespace racksim
