#include "scenario/key_label.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {

std::string label_of_key(const std::string& dotted_key) {
  const Shape* shape = &scenario_shape();
  std::string head;                // The last label on the way.
  std::vector<std::string> names;  // Of the entries on the way.
  std::vector<std::string> rest;   // The keys after it.
  for (std::string part : split(dotted_key, '.')) {
    const Key* const key = shape->find_key(part);
    shape = shape->shape_of(part);
    if (shape == nullptr) return dotted_key;
    if (key == nullptr) {
      names.push_back(part);
    } else if (key->label.empty()) {
      std::ranges::replace(part, '_', ' ');
      rest.push_back(part);
    } else {
      head = key->label;
      rest.clear();
    }
  }
  if (head.empty()) {
    // The top-level section says least, where anything follows it.
    if (rest.size() > 2) rest.erase(rest.begin());
    head = rest.front();
    head.front() = static_cast<char>(std::toupper(head.front()));
    rest.erase(rest.begin());
  }
  return head + (names.empty() ? "" : " (" + join(names, ", ") + ")") +
         (rest.empty() ? "" : ": " + join(rest, " "));
}

}  // namespace racksim
