// How long before time 0 each kind of fault begins. Under `warmup: auto` that is as long as its
// backlog of repairs takes to reach its long-run size.
#pragma once

#include "plan/fault_model.hpp"

namespace racksim {

// The look back that leaves out only the share `missed` of what is under way at a random moment.
Duration look_back(const Distribution& length, double missed);

// The same for a class, from a fault's onset to the end of its repair.
Duration look_back(const FaultClass& given, double missed);

// Sets the `warm_up` of the model, of its classes and of its trace.
void plan_warm_up(const Scenario& scenario, const Layout& layout, FaultModel& model);

// For an event of the grid that comes at random.
Duration warm_up_of(const GridEvent& event, const Scenario& scenario);

}  // namespace racksim
