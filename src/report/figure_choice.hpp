// What the reports of comparisons and of grids both go by, when they choose their figures.
#pragma once

#include <fmt/format.h>

#include "report/text/text_layout.hpp"

namespace racksim {

inline constexpr const char* cost_of_productive_hour = "cost.per_productive_gpu_hour";
inline constexpr const char* cost_of_effective_hour = "cost.per_effective_gpu_hour";

// More demand served or dropped than this outweighs what the other jobs' goodput does.
inline constexpr double telling_share_of_demand = 0.01;

// The fleet's figure, which it has with one job of a kind, or else that of each such job.
template <class Has>
Row of_fleet_or_jobs(const std::string& figure, const Row& jobs, Has has) {
  if (has(figure)) return {figure};
  Row figures;
  for (const std::string& job : jobs) {
    if (const std::string name = fmt::format("jobs.{}.{}", job, figure); has(name))
      figures.push_back(name);
  }
  return figures;
}

}  // namespace racksim
