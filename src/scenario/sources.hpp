// The key `sources`, in which a file says where its values are from.
#pragma once

#include "scenario/yaml/node.hpp"

namespace racksim {

// Takes the key out of one file's document, and puts each text on the values that it speaks of. A
// source thus goes where its value goes, and is gone once a later layer replaces that.
void attach_sources(Node& layer, Problems& problems);

}  // namespace racksim
