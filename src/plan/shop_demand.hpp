// What the faults ask of the repair shop in the long run, by arithmetic. It sizes the warm-up and
// the ranges of a search, and is no result.
#pragma once

#include "plan/fault_model.hpp"

namespace racksim {

// Of a class, in the buildings that some job can use. The others must not change the warm-up.
struct UsableRate {
  double of_one_part = 0;  // The highest, per hour.
  double of_all = 0;
};

UsableRate usable_rate(const ResolvedClass& fault_class, const Layout& layout);

struct ShopDemand {
  double usable_gpus = 0;
  double repairs_per_hour = 0;   // Of the faults themselves, without those that they bring.
  double hours_with_a_crew = 0;  // On average.
  double busy_crews = 0;         // During their shift.
  double domains_struck = 0;     // That have any part under repair, if none waited.
  Table<SparePartId, double> parts_per_hour;
};

ShopDemand demand_on_shop(const Scenario& scenario, const Layout& layout, const FaultModel& model);

}  // namespace racksim
