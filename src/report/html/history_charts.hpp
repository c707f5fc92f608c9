// The charts that follow one replication through time.
#pragma once

#include "report/html/parts.hpp"

namespace racksim {

class HistoryCharts {
 public:
  HistoryCharts(Page& page, const Plan& plan, Duration length)
      : page_(page), plan_(plan), time_(length) {}

  const TimeAxis& time() const { return time_; }
  std::string band_caption() const;
  Series level_line(const std::string& label, double value) const;

  void add(const std::string& id, const std::string& title, const std::string& caption, ChartAxis y,
           std::vector<Series> series);
  // The job's number is added to the id, and its name to the title.
  void add_for(const JobPlan& job, const std::string& id, const std::string& title,
               const std::string& caption, ChartAxis y, std::vector<Series> series);

 private:
  Page& page_;
  const Plan& plan_;
  TimeAxis time_;
};

}  // namespace racksim
