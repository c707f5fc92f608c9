// What a formula makes of a scenario, as a check on the simulation and a measure of what the
// spares cost. It takes faults to be Poisson, and spares never to run out.
#pragma once

#include <optional>

#include "results/result.hpp"

namespace racksim {

struct ClosedForm {
  double goodput = 0;
  double mtbi_gpu_hours = 0;
  bool exact = true;  // In the long run, for job restarts. That for replicas is of first order.
};

// Nothing if the scenario has a mechanism that the formulas leave out.
std::optional<ClosedForm> closed_form(const Result& result);

}  // namespace racksim
