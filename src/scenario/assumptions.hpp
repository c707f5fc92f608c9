// Each value of a scenario with where it is from, for a reader who has to judge the result.
#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace racksim {

struct Assumption {
  std::string key;
  std::string value;
  // A default's basis, or else the file and the line, with what the file's `sources` say. A
  // built-in file says that in the comment that ends the line. No other comment is ever read.
  std::string source;
  std::string whose;  // The scenario that has it, where a report is of several.
};

// The comment that opens a built-in file.
struct FileNote {
  std::string file;
  std::string text;
};

struct Assumptions {
  std::vector<Assumption> values;  // Long lists and texts are cut, and say so.
  std::vector<FileNote> notes;
};

Assumptions assumptions_of(const Scenario& scenario);

}  // namespace racksim
