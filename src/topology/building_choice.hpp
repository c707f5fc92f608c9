// Which of the given buildings a job starts in, and how many domains it takes in each.
#pragma once

#include <vector>

#include "base/ids.hpp"
#include "base/time.hpp"
#include "topology/dealing.hpp"

namespace racksim {

// The domains of one pool in one building that jobs can be dealt.
struct Room {
  PoolId pool{};
  BuildingId building{};
  int domains = 0;
  int taken = 0;
  int slice = 0;
  Instant opens;
  double delay_seconds = 0;  // From the first hub.

  // These depend on the job whose turn it is.
  int learners = 0;
  bool suits = true;
  double speed = 1;
};

void take_from(std::vector<Room>& rooms, const Deal& deal);

// The rooms are in the order of their pools, and each pool keeps `spares` of its domains free. The
// deals are by room. If the job does not fit, they hold the largest one that does.

// For a job of a given size. It starts as early as it can, on platforms as fast as that allows, in
// the fewest buildings that hold it, and among those in the nearest.
Deal deal_to_fewest(const Demand& demand, const std::vector<Room>& rooms, const Amount& spares);
// The same, but among as few buildings it may prefer those with the fewest learners of its job.
Deal deal_to_learner(const Demand& demand, const std::vector<Room>& rooms, const Amount& spares);

// For a job of a given size that is spread evenly over all rooms that suit it.
Deal deal_to_all(const Demand& demand, const std::vector<Room>& rooms, const Amount& spares);

// The most GPUs that each of so many learners can have, one after the other, up to those that
// `demand` asks for. It is 0 if not even one replica or domain of each fits.
int largest_learner(int count, Demand demand, const std::vector<Room>& rooms, const Amount& spares);

// For a job that takes all that is left. Each pool has its spares at every date.
Deal deal_all_that_is_left(const Demand& demand, const std::vector<Room>& rooms,
                           const Amount& spares);

}  // namespace racksim
