// What `racksim topology` prints.
#pragma once

#include <string>

#include "topology/network_analysis.hpp"

namespace racksim {

std::string topology_text(const NetworkAnalysis& analysis, const std::string& label);
std::string topology_json(const NetworkAnalysis& analysis);

// A row for each BAG link.
std::string topology_csv(const NetworkAnalysis& analysis);

// For Graphviz, with the weak points in red.
std::string topology_dot(const NetworkAnalysis& analysis, const std::string& label);

// The building or hub at the end of a link that is not its `hub`.
const std::string& near_end(const Layout& layout, const BagLink& link);

// Links are sold in bits a second: "64 Tb/s".
std::string bit_rate(double bytes_per_second);

}  // namespace racksim
