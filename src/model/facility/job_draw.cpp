#include "model/facility/job_draw.hpp"

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

// The job is synchronous, so its slowest building sets its pace.
double pace_under_caps(const Load& load, const Halls& halls) {
  double pace = 1;
  for (const BuildingId id : halls.ids()) {
    if (load.live[id] > 0) pace = std::min(pace, halls[id].levels.speed);
  }
  return pace;
}

// The watts of a job's GPUs, if each drew a level of its own building.
struct WattsAtLevels {
  double held = 0;
  double held_at_rest = 0;
  double live_at_rest = 0;
  double live_at_low = 0;
  double live_at_cap = 0;
  double swing_over_speed = 0;
};

// `levels_of` gives those of a hall.
template <class LevelsOf>
WattsAtLevels add_up_halls(const Load& load, const Halls& halls, LevelsOf levels_of) {
  WattsAtLevels watts;
  for (const BuildingId id : halls.ids()) {
    if (load.held[id] == 0) continue;
    const double held = halls[id].gpu_watts * load.held[id];
    watts.held += held;
    watts.held_at_rest += held * levels_of(halls[id]).rest;
  }
  if (load.state == Load::State::stopped) return watts;
  for (const BuildingId id : halls.ids()) {
    if (load.live[id] == 0) continue;
    const Levels& levels = levels_of(halls[id]);
    const double live = halls[id].gpu_watts * load.live[id];
    watts.live_at_rest += live * levels.rest;
    watts.live_at_low += live * levels.low;
    watts.live_at_cap += live * levels.cap;
    const double swing = live * (levels.cap - levels.low);
    watts.swing_over_speed += levels.speed == 1 ? swing : swing / levels.speed;
  }
  return watts;
}

JobDraw draw_at(const Load& load, const WattsAtLevels& watts, const Power& given, double pace) {
  JobDraw draw{load.bucket, pace};
  draw.if_idle = watts.held * given.idle;
  draw.resting = watts.held_at_rest - watts.live_at_rest;
  Draw& working = draw.working;
  working.peak = watts.live_at_cap;
  if (load.busy) {
    working.peak = std::lerp(watts.live_at_rest, watts.live_at_cap, load.busy->most);
    working.low = working.mean = std::lerp(watts.live_at_rest, watts.live_at_cap, load.busy->mean);
  } else if (load.state == Load::State::ramping) {
    draw.still_to_rise = watts.live_at_cap - watts.live_at_rest;
    working.low = working.mean = working.peak - draw.still_to_rise / 2;
  } else {
    // GPUs that could go faster than the job wait for it at the low level.
    const double at_peak = (1 - given.swing_time) * load.pace * pace;
    working.low = watts.live_at_low;
    working.mean = watts.live_at_low + watts.swing_over_speed * at_peak;
    draw.stalled = watts.live_at_low * load.stalled;
  }
  return draw;
}

}  // namespace

JobDraw draw_of(const Load& load, const Halls& halls, const PowerRules& rules) {
  const Power& given = *rules.given;
  const double pace = rules.cap_cause == no_id<CauseId> ? 1 : pace_under_caps(load, halls);
  const auto as_they_are = [](const Hall& hall) -> const Levels& { return hall.levels; };
  JobDraw draw = draw_at(load, add_up_halls(load, halls, as_they_are), given, pace);
  if (given.floor > 0) {
    const auto without_floor = [&](const Hall& hall) {
      return rules.levels_under(hall.levels.cap, 0);
    };
    const JobDraw bare = draw_at(load, add_up_halls(load, halls, without_floor), given, pace);
    draw.for_floor = draw.working.mean - bare.working.mean + draw.resting - bare.resting;
    draw.for_floor_in_stall = draw.working.low - bare.working.low + draw.resting - bare.resting;
  }
  return draw;
}

}  // namespace racksim
