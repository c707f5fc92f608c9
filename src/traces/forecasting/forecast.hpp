// The outages and the hosts down in the time after a log's end, and how well the same method would
// have predicted the log's own later parts.
#pragma once

#include <string>
#include <vector>

#include "traces/fitting/model_text.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

struct Band {
  double p5 = 0;
  double p50 = 0;
  double p95 = 0;

  bool holds(double value) const { return value >= p5 && value <= p95; }
};

// Of one horizon.
template <class Value>
struct WindowFigures {
  Value outages{};
  Value hosts_down_mean{};
  Value hosts_down_p99{};
  Value hosts_down_max{};
};

struct BackTest {
  Duration origin{};
  WindowFigures<Band> predicted;
  WindowFigures<double> seen;
  int spares = 0;

  bool spares_sufficed() const { return seen.hosts_down_max <= spares; }
  // The interval score of the band on log(outages + 1): its width, plus 20 times its miss.
  double score() const;
};

struct BackTestSummary {
  int windows = 0;
  int outages_held = 0;
  int means_held = 0;
  int spares_held = 0;
  double score = 0;  // The mean.
};

struct ForecastOptions {
  LoggedFleet fleet;
  Duration horizon{};
  double risk = 0.05;
  bool model_starts_today = true;  // With the hosts that are down, which suit no other fleet.
};

struct Forecast {
  ForecastOptions options;
  int futures = 0;
  int hosts_down_now = 0;
  WindowFigures<Band> figures;
  int spares = 0;
  std::vector<Band> hosts_down;  // In the middle of each of many equal parts of the horizon.
  std::vector<BackTest> back_tests;
  std::vector<std::string> warnings;
  std::string file;
};

// Throws InputError if the log is too short, or cannot be of that fleet.
Forecast forecast_log(const OutageLog& log, const ForecastOptions& options);

// Predicts the horizon after `origin` from the log up to there, in which an outage has to begin.
BackTest back_test(const OutageLog& log, Duration origin, const ForecastOptions& options);
BackTestSummary sum_up(const std::vector<BackTest>& tests);

}  // namespace racksim
