// Picks the draws that are worth running, by a regression on those that have been run.
#pragma once

#include "study/calibration/figure_cloud.hpp"

namespace racksim {

// `inputs` have the normal scores of the draws in question, and the runs in `cloud` are of the
// first of them. It returns the places of at least `fewest` of the others, in their order. It
// passes over only draws that could hardly give the observations, so the rest are still a fair
// sample of those that could.
Places promising_draws(const std::vector<Column>& inputs, const FigureCloud& cloud,
                       std::size_t fewest);

}  // namespace racksim
