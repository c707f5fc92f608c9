// The sections in which the figures are declared. figure_sections() lists them.
#pragma once

#include "results/figures.hpp"
#include "results/measure.hpp"

namespace racksim {

FigureSection run_figures();
FigureSection bucket_figures();
FigureSection finish_figures();
FigureSection cost_figures();
FigureSection shop_figures();
FigureSection power_figures();
FigureSection energy_figures();
FigureSection rl_figures();
FigureSection serving_figures();
FigureSection cluster_figures();

inline Figure of_fleet_alone(Figure figure) {
  figure.is_of_job = false;
  return figure;
}

}  // namespace racksim
