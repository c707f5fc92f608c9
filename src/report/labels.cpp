#include "report/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/text.hpp"
#include "report/text/text_layout.hpp"
#include "results/figures.hpp"

namespace racksim {

std::string label_of(const Statistic& statistic) {
  std::string label = figure_named(statistic.figure).label;
  if (label.empty()) return statistic.name();
  if (const std::string job = split_figure(statistic.figure).job; !job.empty())
    label += " for " + job;
  if (statistic.percentile)
    label += fmt::format(" at P{}", kept_percentiles.at(*statistic.percentile));
  return is_of_outlook(statistic.figure) ? label + " with the uncertain inputs" : label;
}

std::string unit_of(const std::string& figure, const std::string& currency) {
  const Figure& named = figure_named(figure);
  if (named.is_money()) return currency;
  const bool is_told =
      named.is_share() || named.unit == "count" || named.unit == "domains" ||
      std::ranges::count(split(lower_case(named.label), ' '), lower_case(named.unit)) > 0;
  return is_told ? "" : std::string(named.unit);
}

std::string heading_of(const Statistic& statistic, const std::string& currency) {
  const std::string unit = unit_of(statistic.figure, currency);
  return unit.empty() ? label_of(statistic) : fmt::format("{} ({})", label_of(statistic), unit);
}

std::string in_sentence(std::string label) {
  if (label.size() > 1 && std::isupper(static_cast<unsigned char>(label[1])) == 0)
    label.replace(0, 1, lower_case(label.substr(0, 1)));
  return label;
}

std::string describe_design(const Grid& grid, int point) {
  std::vector<std::string> parts;
  for (const std::string& value : grid.values(point))
    parts.push_back(in_sentence(label_of_key(grid.axes()[parts.size()].key)) + " = " + value);
  return all_of(parts);
}

std::string money(double sum, const std::string& currency) {
  const std::string number =
      std::abs(sum) < 0.1 ? readable(sum) : fixed(sum, std::abs(sum) < 1000 ? 2 : 0);
  return currency.empty() || std::isnan(sum) ? number : number + " " + currency;
}

std::string show_with_currency(double value, const std::string& figure,
                               const std::string& currency) {
  return figure_named(figure).is_money() ? money(value, currency) : show_figure(value, figure);
}

}  // namespace racksim
