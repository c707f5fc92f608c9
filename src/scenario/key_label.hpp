// Keys in words, for readers of a report who have never seen one.
#pragma once

#include <string>

namespace racksim {

// "Spare racks" for cluster.spares.domains, and "Repair time (gpu): mean" for
// faults.classes.gpu.repair.mean. A key that is not known stays as it is.
std::string label_of_key(const std::string& dotted_key);

}  // namespace racksim
