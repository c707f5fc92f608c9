// What a reader who has to decide wants of a design first.
#pragma once

#include <string>
#include <vector>

#include "report/text/text_layout.hpp"
#include "results/result.hpp"

namespace racksim {

struct KeyFigure {
  std::string label;
  std::string value;
  std::string remark;
};

// The cost of a productive GPU-hour, the purchase and the finishing date, as far as there are any.
std::vector<KeyFigure> cost_and_date(const Result& result);
// Those, after its goodput with its range, and before the chance of running out of spares.
std::vector<KeyFigure> key_figures(const Result& result);

// The parts of the bill that are not 0, under a header. Empty without prices.
Rows bill_rows(const Result& result);
// A row for each spare part, under a header. Empty without any.
Rows spare_part_rows(const Result& result);
// A sentence on the crews, or nothing.
std::string crews_of(const Result& result);

}  // namespace racksim
