// Counts the spare parts and the crews' time again from the text of an event log.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace racksim::testing {

struct ReadPart {
  int on_shelf = 0;
  int on_order = 0;
  int awaited = 0;
  int used = 0;
  int found = 0;
  double hours_awaited = 0;
};

struct ReadShop {
  double hours = 0;
  std::map<std::string, ReadPart> parts;
  double hours_of_crews = 0;  // In which they were held.
  double hours_awaiting_crews = 0;
  int most_crews = 0;
};

// Throws if the log contradicts itself.
ReadShop read_shop(std::string_view text);

}  // namespace racksim::testing
