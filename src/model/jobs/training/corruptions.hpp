// The hidden faults that have corrupted a job's work, and how far back each will send it.
#pragma once

#include <map>

#include "model/fleet/hidden_faults.hpp"
#include "model/jobs/training/progress.hpp"

namespace racksim {

struct CorruptedWork {
  CauseId cause{};
  Duration began{};            // The job's position when it first trained on the part.
  Progress::Checkpoint clean;  // The last one before that.
  bool is_synced = false;      // It is in a syncer's state, so no restart of one learner ends it.
};

class Corruptions {
 public:
  Corruptions(HiddenFaults& hidden, HolderId holder, Progress& progress)
      : hidden_(hidden), holder_(holder), progress_(progress) {}

  // The job trains on these ranks, perhaps for the first time.
  void train_on(const AilingRanks& ranks);
  // For the key of a fault that is found.
  CorruptedWork take(std::uint64_t key);
  // After the job has lost work, which may have been all that a fault had corrupted.
  void follow_loss();

  // For a fault that has corrupted the syncer, and for one whose work the syncer has lost again.
  void take_from_syncer(std::uint64_t key, CauseId cause, const Progress::Checkpoint& clean);
  void forget(std::uint64_t key);

  const std::map<std::uint64_t, CorruptedWork>& by_key() const { return by_key_; }
  // The one that reaches furthest back, or null if the work is sound.
  const CorruptedWork* earliest() const;

 private:
  HiddenFaults& hidden_;
  HolderId holder_;
  Progress& progress_;
  std::map<std::uint64_t, CorruptedWork> by_key_;
};

}  // namespace racksim
