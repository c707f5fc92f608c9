// How a training job recovers. A policy decides, and the job applies that and keeps the books.
#pragma once

#include <memory>

#include "base/time.hpp"
#include "scenario/job.hpp"

namespace racksim {

// What a fault has done to the job.
struct Strike {
  int replicas_reached = 0;  // Of those that were live. They are out until they rejoin.
  int replicas_live = 0;     // The others.
  int replicas = 0;          // All that the job has so far.
  bool found_corruption = false;
  int gpus = 0;  // All that the job has so far.
};

struct Response {
  enum class Halt {
    none,
    stall,   // The live replicas stand still until it is detected and for `stall`, and then go on.
    restart  // The whole job goes back to its last checkpoint, and starts again.
  };

  Halt halt = Halt::none;
  Duration stall{};
  bool loses_step = false;       // In a stall, the step that was under way is done again.
  double chance_of_failing = 0;  // Of a stall, which then ends in a restart.
};

class RecoveryPolicy {
 public:
  virtual ~RecoveryPolicy() = default;

  virtual Response respond_to(const Strike& strike) const = 0;

  // The fewest of so many replicas with which the job runs.
  virtual int least_replicas(int replicas) const = 0;
  // Whether replicas leave and join while the others train. Otherwise the job is one replica.
  virtual bool has_replicas() const = 0;
  // From when a replica that is out has its hardware until it fetches its state.
  virtual Duration rejoin() const = 0;
  // How long all stand still to take a replica or a repaired host in.
  virtual Duration growth_stop() const { return no_time; }
  // Whether a fault during a stall is a new interruption. Otherwise it joins the one under way.
  virtual bool stalls_again() const { return true; }
};

std::unique_ptr<const RecoveryPolicy> recovery_policy_for(const Recovery& given);

}  // namespace racksim
