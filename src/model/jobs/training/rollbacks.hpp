// What a training job loses, and what it comes back from: its copy in memory or a checkpoint.
#pragma once

#include <optional>
#include <span>

#include "model/jobs/training/corruptions.hpp"
#include "model/jobs/training/memory_copies.hpp"
#include "model/jobs/training/replicas.hpp"

namespace racksim {

class Rollbacks {
 public:
  // It books the lost work in `tally`.
  Rollbacks(const Surroundings& around, Progress& progress, Corruptions& corruptions,
            JobTally& tally);

  bool restores_from_memory() const { return restores_from_memory_; }
  const Table<CauseId, GpuTime>& lost_output() const { return lost_output_; }

  void lose_step(CauseId cause, Instant now);
  // To the copy in memory if that survives the loss of these ranks, and else to storage.
  void roll_back(std::span<const Span> wiped, CauseId cause, Instant now);
  // Until the restore is over, a further fault can take the last holder of some part of the copy.
  // Returns whether it has.
  bool loses_copy_in_memory(std::span<const Span> wiped, CauseId cause, Instant now);
  void go_back_to(Progress::Checkpoint good, CauseId cause, Instant now);
  // If the checkpoint that was just read is bad, it goes back to the one before.
  bool finds_checkpoint_bad(CauseId cause, Instant now);

  // These keep track of who holds the copy in memory.
  void drop(ReplicaId replica);
  void take_in(ReplicaId replica);
  void follow_openings(Instant now);
  void finish_restore(const Replicas& replicas);

 private:
  template <class Setback>
  void lose(CauseId cause, Setback setback);
  void lose_since_last_save(CauseId cause);

  double share_of_bad_checkpoints_;
  JobId job_;
  Random random_;
  Progress& progress_;
  Corruptions& corruptions_;
  JobTally& tally_;
  CauseTallies& causes_;
  Observer observer_;
  std::optional<MemoryCopies> memory_;
  bool restores_from_memory_ = false;
  std::uint64_t bad_checkpoints_ = 0;
  Table<CauseId, GpuTime> lost_output_;
};

}  // namespace racksim
