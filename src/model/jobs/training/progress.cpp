#include "model/jobs/training/progress.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/invariant.hpp"

namespace racksim {

namespace {

constexpr std::int64_t any_number = std::numeric_limits<std::int64_t>::max();

// A listener is told of each cycle, unless this many come in a row.
constexpr std::int64_t most_cycles_spelled_out = 1000;

}  // namespace

Progress::Progress(const TrainingRules& rules, bool shortcuts, Observer observer)
    : rules_(rules),
      shortcuts_(shortcuts),
      observer_(observer),
      rate_{rules.gpus, rules.gpus},
      noted_rate_(rate_),
      intervals_(rules.intervals_at(1)),
      checkpoint_due_(rules.interval) {}

Progress::Stop Progress::run_until(Instant time) {
  if (time >= std::min(phase_ends_, upload_ends_)) return run_through_phases(time);
  charge_until(time);
  return work_is_done() ? Stop::work_done : Stop::time_reached;
}

Progress::Stop Progress::run_through_phases(Instant time) {
  Laps laps;
  for (;;) {
    const Instant next = std::min(phase_ends_, upload_ends_);
    charge_until(std::min(next, time));
    if (work_is_done()) return Stop::work_done;
    if (next > time) return Stop::time_reached;
    const Phase ended = phase_;
    if (upload_ends_ == next) {
      finish_upload();
      if (rules_.tells_of_waits && ended == Phase::upload_wait) return Stop::wait_changed;
      laps.copy.reset();
      continue;
    }
    if (ended == Phase::memory_stall) {
      stage_copy();
      observer_.note(now(), observed::MemoryCopy{});
      if (shortcuts_) skip_copies(laps, time);
    } else if (ended == Phase::checkpoint_stall) {
      take_checkpoint();
      if (shortcuts_ && upload_times_) skip_checkpoints(laps, time);
    }
    begin_next_phase();
    if (ended == Phase::checkpoint_stall && !upload_times_) return Stop::upload_wanted;
    if (rules_.tells_of_waits && waits_for_upload()) return Stop::wait_changed;
  }
}

void Progress::idle_until(Instant time) {
  if (upload_ends_ <= time) {
    odometer_.clock = upload_ends_ - time_zero;
    finish_upload();
  }
  odometer_.clock = time - time_zero;
}

Instant Progress::next_stop(Instant horizon) const {
  if (!shortcuts_) return std::min({phase_ends_, upload_ends_, step_ends()});
  // An upload that takes under half of the steps before the next checkpoint makes nobody wait.
  const auto ends_well_within = [&](Duration upload, Duration steps) {
    return 2 * scaled(upload + one_tick, rate_.speed) < steps;
  };
  const auto may_wait = [&] {
    return !ends_well_within(std::max(upload_times_->full, upload_times_->delta),
                             intervals_.checkpoint) ||
           (uploading_ && !ends_well_within(std::min(upload_ends_ - now(), forever),
                                            checkpoint_due_ - odometer_.position));
  };
  if (phase_ == Phase::stopped ||
      (upload_times_ && !has_goal() && !(rules_.tells_of_waits && may_wait())))
    return never;
  Progress ahead = *this;
  ahead.observer_ = {};
  return ahead.run_until(horizon) == Stop::time_reached ? never : ahead.now();
}

Instant Progress::next_checkpoint(Instant horizon) const {
  if (phase_ == Phase::stopped) return never;
  Progress ahead = *this;
  ahead.observer_ = {};
  ahead.upload_times_.reset();
  return ahead.run_until(horizon) == Stop::upload_wanted ? ahead.now() : never;
}

// Timed from where training began, as a pace below 1 would otherwise be rounded at each step.
Instant Progress::step_ends() const {
  if (phase_ != Phase::training) return never;
  const Duration to = odometer_.position - odometer_.position % rules_.step + rules_.step;
  return std::max(now() + one_tick,
                  training_since_ + scaled(to - training_from_, 1 / (pace_ * rate_.speed)));
}

void Progress::charge_until(Instant time) {
  const Duration length = time - now();
  if (length == no_time) return;
  invariant(length > no_time && phase_ != Phase::stopped,
            "only a running job is charged, forwards");
  odometer_.clock += length;
  if (phase_ == Phase::training) return charge_steps(length);
  odometer_.stalled += gpu_time(rate_.job_gpus, length);
  if (phase_ == Phase::upload_wait) charge_wait(gpu_time(rate_.job_gpus, length));
}

// Without faults the wait would have been shorter by the upload's delay.
void Progress::charge_wait(GpuTime time) {
  waited_ += time;
  const GpuTime held_up = std::min(waited_, gpu_time(rate_.job_gpus, upload_delay()));
  odometer_.held_up += held_up - std::exchange(held_up_, held_up);
}

// For the time that has just passed.
void Progress::charge_steps(Duration length) {
  const Duration in_stretch = now() - training_since_;
  const Duration position =
      now() == phase_ends_
          ? training_to_
          : std::min(training_to_, training_from_ + scaled(in_stretch, pace_ * rate_.speed));
  const Duration gained = position - odometer_.position;
  const Duration into_step = position % rules_.step;
  // The ledger counts time at the full pace, whatever the hardware gets done in it.
  Duration worked = gained;
  Duration worked_in_step = into_step;
  if (rate_.speed != 1) {
    const Duration so_far = scaled(in_stretch, pace_);
    worked = so_far - scaled(in_stretch - length, pace_);
    if (into_step <= gained)
      worked_in_step = so_far - scaled(position - into_step - training_from_, 1 / rate_.speed);
  }
  if (into_step > gained) {
    work_in_step_ += gpu_time(rate_.live_gpus, worked);
    output_in_step_ += gpu_time(rate_.live_gpus, gained);
  } else {
    work_in_step_ = gpu_time(rate_.live_gpus, worked_in_step);
    output_in_step_ = gpu_time(rate_.live_gpus, into_step);
  }
  odometer_.position = position;
  odometer_.trained += length;
  odometer_.squared_pace += pace_ * pace_ * to_seconds(length);
  odometer_.work += gpu_time(rate_.live_gpus, worked);
  odometer_.output += gpu_time(rate_.live_gpus, gained);
  odometer_.slowdown += gpu_time(rate_.live_gpus, length - worked);
  odometer_.absent += gpu_time(rate_.job_gpus - rate_.live_gpus, length);
}

// An interval that an era has shortened may be over within a step, which is finished first.
void Progress::begin_next_phase() {
  const auto has_reached = [&](Duration due) {
    return odometer_.position >= due && odometer_.position % rules_.step == no_time;
  };
  if (has_reached(checkpoint_due_)) {
    enter(uploading_ ? Phase::upload_wait : Phase::checkpoint_stall,
          uploading_ ? never : now() + rules_.stall);
  } else if (has_reached(staged_.position + intervals_.memory)) {
    enter(Phase::memory_stall, now() + rules_.memory_stall);
  } else {
    begin_training();
  }
}

void Progress::begin_training() {
  const Duration from = odometer_.position;
  Duration to = std::min(checkpoint_due_, staged_.position + intervals_.memory);
  if (to < from) to = rules_.in_whole_steps(from);
  if (has_goal() && odometer_.output + gpu_time(rate_.live_gpus, to - from) > *rules_.work) {
    const auto left = divide_up<GpuTime>(*rules_.work - odometer_.output, rate_.live_gpus);
    to = from + Duration{static_cast<std::int64_t>(left)};
  }
  pace_ = rate_.pace;
  if (observer_.listening()) note_rate();
  training_since_ = now();
  training_from_ = from;
  training_to_ = to;
  enter(Phase::training, now() + scaled(to - from, 1 / (pace_ * rate_.speed)));
}

void Progress::enter(Phase phase, Instant ends) {
  if (observer_.listening() && phase != phase_) {
    constexpr std::array activities{Activity::training, Activity::memory_stall,
                                    Activity::upload_wait, Activity::checkpoint_stall};
    observer_.note(now(), observed::NewActivity{activities[static_cast<std::size_t>(phase) - 1]});
  }
  phase_ = phase;
  phase_ends_ = ends;
}

void Progress::stage_copy() {
  staged_ = {odometer_.position, odometer_.work, odometer_.output};
  ++odometer_.copies;
}

void Progress::take_checkpoint() {
  stage_copy();
  const int deltas = durable_.deltas + 1 < rules_.full_every ? durable_.deltas + 1 : 0;
  uploading_ = {odometer_.position, odometer_.work, odometer_.output, deltas};
  checkpoint_due_ = odometer_.position + intervals_.checkpoint;
  upload_began_ = now();
  delay_before_ = no_time;
  waited_ = held_up_ = 0;
  if (upload_times_)
    upload_ends_ = now() + (deltas > 0 ? upload_times_->delta : upload_times_->full);
  observer_.note(now(), observed::CheckpointTaken{deltas > 0});
}

void Progress::finish_upload() {
  invariant(uploading_.has_value(), "only an upload under way ends");
  previous_ = std::exchange(durable_, *uploading_);
  uploading_.reset();
  upload_ends_ = never;
  observer_.note(now(), observed::CheckpointDurable{});
  if (phase_ == Phase::upload_wait) begin_next_phase();
}

void Progress::set_upload_pace(double pace) {
  delay_before_ = upload_delay();
  upload_pace_ = pace;
  upload_pace_since_ = now();
}

// How much further the upload under way would be without faults.
Duration Progress::upload_delay() const {
  return delay_before_ +
         scaled(now() - std::max(upload_pace_since_, upload_began_), 1 - upload_pace_);
}

std::optional<Duration> Progress::timed_upload_age() const {
  if (upload_ends_ == never) return std::nullopt;
  return now() - upload_began_;
}

// Copies repeat until an upload ends or a checkpoint falls due.
void Progress::skip_copies(Laps& laps, Instant time) {
  if (laps.copy) {
    const auto before_checkpoint =
        (checkpoint_due_ - odometer_.position - one_tick) / intervals_.memory;
    repeat_since(*laps.copy, std::min(time, upload_ends_ - one_tick), before_checkpoint);
    staged_ = {odometer_.position, odometer_.work, odometer_.output};
  }
  laps.copy = odometer_;
}

// A cycle starts with nothing left over from the one before, so it depends only on whether it
// uploads a delta. Deltas repeat to the end of their chain, and whole chains without end.
void Progress::skip_checkpoints(Laps& laps, Instant time) {
  Checkpoint& taken = uploading_.value();
  const bool is_delta = taken.deltas > 0;
  std::optional<Odometer>& lap = is_delta ? laps.delta : laps.chain;
  if (lap) {
    const Odometer before = odometer_;
    const std::int64_t times =
        repeat_since(*lap, time, is_delta ? rules_.full_every - 1 - taken.deltas : any_number);
    for (Checkpoint* checkpoint : {&taken, &durable_, &staged_}) {
      checkpoint->position += odometer_.position - before.position;
      checkpoint->work += odometer_.work - before.work;
      checkpoint->output += odometer_.output - before.output;
      if (is_delta) checkpoint->deltas += static_cast<int>(times);
    }
    checkpoint_due_ += odometer_.position - before.position;
    upload_began_ = now();
    upload_ends_ += odometer_.clock - before.clock;
  }
  lap = odometer_;
  laps.copy.reset();
  if (!is_delta) laps.delta.reset();
}

// Adds what happened since `start` as often as fits before `time` and the end of the work.
std::int64_t Progress::repeat_since(const Odometer& start, Instant time, std::int64_t at_most) {
  const Duration period = odometer_.clock - start.clock;
  if (time - now() < period) return 0;
  std::int64_t times = std::min(at_most, (time - now()) / period);
  const GpuTime output = odometer_.output - start.output;
  if (has_goal() && odometer_.output + output * times >= *rules_.work) {
    times = static_cast<std::int64_t>((*rules_.work - odometer_.output - 1) / output);
  }
  // One cycle is then left to run in full, which brings the previous checkpoint up to date.
  if (rules_.keeps_previous && times > 0) --times;
  if (observer_.listening()) {
    if (times < most_cycles_spelled_out) return 0;
    observer_.note(now(), observed::Repeat{period, times});
  }
  odometer_.clock += period * times;
  odometer_.position += (odometer_.position - start.position) * times;
  odometer_.trained += (odometer_.trained - start.trained) * times;
  odometer_.work += (odometer_.work - start.work) * times;
  odometer_.output += output * times;
  odometer_.held_up += (odometer_.held_up - start.held_up) * times;
  odometer_.squared_pace +=
      (odometer_.squared_pace - start.squared_pace) * static_cast<double>(times);
  odometer_.stalled += (odometer_.stalled - start.stalled) * times;
  odometer_.slowdown += (odometer_.slowdown - start.slowdown) * times;
  odometer_.absent += (odometer_.absent - start.absent) * times;
  odometer_.copies += (odometer_.copies - start.copies) * times;
  return times;
}

GpuTime Progress::drop_step() {
  // Below the speed of time 0, work and position are rounded apart.
  const GpuTime lost = output_in_step_ > 0 ? std::max<GpuTime>(work_in_step_, 0) : 0;
  work_in_step_ = 0;
  odometer_.work -= lost;
  odometer_.output -= std::exchange(output_in_step_, 0);
  odometer_.position -= odometer_.position % rules_.step;
  pause();
  return lost;
}

GpuTime Progress::roll_back(bool to_memory) {
  const GpuTime work_before = odometer_.work;
  drop_step();
  uploading_.reset();
  upload_ends_ = never;
  if (!to_memory) staged_ = durable_;
  odometer_.position = staged_.position;
  odometer_.work = staged_.work;
  odometer_.output = staged_.output;
  checkpoint_due_ = durable_.position + intervals_.checkpoint;
  return work_before - odometer_.work;
}

void Progress::discard_after(const Checkpoint& good) {
  if (good.position < durable_.position) durable_ = good;
  if (good.position < previous_.position) previous_ = good;
}

void Progress::pause() {
  phase_ = Phase::stopped;
  phase_ends_ = never;
}

void Progress::resume() {
  begin_next_phase();
}

void Progress::set_rate(const Rate& rate) {
  const bool other_gpus = rate.live_gpus != rate_.live_gpus || rate.job_gpus != rate_.job_gpus;
  const bool other_speed = rate.speed != rate_.speed;
  rate_ = rate;
  if (other_speed) {
    checkpoint_due_ -= std::exchange(intervals_, rules_.intervals_at(rate.speed)).checkpoint;
    checkpoint_due_ += intervals_.checkpoint;
  }
  if (phase_ == Phase::training && (other_gpus || other_speed || rate.pace != pace_))
    begin_training();
  if (observer_.listening() && rate_.job_gpus != noted_rate_.job_gpus) note_rate();
}

void Progress::note_rate() {
  if (rate_.job_gpus == noted_rate_.job_gpus && rate_.live_gpus == noted_rate_.live_gpus &&
      pace_ == noted_rate_.pace && rate_.speed == noted_rate_.speed)
    return;
  noted_rate_ = {rate_.job_gpus, rate_.live_gpus, pace_, rate_.speed};
  observer_.note(now(), observed::Rate{rate_.job_gpus, rate_.live_gpus, pace_, rate_.speed});
}

}  // namespace racksim
