// What a purchase of GPUs leaves to train on, once the spares are set aside.
#pragma once

#include <functional>
#include <memory>

#include "topology/layout.hpp"

namespace racksim {

// The largest job whose fleet has at most `bought` GPUs. `with_gpus` gives the scenario with a job
// of that size. Throws InputError if not even the smallest fits.
Layout largest_within(int bought, const Scenario& scenario,
                      const std::function<std::shared_ptr<const Scenario>(int gpus)>& with_gpus);

}  // namespace racksim
