// One fault as the fleet takes it in, and its repair.
#pragma once

#include <optional>

#include "base/random.hpp"
#include "base/time.hpp"
#include "topology/parts.hpp"

namespace racksim {

enum class Course {
  sudden,
  hidden,  // It straggles, throttles or corrupts from now on, and comes again when it is
  found,
  eased,      // A cooling fault that is mended while its domains still throttle.
  unpowered,  // Nothing is broken, so it does not go to the shop.
  // These take hardware from a job by plan.
  foreseen,
  false_alarm,
  update,
  departure,  // From spares in another building that slow the job.
  evicted
};

struct Fault {
  CauseId cause{};
  Part part;
  Duration repair{};
  Duration own_detect{};
  double detect_factor = 0;
  bool rerouted = true;  // Of the network's parts, and of NVLink switches outside a class.

  bool is_with_a_crew = false;  // Its repair began before the run, and is past any automatic stage.
  bool is_staged = false;       // It only stands for a mishap, and so takes no spare part.
  double restart_factor = 1;
  int fault_class = -1;
  std::uint64_t key = 0;  // Addresses all that chance still has to decide about it.
  Course course = Course::sudden;
  double slowdown = 0;  // Of a hidden one. Without any, it corrupts.
  Duration planned_stop{};
  std::optional<Part> blamed;  // Taken out in its place.

  bool is_planned() const { return course >= Course::foreseen; }
  bool ends_hiding() const { return course == Course::found || course == Course::eased; }
  Duration detect(Duration job_detect) const {
    return is_planned() ? no_time : own_detect + scaled(job_detect, detect_factor);
  }
};

struct Repair {
  Instant done;
  Part part;
  CauseId cause{};
  int fault_class = -1;
  std::uint64_t key = 0;
  Duration length{};  // By a crew.
  bool was_broken = true;
  bool retired = false;
};

enum class Chance {
  burst = 1,
  discovery,
  warning,
  diagnosis,
  shop,
  relapse,
  cure,
  rerouting,
  supply
};

inline std::uint64_t key_from(double uniform) {
  return static_cast<std::uint64_t>(uniform * 0x1p53);
}

inline Uniforms draw_for(const Random& random, std::uint64_t key, Chance chance, int serial = 0) {
  return random.draw({static_cast<std::uint64_t>(chance), key, static_cast<std::uint64_t>(serial)});
}

}  // namespace racksim
