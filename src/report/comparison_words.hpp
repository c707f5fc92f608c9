// The sentences and tables of compare and sensitivity. A table's first row is its header.
#pragma once

#include <string>
#include <vector>

#include "report/text/text_layout.hpp"
#include "scenario/assumptions.hpp"
#include "study/comparison.hpp"
#include "study/ranking.hpp"
#include "study/sensitivity.hpp"

namespace racksim {

std::string deciding_figure(const Result& base, const Result& other);
std::string answer_of(const Contender& base, const Contender& other);
std::vector<std::string> figures_to_compare(const Result& base, const Result& other);
// The label, the two means, the change, and its interval or why it has none.
Row comparison_row(const Result& base, const Result& other, const std::string& figure);
Rows comparison_rows(const Result& base, const Result& other);
// Where the pairs do not agree on one, the figure that all of them have.
std::string figure_for_all(const std::vector<Contender>& contenders);
std::string answer_of(const Ranking& ranking);
Rows ranking_rows(const Ranking& ranking);
// A sentence on how the runs of a comparison were made.
std::string pairing_of(const Result& any);

// A sentence on those that show no clear effect, or nothing.
std::string unclear_inputs(const Sensitivity& sensitivity);

// The base's, and then what each of the others has otherwise.
Assumptions assumptions_of_all(const std::vector<Contender>& contenders);
// Of all of them, each kind once.
std::vector<std::string> warnings_on(const std::vector<Contender>& contenders);

}  // namespace racksim
