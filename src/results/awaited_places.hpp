// Places of a job that stand empty until their building comes. They are in its ledger, but neither
// in the fleet nor on the bill.
#pragma once

#include "model/books/tally.hpp"
#include "plan/plan.hpp"

namespace racksim {

struct AwaitedPlaces {
  double gpu_hours = 0;
  double ledger_hours = 0;  // The same as the ledger weighs them.
  double share_empty = 0;   // Of the time before their buildings come, as spares may stand in.
};

AwaitedPlaces places_awaiting_buildings(const Plan& plan, HolderId holder, const JobTally& job);

}  // namespace racksim
