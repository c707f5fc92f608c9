// Charges the time that a job waits longer for its uploads and restores to the fault that took
// storage down, or else to the one that narrowed the way there.
#pragma once

#include "model/fleet/fleet.hpp"
#include "model/jobs/open_causes.hpp"
#include "model/jobs/training/progress.hpp"

namespace racksim {

class StorageDelays {
 public:
  StorageDelays(const Fleet& fleet, Progress& progress, CauseTallies& causes)
      : fleet_(fleet), progress_(progress), causes_(causes) {}

  // After each change of BAG or storage, which leaves checkpoints this share of their speed.
  void follow(double pace, CauseId repaired, Instant now);

  // For the waits for uploads so far.
  void charge_waits();
  // For a stretch of a restore. Returns the part of it that it has charged.
  GpuTime charge_restore(int gpus, Instant from, Instant to);

  // The last fault that held checkpoints up. An upload is still late after its repair.
  CauseId cause() const { return cause_; }
  bool is_cut_off() const { return pace_ == 0; }

 private:
  const Fleet& fleet_;
  Progress& progress_;
  CauseTallies& causes_;
  OpenCauses links_;
  CauseId cause_ = no_id<CauseId>;
  double pace_ = 1;
  Instant since_ = time_zero;  // Delays count from here, so that rounding does not add up.
  GpuTime charged_ = 0;
};

}  // namespace racksim
