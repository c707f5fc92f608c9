// Puts the built-in data that a document names into it, so that it stands on its own.
#pragma once

#include "scenario/yaml/node.hpp"

namespace racksim {

// `job` or the entries of `jobs`, with their dotted keys.
std::vector<std::pair<std::string, Node*>> jobs_in(Node& document);

// Afterwards `platforms`, `fabrics` and `optics` hold each entry that the document uses, under the
// exact name that it uses.
void expand_catalogues(Node& document, Problems& problems);

// Afterwards `faults` holds the preset's MTBI and classes, under the document's own changes.
void expand_preset(Node& document, Problems& problems);

}  // namespace racksim
