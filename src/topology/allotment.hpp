// Gives each job its part of the hardware.
#pragma once

#include "topology/layout.hpp"
#include "topology/requests.hpp"

namespace racksim {

// Deals the given buildings to the owners, unless buildings were built for their deals, and the
// spares to those that borrow. Throws InputError if a job does not fit.
void add_holdings(const Scenario& scenario, Layout& layout, std::vector<Request> requests);

}  // namespace racksim
