// A transfer over BAG played through beside nothing but the exchanges, outside the model's time.
#pragma once

#include <vector>

#include "model/network/lanes.hpp"

namespace racksim {

struct Flow {
  LaneId lane{};
  double bytes = 0;
};

struct TransferForecast {
  Duration arrival{};  // Of the last byte of the flows that ended.
  std::vector<Flow> unsent;
  Bandwidths peak_load;
  double exchange_seconds = 0;  // The mean time of its owner's exchange across buildings.
  bool is_slowed = false;       // Whether an exchange slows it.
};

TransferForecast forecast_transfer(Lanes& lanes, HolderId owner, std::vector<Flow> flows,
                                   Duration at_most = forever);

}  // namespace racksim
