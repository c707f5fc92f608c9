// What several HTML reports have in common.
#pragma once

#include "report/html/page.hpp"
#include "run/history.hpp"
#include "study/ranking.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

// With its label and unit.
ChartAxis axis_for(const Statistic& statistic, const std::string& currency);

// The bill, the spare parts and the crews, as far as there are any.
void add_supply(Page& page, const Result& result);

Tile tile_for(const Result& result, const std::string& label, const std::string& figure);

// An axis from 0 to `length` in days, hours or minutes.
class TimeAxis {
 public:
  explicit TimeAxis(Duration length);

  ChartAxis axis(const std::string& since) const;
  const char* unit() const { return unit_; }
  double in_units(double hours) const { return hours / unit_hours_; }
  // Of so many equal intervals.
  std::vector<double> edges(int intervals) const;
  std::vector<double> middles(int intervals) const;
  std::string length_of_each(int intervals) const;

 private:
  Duration length_;
  const char* unit_ = "minutes";
  double unit_hours_ = 1.0 / 60;
};

// Its mean, with a band from its lowest to its highest.
Series series_of(const Profile& profile, std::string label, const TimeAxis& time);

void add_reading(Page& page, const OutageLog& log);

// The columns of a histogram. The values are sorted, and not all the same.
Series histogram_of(const std::vector<double>& values, std::string label);

// In outlook_charts.cpp. Both add nothing without ranges.
void add_outlook(Page& page, const Result& result);
void add_outlooks(Page& page, const Ranking& ranking);

// In run_history.cpp and site_map.cpp.
void add_history(Page& page, const Result& result, const History& history);
void add_site_map(Page& page, const Layout& layout);

}  // namespace racksim
