// What operators do about faults: repairs, screening, warnings and maintenance.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/distribution.hpp"
#include "scenario/moment.hpp"

namespace racksim {

struct AutomaticRepair {
  Distribution time;
  double success = 0;
};

struct Diagnosis {
  double missed = 0;
  double wrong = 0;
  Distribution recurs;
};

struct Relapse {
  double share = 0;
  Distribution after;
};

struct Retirement {
  int faults = 0;
  Duration within{};
  Distribution replacement;
};

struct CrewShift {
  Duration from{};  // After midnight.
  Duration length{};
  int days = 0;  // Of each week, from Monday on.
};

struct SparePart {
  std::string name;
  std::vector<std::string> classes;
  int stock = 0;
  Distribution lead;
  std::optional<double> price;
};

inline constexpr int most_in_stock = 10'000'000;

struct RepairShop {
  std::optional<int> crews;
  std::optional<Distribution> hands_on;
  std::optional<CrewShift> shift;
  std::vector<SparePart> parts;
  std::optional<AutomaticRepair> automatic;
  std::optional<Diagnosis> diagnosis;
  std::optional<Distribution> quarantine;
  std::optional<Relapse> relapse;
  std::optional<Retirement> retire;
};

struct Screening {
  std::optional<double> catches;
  std::optional<Duration> burn_in;
};

struct Prediction {
  double recall = 0;
  double precision = 1;
  Duration stop{};
  std::optional<Distribution> lead;
};

struct PlannedStop {
  Moment at;
  std::optional<Duration> every;
  Duration length{};
};

struct FirmwareRollout {
  std::string name;
  Moment at;
  Distribution pod_time;
  int pods_at_once = 1;
  Duration stop{};
  double scale = 1;
  std::vector<std::string> classes;
};

inline constexpr int most_rollouts = 64;

struct Maintenance {
  std::vector<PlannedStop> stops;
  std::vector<FirmwareRollout> rollouts;
};

}  // namespace racksim
