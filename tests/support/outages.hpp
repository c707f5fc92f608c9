// The faults under repair, as a plain list to count the sound hardware from.
#pragma once

#include <set>
#include <vector>

#include "plan/fault.hpp"

namespace racksim::testing {

class Outages {
 public:
  explicit Outages(const Layout& layout) : layout_(layout) {}

  void note(const Fault& fault);
  void note_repair(const Part& repaired);

  // A flag for each GPU.
  std::vector<char> usable_gpus(Instant now) const;

 private:
  bool all_down(Component component, Span parts) const;
  bool carries(BagLinkId id) const;
  std::set<HubId> reachable_hubs() const;

  const Layout& layout_;
  std::vector<Part> parts_;
};

}  // namespace racksim::testing
