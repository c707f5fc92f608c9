// Laying one document over another, for `extends`, presets and `--set`.
#pragma once

#include <functional>

#include "scenario/schema/shape.hpp"

namespace racksim {

// Maps merge, null removes, and the rest replaces. `shape` may be null for an unknown key.
void merge(Node& base, const Node& layer, const Shape* shape, const Reading& reading);

// Merges the entries of two maps, even where the layer would replace the base whole.
void merge_entries(Node& base, const Node& layer, const Shape& shape, const Reading& reading);

// Calls `change` on a whole scenario. What was expected of a job that it removes goes with the job,
// and the range of a key goes with its value.
void change_document(Node& document, const std::function<void()>& change);

}  // namespace racksim
