#include "results/serving_warnings.hpp"

#include <fmt/format.h>

namespace racksim {

std::optional<std::string> warning_of_dropped_demand(const Result& result, const JobPlan& job) {
  if (!job.serving || result.plan->sole_job() != nullptr) return {};
  const double served = result.figure(job.figure("serving.served")).mean;
  if (!(served < 0.99)) return {};
  const bool lacks_boxes = job.serving->boxes_for_peak(1) > job.given->serving.value().boxes;
  return fmt::format("{:.0f}% of the demand is dropped. {}", (1 - served) * 100,
                     lacks_boxes ? fmt::format("Raise `{}`.", job.given->key("serving.boxes"))
                                 : "The causes show what stops the boxes.");
}

}  // namespace racksim
