// A training job's times and counts as they hold on its hardware.
#pragma once

#include <optional>
#include <vector>

#include "base/time.hpp"
#include "plan/exchange.hpp"
#include "plan/fault_model.hpp"

namespace racksim {

struct UploadTimes {
  Duration full{};
  Duration delta{};
};

// From the day on which slower hardware opens, and sets the pace of a batch that is split evenly.
struct Era {
  Instant begins;
  double speed = 1;  // Of steps, against that at time 0.
  std::optional<Exchange> exchange;
};

// The steps from one checkpoint to the next and from one copy in memory to the next, by their
// length at time 0.
struct Intervals {
  Duration checkpoint{};
  Duration memory{};
};

struct TrainingRules {
  int gpus = 0;
  double speed = 1;  // Of its GPUs at time 0, less what the exchange costs on a healthy network.
  std::optional<Exchange> exchange;
  std::vector<Era> later_eras;  // In order.

  // Their GPUs, or under a batch balanced by speed their share of it, out of `gpus`.
  Table<ReplicaId, int> replica_weights;
  Table<PlaceId, int> place_weights;

  Duration step{};
  std::optional<GpuTime> work;

  // Both intervals are whole steps.
  Duration interval{};
  Duration stall{};
  Duration memory_interval = forever;
  Duration memory_stall{};
  int full_every = 1;
  bool keeps_previous = false;  // The checkpoint before the last may be needed.
  bool tells_of_waits = false;  // For an upload, which stop the exchange and the use of rollouts.
  CauseId hunger_cause = no_id<CauseId>;  // Of its waits for rollouts, if it needs any.
  std::optional<Duration> persist;        // The time of an upload, unless it has a size.
  double checkpoint_bytes = 0;            // 0 where `persist` is given.
  double restore_bytes = 0;               // Of a full checkpoint.
  // It is a learner. Its checkpoints are its syncs, and it restores from the syncer.
  bool syncs = false;

  Amount least_replicas{1, {}};
  bool goes_on_without_a_replica = false;
  double replica_state = 0;  // Bytes.

  // These are causes only where their mechanism is on.
  CauseId degraded_cause = no_id<CauseId>;
  CauseId quorum_cause = no_id<CauseId>;
  CauseId sync_cause = no_id<CauseId>;

  Duration in_whole_steps(Duration length) const;
  // In an era of this speed, so that they stay as long by the clock.
  Intervals intervals_at(double era_speed) const;

  // On average over a checkpoint cycle without its wait for an upload, and the pace that gives so
  // many.
  double steps_per_second(double pace, double era_speed) const;
  double pace_for(double steps_per_second, double era_speed) const;
};

// Under `interval: auto` the interval is a first guess.
TrainingRules resolve_training(const JobSetting& setting, FaultModel& faults);

// The factor on the speed of working GPUs from the power of the idle ones in their domain.
double power_boost(const Spares& spares, const Platform& platform);

// Of a holder's GPUs, each at its own.
double mean_speed(const JobSetting& setting);

}  // namespace racksim
