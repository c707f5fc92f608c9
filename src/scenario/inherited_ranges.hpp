// A range holds for the value that it was given with. It goes when a later layer or setting gives
// its key another, and a preset brings its own.
#pragma once

#include <map>
#include <string>

#include "scenario/scenario.hpp"

namespace racksim {

class InheritedRanges {
 public:
  // Of a document that is about to change.
  explicit InheritedRanges(Node& document);

  void follow_change(Node& document) const;

 private:
  // The node at a key, or the last one on the way there.
  struct Place {
    Node node;
    int depth = 0;
    bool is_reached = false;
  };

  static Place place_of(const Node& document, const std::string& key);
  bool has_changed(const Node& document, const std::string& key) const;

  std::map<std::string, Place>
      places_;  // Of the keys with a range, and of those that name presets.
};

// Built-in ranges are for values that a scenario need not keep, such as those of a fault class.
void drop_ranges_without_a_value(Scenario& scenario);

}  // namespace racksim
