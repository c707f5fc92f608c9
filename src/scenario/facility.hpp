// The power and the cooling that a scenario asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/distribution.hpp"
#include "scenario/moment.hpp"

namespace racksim {

// Watts, or a share of what the hardware concerned draws with all of its GPUs at full power.
struct Rating {
  double value = 0;
  bool is_share = false;

  double of(double full_watts) const { return is_share ? value * full_watts : value; }
};

struct PowerLimits {
  std::optional<Rating> domain;
  std::optional<Rating> building;
  std::optional<Rating> site;
};

// How fast the draw may rise, in watts a second.
struct RampLimits {
  std::optional<double> building;
  std::optional<double> site;
};

// A GPU's cap and its speed under that cap, each as a share of its value at full power.
struct CurvePoint {
  double power = 1;
  double speed = 1;
};

struct Dimming {
  double threshold = 1;
  double step = 0;
  Duration every{};
};

struct Trip {
  Duration after{};
  Duration reset{};
};

struct EnergyStore {
  double joules = 0;
  std::optional<double> watts;
  Duration takeover{};
  Duration recharge{};
};

struct Backup {
  std::optional<EnergyStore> capacitors;      // Each domain has its own.
  std::optional<EnergyStore> rack_batteries;  // Each domain has its own.
  std::optional<EnergyStore> site_storage;
};

struct GridEvent {
  std::string name;
  std::optional<Moment> at;
  std::optional<Duration> every;
  std::optional<Duration> mtbf;
  Distribution length;
  Rating supply;
  Duration notice{};
};

struct Power {
  double idle = 0;
  double swing = 0;
  double swing_time = 0;
  double pue = 1;
  double floor = 0;
  PowerLimits limits;
  RampLimits ramp;
  std::vector<CurvePoint> curve;  // Rising, and without the point of full power.
  std::optional<Dimming> dimmer;
  Trip trip;
  std::vector<GridEvent> grid;
  Backup backup;
};

enum class CoolingKind { air, air_assisted, facility_liquid };

// The names of the kinds of cooling, in the order of the enumerators.
const std::vector<std::string>& cooling_names();

struct CoolingSystem {
  std::optional<double> most_watts;  // The highest draw of a domain that it can cool.
  int domains = 1;                   // The domains that one unit cools.
  double slowdown = 0;
  Duration shutdown_after{};

  bool can_cool(std::optional<double> watts) const { return !most_watts || watts <= most_watts; }
};

struct Cooling {
  CoolingSystem air;
  CoolingSystem air_assisted;
  CoolingSystem facility_liquid;

  const CoolingSystem& operator[](CoolingKind kind) const {
    if (kind == CoolingKind::air) return air;
    return kind == CoolingKind::air_assisted ? air_assisted : facility_liquid;
  }

  // The plainest kind that can cool a domain of this draw, or else the strongest.
  CoolingKind plainest_for(std::optional<double> watts) const {
    if (watts && air.can_cool(watts)) return CoolingKind::air;
    return air_assisted.can_cool(watts) ? CoolingKind::air_assisted : CoolingKind::facility_liquid;
  }
};

}  // namespace racksim
