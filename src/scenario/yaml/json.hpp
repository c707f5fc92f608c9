// A checked document as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "scenario/yaml/node.hpp"

namespace racksim {

using Json = nlohmann::ordered_json;

Json to_json(const Node& checked);

}  // namespace racksim
