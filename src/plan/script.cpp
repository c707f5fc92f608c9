#include "plan/script.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "topology/network_parts.hpp"

namespace racksim {

std::optional<Part> scripted_part(const Scenario& scenario, const Layout& layout, int position,
                                  Problems& problems) {
  const ScriptedFault& given = scenario.faults.script[position];
  const std::string& kind = name_of(given.component);
  const auto complain = [&](const char* key, const std::string& message) {
    scenario.complain(problems, fmt::format("faults.script.{}.{}", position, key), message);
    return std::nullopt;
  };
  std::vector<PartGroup> groups = groups_of(layout, given.component);
  if (given.of) {
    std::vector<std::string> owners;
    for (const PartGroup& group : groups) {
      if (std::count(owners.begin(), owners.end(), group.owner) == 0) owners.push_back(group.owner);
    }
    std::erase_if(groups, [&](const PartGroup& group) { return group.owner != *given.of; });
    if (groups.empty()) {
      return complain("of", fmt::format("nothing named {} has a {}; {}", quote(*given.of), kind,
                                        suggest(*given.of, owners)));
    }
  }
  const int index = given.index.value_or(0);
  int before = 0;
  for (const PartGroup& group : groups) {
    if (index - before < group.parts.count) {
      return part_in(layout, given.component, group, group.parts.first + index - before);
    }
    before += group.parts.count;
  }
  if (before == 0) {
    return complain("index", fmt::format("{} has no {}. Use domain",
                                         given.of ? quote(*given.of) : "this cluster", kind));
  }
  return complain("index", fmt::format("found {}; expected a {} from 0 to {}", index, kind,
                                       with_commas(before - 1)));
}

}  // namespace racksim
