#include "report/html/history_charts.hpp"

#include <fmt/format.h>

namespace racksim {

std::string HistoryCharts::band_caption() const {
  return fmt::format("The mean of each {}, in a band from its lowest to its highest.",
                     time_.length_of_each(History::intervals));
}

Series HistoryCharts::level_line(const std::string& label, double value) const {
  return {.label = label,
          .values = {value, value},
          .positions = time_.edges(1),
          .tones = {Tone::neutral},
          .is_reference = true};
}

void HistoryCharts::add(const std::string& id, const std::string& title, const std::string& caption,
                        ChartAxis y, std::vector<Series> series) {
  page_.add_chart(
      title, caption,
      {id, Chart::Kind::lines, time_.axis("the start"), std::move(y), std::move(series)});
}

void HistoryCharts::add_for(const JobPlan& job, const std::string& id, const std::string& title,
                            const std::string& caption, ChartAxis y, std::vector<Series> series) {
  const std::string& name = job.given->name;
  add(fmt::format("{}-{}", id, number(plan_.layout.holdings[job.holder].job)),
      name.empty() ? title : title + ": " + name, caption, std::move(y), std::move(series));
}

}  // namespace racksim
