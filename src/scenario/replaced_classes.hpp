// `faults.replaces`: a log of hosts stands for their faults, and says nothing of those of racks.
#pragma once

#include "scenario/yaml/node.hpp"

namespace racksim {

// The list `replaces` of a section `faults`, or null if it has none.
const Node* replaced_components(const Node& faults);

// Removes the classes of the replaced components from `inherited`, and keeps the others at their
// rates. Call it with the preset of `inherited` spelled out, and before `own` is merged over it.
void give_way_to_classes(Node& inherited, Node& own);

}  // namespace racksim
