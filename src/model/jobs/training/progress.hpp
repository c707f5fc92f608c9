// Steps and checkpoints of a job that is left alone. Whole cycles are arithmetic, so advancing it
// costs the same however many of them pass.
#pragma once

#include <optional>

#include "model/books/observation.hpp"
#include "plan/training_rules.hpp"

namespace racksim {

struct Rate {
  int job_gpus = 0;
  int live_gpus = 0;
  double pace = 1;   // The speed of steps, as a share of what the hardware allows.
  double speed = 1;  // What the hardware allows, against time 0.
};

class Progress {
 public:
  enum class Stop { time_reached, upload_wanted, wait_changed, work_done };

  // What grows by the same amount in each cycle.
  struct Odometer {
    Duration clock{};     // Since time 0.
    Duration position{};  // Steps that are kept, by their length at time 0.
    Duration trained{};   // Time spent on steps, kept or not.
    GpuTime work = 0;     // Kept.
    GpuTime output = 0;   // The same work, as the GPU time that it takes at the speed of time 0.
    GpuTime stalled = 0;
    GpuTime held_up = 0;  // The part of `stalled` that faults added to the waits for uploads.
    GpuTime slowdown = 0;
    GpuTime absent = 0;       // Of GPUs that were out while the others trained.
    std::int64_t copies = 0;  // Staged in memory, which a checkpoint is as well.
    double squared_pace = 0;  // Summed over the seconds of `trained`.
  };

  struct Checkpoint {
    Duration position{};
    GpuTime work = 0;
    GpuTime output = 0;
    int deltas = 0;  // In its chain, after the full one.
  };

  Progress(const TrainingRules& rules, bool shortcuts, Observer observer);

  // Includes what is due at `time`, but stops early for what its caller has to see to.
  Stop run_until(Instant time);
  // For a job that is stopped: only its upload goes on.
  void idle_until(Instant time);
  // When run_until() next has to be called, if that is by `horizon`.
  Instant next_stop(Instant horizon) const;

  // When it takes its next checkpoint if it is left alone, if that is by `horizon`.
  Instant next_checkpoint(Instant horizon) const;

  // All of these act at the time reached. The first two return the work that they lose.
  GpuTime drop_step();
  GpuTime roll_back(bool to_memory);
  // Forgets the checkpoints after `good`, so that roll_back() goes there.
  void discard_after(const Checkpoint& good);
  void pause();
  void resume();
  void set_rate(const Rate& rate);
  // Corrupted work finishes no job, so the steps go on until the fault is found.
  void set_corrupted(bool corrupted) { corrupted_ = corrupted; }

  // Without times, each upload is the caller's to carry out and to finish.
  void set_upload_times(std::optional<UploadTimes> times) { upload_times_ = times; }
  void finish_upload();
  // What faults leave of the speed of uploads. It serves only to count `held_up`.
  void set_upload_pace(double pace);
  bool upload_is_late() const { return upload_pace_ < 1 || delay_before_ > no_time; }
  // How long the upload under way has run, if its end is arithmetic.
  std::optional<Duration> timed_upload_age() const;
  void hand_over_upload() { upload_ends_ = never; }
  bool waits_for_upload() const { return phase_ == Phase::upload_wait; }
  bool uploading_delta() const { return uploading_ && uploading_->deltas > 0; }

  const Odometer& odometer() const { return odometer_; }
  // What the output grows by in each microsecond of steps.
  double output_rate() const { return rate_.live_gpus * rate_.pace * rate_.speed; }
  int durable_deltas() const { return durable_.deltas; }
  const Checkpoint& durable() const { return durable_; }
  const Checkpoint& previous() const { return previous_; }
  const Checkpoint& newest() const { return uploading_ ? *uploading_ : durable_; }

 private:
  enum class Phase { stopped, training, memory_stall, upload_wait, checkpoint_stall };

  // Earlier points from which everything has repeated undisturbed.
  struct Laps {
    std::optional<Odometer> copy;
    std::optional<Odometer> delta;
    std::optional<Odometer> chain;
  };

  Instant now() const { return time_zero + odometer_.clock; }
  bool has_goal() const { return rules_.work && !corrupted_; }
  bool work_is_done() const {
    return rules_.work && !corrupted_ && odometer_.output >= *rules_.work;
  }
  Stop run_through_phases(Instant time);
  Instant step_ends() const;
  Duration upload_delay() const;
  void note_rate();
  void charge_until(Instant time);
  void charge_wait(GpuTime time);
  void charge_steps(Duration length);
  void begin_next_phase();
  void begin_training();
  void enter(Phase phase, Instant ends);
  void stage_copy();
  void take_checkpoint();
  void skip_copies(Laps& laps, Instant time);
  void skip_checkpoints(Laps& laps, Instant time);
  std::int64_t repeat_since(const Odometer& start, Instant time, std::int64_t at_most);

  const TrainingRules& rules_;
  bool shortcuts_;
  Observer observer_;
  Odometer odometer_;
  Rate rate_;
  double pace_ = 1;  // Of the present stretch of training.
  Rate noted_rate_;
  Intervals intervals_;
  bool corrupted_ = false;

  Phase phase_ = Phase::stopped;
  Instant phase_ends_ = never;
  Instant training_since_;  // Positions count from here, so that rounding does not add up.
  Duration training_from_{};
  Duration training_to_{};
  GpuTime work_in_step_ = 0;
  GpuTime output_in_step_ = 0;

  Checkpoint staged_;
  Checkpoint durable_;
  Checkpoint previous_;  // The durable one before, if the rules ask for it.
  std::optional<Checkpoint> uploading_;
  Duration checkpoint_due_;  // A position.
  std::optional<UploadTimes> upload_times_;
  Instant upload_began_;
  Instant upload_ends_ = never;

  double upload_pace_ = 1;
  Instant upload_pace_since_ = time_zero;
  Duration delay_before_{};  // What faults had added to the upload under way by then.
  GpuTime waited_ = 0;       // For the upload under way.
  GpuTime held_up_ = 0;      // The part of `waited_` that faults have caused.
};

}  // namespace racksim
