// Which fault to charge for a network that is slower than when healthy: the latest one that slowed
// it and is still open.
#pragma once

#include <vector>

#include "base/ids.hpp"

namespace racksim {

class OpenCauses {
 public:
  // After each change of the network. `pace` is what is left of the healthy speed, and `repaired`
  // is the cause of the fault that ended, if one did.
  void follow(double pace, CauseId last_fault, CauseId repaired);

  CauseId latest() const { return open_.empty() ? no_id<CauseId> : open_.back(); }

 private:
  std::vector<CauseId> open_;  // Oldest first.
  double pace_ = 1;
};

}  // namespace racksim
