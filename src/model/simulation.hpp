// One replication, from the start of its warm-up to its end.
#pragma once

#include "base/random.hpp"
#include "model/books/observation.hpp"
#include "model/books/tally.hpp"
#include "model/network/engine.hpp"
#include "plan/plan.hpp"

namespace racksim {

// The engine's clock has to be at 0. A listener gets a `sample` of each job at that interval.
Tally simulate_once(const Plan& plan, const Random& random, Engine& engine, Observer observer = {},
                    Duration sample_every = forever, const Intervention& intervention = {});

}  // namespace racksim
