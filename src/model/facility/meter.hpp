// Adds up energy by where the time went, and watches the site's draw for its peak and its ramps.
#pragma once

#include <array>

#include "model/books/tally.hpp"
#include "model/facility/job_draw.hpp"

namespace racksim {

class JobMeter {
 public:
  const JobDraw& draw() const { return draw_; }

  // Charges the time since the last call to the draw being left. `trained` is all of the job's time
  // on steps so far, and the rest of its running time went to checkpoints.
  void change_to(const JobDraw& draw, Duration trained, Instant now);

  // For the same draw under another bucket.
  void book_to(Bucket bucket, Duration trained, Instant now) {
    change_to(draw_, trained, now);
    draw_.bucket = bucket;
  }

  // Steps cannot know whether they will be kept, so their energy is split as their time was.
  // `stalled` is the part of `waiting` that rollout workers spent up, whose energy is known.
  void add_to(PowerTally& tally, Ledger ledger, GpuTime stalled) const;

 private:
  JobDraw draw_;
  Instant since_ = time_zero;
  Duration trained_{};
  std::array<double, bucket_count> joules_{};
  double floor_joules_ = 0;
};

struct SiteDraw {
  Draw all;
  double spares = 0;  // GPUs in no job.
  double swing = 0;
  double still_to_rise = 0;

  SiteDraw& operator+=(const SiteDraw& other) {
    all.peak += other.all.peak;
    all.mean += other.all.mean;
    all.low += other.all.low;
    spares += other.spares;
    swing += other.swing;
    still_to_rise += other.still_to_rise;
    return *this;
  }
};

class SiteMeter {
 public:
  const SiteDraw& draw() const { return draw_; }

  // A draw that lasts no time is neither a peak nor a ramp.
  void change_to(const SiteDraw& draw, Instant now);

  // So much of the last change of the peak was gradual.
  void excuse(double watts) { peak_before_ += watts; }

  const PowerTally& tally() const { return tally_; }

 private:
  SiteDraw draw_;
  Instant since_ = time_zero;
  double peak_before_ = 0;
  PowerTally tally_;
};

}  // namespace racksim
