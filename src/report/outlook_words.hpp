// The sentences and tables that tell of an outlook. A table's first row is its header.
#pragma once

#include <string>

#include "report/text/text_layout.hpp"
#include "results/drivers.hpp"
#include "study/ranking.hpp"

namespace racksim {

// The figure, as stated, whose outlook a run's report leads with.
std::string figure_of_outlook(const Result& result);

// Whoever reads a terminal also types keys.
enum class Naming { keys, labels };

// How far the assumptions can move the answer, and what to measure first. Empty without ranges.
std::string outlook_of(const Result& result, Naming naming);
// When the work is done, and how likely that is in time, at the stated values and in the outlook.
std::string finish_of(const Result& result);

std::string describe(const Driver& driver, Naming naming);
// With three digits, for reading.
std::string show_drawn(const RangeValue& value);
// The P5, the P50 and the P95 of one input among some draws.
std::array<RangeValue, 3> spread_among(const std::vector<InputDraw>& draws, std::size_t input);

// Empty without ranges.
Rows outlook_rows(const Ranking& ranking);

}  // namespace racksim
