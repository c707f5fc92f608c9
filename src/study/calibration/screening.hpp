// Picks the draws that are worth running, by a regression on those that have been run.
#pragma once

#include "study/calibration/figure_cloud.hpp"

namespace racksim {

// `inputs` have the normal scores of all draws, and `first_runs` are of the first of them. It
// returns `count` of the others. It passes over only draws that could hardly give the observations,
// so the rest are still a fair sample of those that could.
Places promising_draws(const std::vector<Column>& inputs, const FigureCloud& first_runs,
                       std::size_t count);

}  // namespace racksim
