// A clock that runs only while the crews are on their shift.
#pragma once

#include "scenario/scenario.hpp"

namespace racksim {

class ShiftClock {
 public:
  explicit ShiftClock(const Scenario& scenario);

  Duration worked_between(Instant from, Instant to) const {
    return always_ ? to - from : reading_at(to) - reading_at(from);
  }
  // When so much work is done that begins now, or with the next shift.
  Instant after(Instant now, Duration work) const {
    return always_ || work == no_time ? now + work
                                      : time_of(reading_at(now) + work - one_tick) + one_tick;
  }
  // Now, if a shift is on.
  Instant next_on_shift(Instant now) const { return always_ ? now : time_of(reading_at(now)); }
  double share_of_week() const;

 private:
  Duration reading_at(Instant now) const;
  Instant time_of(Duration reading) const;

  bool always_;
  CrewShift shift_;
  Instant first_begins_;  // The shift of the Monday that begins the run's first week.
};

}  // namespace racksim
