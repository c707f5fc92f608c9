// The inverse of merging.
#pragma once

#include "scenario/yaml/node.hpp"

namespace racksim {

// A short layer that makes `wanted` of `base`. Both are unchecked, and settings made the one of the
// other.
Node layer_between(const Node& base, const Node& wanted);

}  // namespace racksim
