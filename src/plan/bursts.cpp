#include "plan/bursts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

// For sizes that end at `most`, whose mean is the sum of its powers below that.
double chance_of_another(double mean, int most) {
  double low = (mean - 1) / mean;
  if (std::pow(low, most) < 1e-9) return low;
  double high = 1;
  for (int round = 0; round < 40; ++round) {
    const double middle = (low + high) / 2;
    ((1 - std::pow(middle, most)) / (1 - middle) < mean ? low : high) = middle;
  }
  return low;
}

}  // namespace

Span parts_in_scope(const Layout& layout, Component component, DomainId domain, BurstScope scope) {
  IdRange<DomainId> domains{number(domain), number(domain) + 1};
  if (scope == BurstScope::pod)
    domains =
        reach_of(layout, part_numbered(layout, Component::pod, layout.domains[domain].pod)).domains;
  if (scope == BurstScope::building)
    domains = layout.buildings[layout.domains[domain].building].domains;
  if (scope == BurstScope::site) domains = layout.domains.ids();
  return parts_in(layout, component, domains);
}

int burst_size(double uniform, double mean, int most) {
  if (mean >= most) return most;
  if (mean <= 1) return 1;
  const double others = std::log(uniform) / std::log(chance_of_another(mean, most));
  return 1 + static_cast<int>(std::min<double>(others, most - 1));
}

int BurstPicker::next(double uniform, double if_taken) {
  int index = scope_.first + pick(uniform, scope_.count - 1);
  if (index >= first_) ++index;
  if (std::binary_search(taken_.begin(), taken_.end(), index)) {
    index = scope_.first + pick(if_taken, scope_.count - static_cast<int>(taken_.size()));
    for (auto taken = taken_.begin(); taken != taken_.end() && *taken <= index; ++taken) ++index;
  }
  taken_.insert(std::lower_bound(taken_.begin(), taken_.end(), index), index);
  return index;
}

// A last pod or building may be smaller than the rest, so a platform goes by its largest.
void check_burst_sizes(const Scenario& scenario, const Layout& layout) {
  for (const FaultClass& given : scenario.faults.classes) {
    if (!given.burst) continue;
    Table<PlatformId, int> largest(layout.platforms.size());
    for (const Building& building : layout.buildings) {
      const Span parts = parts_in_scope(layout, given.component, DomainId{building.domains.first},
                                        given.burst->scope);
      largest[building.platform] = std::max(largest[building.platform], parts.count);
    }
    for (const PlatformId id : largest.ids()) {
      if (largest[id] == 0 || given.burst->size <= largest[id]) continue;
      scenario.refuse_key("faults.classes." + given.name + ".burst.size",
                          fmt::format("its scope holds only {} of these parts on {}. Use a size of "
                                      "at most that, or a wider `scope`",
                                      with_commas(largest[id]), quote(layout.platforms[id].name)));
    }
  }
}

}  // namespace racksim
