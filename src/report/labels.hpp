// Figures, designs and money in words, for readers who have never seen a key.
#pragma once

#include <string>

#include "scenario/key_label.hpp"
#include "scenario/statistic.hpp"
#include "study/sweep/grid.hpp"

namespace racksim {

// "Goodput at P5", or "Goodput for big with the uncertain inputs".
std::string label_of(const Statistic& statistic);
inline std::string label_of_figure(const std::string& figure) {
  return label_of({figure, {}});
}
// Empty where the values or the label already tell it.
std::string unit_of(const std::string& figure, const std::string& currency);
// The label with that unit.
std::string heading_of(const Statistic& statistic, const std::string& currency);

// With a small first letter, unless that begins an abbreviation.
std::string in_sentence(std::string label);

// "spare racks 3 and restart time 5min".
std::string describe_design(const Grid& grid, int point);

// "3.18 USD" or "412,000,000 USD".
std::string money(double sum, const std::string& currency);
// As show_figure(), but money has its currency.
std::string show_with_currency(double value, const std::string& figure,
                               const std::string& currency);

}  // namespace racksim
