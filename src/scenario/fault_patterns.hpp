// The ways in which real faults differ from independent ones at a constant rate.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/distribution.hpp"
#include "scenario/moment.hpp"

namespace racksim {

// The distribution of a component's time between faults. Its mean is the class's MTBF.
struct Lifetime {
  enum class Kind { exponential, weibull, lognormal };

  Kind kind = Kind::exponential;
  std::optional<double> shape;
  std::optional<double> sigma;
  std::optional<Duration> age;  // Absent: the long-run mix of ages.
};

enum class BurstScope { domain, pod, building, site };

struct Burst {
  double size = 1;
  Duration within{};
  BurstScope scope = BurstScope::building;
};

struct Straggler {
  double slowdown = 0;
  Distribution found;
};

struct Corruption {
  Distribution found;
};

struct RatePoint {
  Moment at;
  double scale = 1;
  bool ramp = false;
};

struct Drift {
  double sigma = 0;
  Duration period{};
};

struct Lemons {
  double share = 0;
  double factor = 1;
  double cured = 0;
};

struct Outage {
  int host = 0;
  int cause = 0;  // A position in `Trace::causes`.
  Duration start{};
  Duration length{};
};

struct Trace {
  enum class Tiles { together, apart };

  int hosts = 0;
  int gpus_per_host = 0;
  Duration span{};
  std::optional<Duration> block;  // Absent: replay.
  std::optional<Duration> offset;
  std::optional<bool> repeat;
  std::optional<double> scale;  // These two are already applied to the other members.
  std::optional<double> repair_scale;
  Tiles tiles = Tiles::together;
  bool shuffle = true;
  std::vector<std::string> causes;
  std::vector<Outage> outages;  // Sorted by their start.
};

// The text of `faults.trace.outages`.
std::string spell_outages(const std::vector<Outage>& outages);

}  // namespace racksim
