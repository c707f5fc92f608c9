// The figures that each spare part has, beside those of all parts under `shop.`.
#pragma once

#include "results/result.hpp"

namespace racksim {

// Means of a replication.
struct SparePartResult {
  const SparePart* given = nullptr;
  double awaited = 0;  // The repairs that wait for one.
  double found = 0;    // The share of its repairs. Unknown if there was none.
  double used = 0;
};

std::vector<SparePartResult> spare_parts_of(const Result& result);

// What one part weighs beside GPUs: those of the largest piece of hardware that it mends.
double gpus_worth_of(const SparePart& part, const Plan& plan);

}  // namespace racksim
