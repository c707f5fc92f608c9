// A job that a scenario asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "scenario/cluster.hpp"
#include "scenario/recovery.hpp"
#include "scenario/workloads.hpp"

namespace racksim {

// How far from a host the second copy of its state is kept.
enum class MemoryPeer { none, host, domain, pod };

struct MemoryTier {
  Duration interval{};
  Duration stall{};
  Duration restore{};
  MemoryPeer peer = MemoryPeer::domain;
};

struct Deltas {
  double share = 0;  // A delta's size as a share of a full checkpoint's.
  int full_every = 1;
};

struct Checkpoints {
  std::optional<Duration> interval;  // Absent: auto.
  Duration stall{};
  std::optional<Duration> persist;  // Without a model, either `persist` or `size` is set.
  std::optional<double> size;       // Bytes.
  std::optional<MemoryTier> memory;
  std::optional<Deltas> delta;
  double bad = 0;
};

// The share of its peak that a GPU of speed 1 is assumed to reach, unless `mfu` is given.
inline constexpr double mfu_at_speed_one = 0.4;

struct NeuralModel {
  double parameters = 0;
  std::optional<double> active_parameters;
  double tokens_per_step = 0;
  Precision precision = Precision::bf16;
  std::optional<double> mfu;
  std::optional<int> gpus;
  double gradient_bytes = 0;   // For each parameter.
  double optimizer_bytes = 0;  // For each parameter.
  double overlap = 0;
  int buckets = 1;
  int sync_every = 1;

  double weight_bytes() const { return 2.0 / (1 << static_cast<int>(precision)); }
  double state_bytes() const {
    return parameters * (weight_bytes() + gradient_bytes + optimizer_bytes);
  }

  // What a GPU computes in a second where the job's speed is 1.
  double flops_at_speed_one() const {
    return peak_at_speed_one(precision) * mfu.value_or(mfu_at_speed_one);
  }
};

struct SliceSpeed {
  std::string name;  // The slice's GPUs, in digits.
  double factor = 1;
};

enum class Balance { even, speed };

// One of the two is given.
struct WorkDone {
  Duration time{};
  double share = 0;
};

struct Borrowing {
  Duration notice{};
};

// All holders of hardware have to fit into a set of 64 bits. A job with rollout workers has two.
inline constexpr int most_holders = 64;
inline constexpr int most_jobs = most_holders / 2;

struct Job {
  std::string name;  // Empty under `job`.
  int priority = 0;
  std::optional<Borrowing> borrows;
  std::optional<std::string> platform;
  std::vector<std::string> buildings;  // Empty: as few as hold it.
  std::optional<int> gpus;             // Absent: fill, or serving.
  std::optional<Duration> work;
  std::optional<double> tokens;
  std::optional<WorkDone> work_done;
  std::optional<Moment> deadline;
  Duration step{};  // A job with a model does not use this.
  std::optional<NeuralModel> model;
  Balance balance = Balance::even;
  std::optional<std::string> reference_platform;
  std::vector<SliceSpeed> slice_speed;
  Checkpoints checkpoint;
  Recovery recovery;
  std::optional<Learners> learners;
  std::optional<Reinforcement> rl;
  std::optional<Serving> serving;

  double state_bytes() const { return model ? model->state_bytes() : checkpoint.size.value_or(0); }
  // These two are `work` and `tokens`, less what is done.
  std::optional<Duration> work_left() const {
    const WorkDone done = work_done.value_or(WorkDone{});
    return work ? std::optional(*work - done.time - scaled(*work, done.share)) : std::nullopt;
  }
  double tokens_left() const { return tokens.value() * (1 - work_done.value_or(WorkDone{}).share); }
  // A job without learners trains as one.
  int learner_count() const { return learners ? learners->count : 1; }

  // The job's relative training speed on a platform. A given `mfu` holds on every platform, so
  // their speeds are then in proportion to their peaks.
  double speed_on(const Platform& hardware) const {
    const auto peak = model && model->mfu ? hardware.peak_at(model->precision) : std::nullopt;
    return peak ? *peak / peak_at_speed_one(model->precision) : hardware.speed;
  }

  // The dotted key of one of this job's keys, as in `jobs.ranking.gpus`.
  std::string key(const std::string& part) const {
    return (name.empty() ? "job." : "jobs." + name + ".") + part;
  }
};

}  // namespace racksim
