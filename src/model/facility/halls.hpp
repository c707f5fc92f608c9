// The electrical state of each building: its cap, and how many of its GPUs do what.
#pragma once

#include <cmath>

#include "plan/power_rules.hpp"

namespace racksim {

// Watts while jobs run: at the top of a step, on average, and in its trough.
struct Draw {
  double peak = 0;
  double mean = 0;
  double low = 0;

  bool operator==(const Draw&) const = default;
};

struct Hall {
  const BuildingPower* rated = nullptr;
  double gpu_watts = 0;  // 0 while it is dark or not yet in service.
  Levels levels;
  // Those that ramp up work. A box's GPUs count as working for the share that they are busy.
  double working = 0;
  double resting = 0;
  int in_boxes = 0;   // The live GPUs of serving jobs.
  int in_others = 0;  // The live GPUs of all other jobs that run.

  double peak(const Levels& under, double idle) const {
    return gpu_watts *
           (working * under.cap + resting * under.rest + (rated->gpus - working - resting) * idle);
  }

  // Once all GPUs that jobs hold are at work.
  double coming_peak(const Levels& under, double idle) const {
    return peak(under, idle) + gpu_watts * resting * (under.cap - under.rest);
  }

  double peak_of_busiest_domain(double idle) const {
    const double busy = in_others > 0 ? 1 : in_boxes > 0 ? working / in_boxes : 0;
    const double level = working + resting > 0 ? std::lerp(levels.rest, levels.cap, busy) : idle;
    return gpu_watts * (rated->domain_gpus * idle + rated->busiest_domain * (level - idle));
  }
};

using Halls = Table<BuildingId, Hall>;

}  // namespace racksim
