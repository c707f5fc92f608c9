// The figures that the page shows, and that a curve can be of.
#pragma once

#include <string>
#include <vector>

#include "report/outlook_words.hpp"

namespace racksim {

// The first is the one that the scenario is judged by.
inline std::vector<std::string> shown_figures(const Result& result) {
  return {figure_of_outlook(result), "mtbi_gpu_hours", "cost.per_productive_gpu_hour",
          "hardware_short_chance",   "fleet_goodput",  "effective_gpus"};
}

}  // namespace racksim
