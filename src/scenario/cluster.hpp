// The hardware that a scenario asks for.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "scenario/amount.hpp"
#include "scenario/facility.hpp"
#include "scenario/moment.hpp"
#include "scenario/network.hpp"

namespace racksim {

inline constexpr int most_gpus_in_building = 20'736;
inline constexpr int most_gpus = 16'000'000;
inline constexpr int most_buildings = 1'000;

enum class Precision { bf16, fp8, fp4 };

inline const std::vector<std::string>& precision_names() {
  static const std::vector<std::string> names = {"bf16", "fp8", "fp4"};
  return names;
}

// The dense operations a second of one GPU, at each precision that it supports.
struct Peaks {
  std::optional<double> bf16;
  std::optional<double> fp8;
  std::optional<double> fp4;
};

// The dense peak of a GPU of speed 1. Catalina's reported 720 PFLOPS of FP8 count sparsity, which
// training does not use, so the dense peak of one of its 72 GPUs is 5 PFLOPS.
inline double peak_at_speed_one(Precision precision) {
  return 2.5e15 * (1 << static_cast<int>(precision));
}

struct Platform {
  std::string name;
  std::string description;
  std::string based_on;
  int gpus_per_host = 0;
  int hosts_per_domain = 0;
  int nvlink_switches = 0;
  int spare_gpus = 0;  // The GPUs that a domain usually keeps spare.
  double speed = 0;
  std::optional<Peaks> peak;
  double hbm = 0;                        // Bytes a GPU.
  double scale_out = 0;                  // Bytes a second for each GPU.
  std::optional<double> compute;         // Operations a second for each GPU.
  std::optional<double> hbm_bandwidth;   // Bytes a second for each GPU.
  std::optional<double> price;           // The price of a GPU-hour.
  std::optional<double> purchase_price;  // Of a domain.
  std::optional<double> power;           // Watts a domain.

  std::optional<double> peak_at(Precision precision) const {
    if (!peak) return speed * peak_at_speed_one(precision);
    return std::array{peak->bf16, peak->fp8, peak->fp4}.at(static_cast<std::size_t>(precision));
  }
  bool has_a_price() const { return price || purchase_price; }
  int gpus_per_domain() const { return gpus_per_host * hosts_per_domain; }
  int usual_slice() const { return gpus_per_domain() - spare_gpus; }
  int most_domains_in_building() const { return most_gpus_in_building / gpus_per_domain(); }
};

enum class SparePool { building, cluster };
enum class SpareUnit { host, gpu };

struct ColdReserve {
  Amount domains;
  Duration bring_in{};
};

struct Spares {
  std::optional<int> gpus_per_domain;  // Absent: each platform's usual number.
  Amount domains;
  SparePool pool = SparePool::building;
  bool shared = true;
  SpareUnit unit = SpareUnit::host;
  std::optional<ColdReserve> cold;
  Duration move_stop{};
  double power_gain = 0;

  int slice_of(const Platform& platform) const {
    return platform.gpus_per_domain() - gpus_per_domain.value_or(platform.spare_gpus);
  }
  // How many of a pool's spare domains are cold. A spare that arrives at once counts as warm.
  int cold_among(int spare_domains) const {
    if (!cold || cold->bring_in == no_time) return 0;
    return std::min(cold->domains.of(spare_domains), spare_domains);
  }
};

// One or more buildings that are alike.
struct BuildingGroup {
  std::string name;
  int count = 0;
  std::optional<std::string> platform;
  int domains = 0;
  std::optional<double> distance;  // Metres from the building to its BAG hub.
  std::optional<std::string> fabric;
  std::optional<std::string> hub;
  std::optional<double> bandwidth;
  std::optional<int> planes;
  std::optional<Moment> in_service;
  std::optional<CoolingKind> cooling;
  std::optional<Rating> power_limit;
};

struct Cluster {
  std::string platform;
  std::string fabric;
  int pod_domains = 0;
  double nvlink_wait = 0;
  std::optional<CoolingKind> cooling;
  Spares spares;
  std::vector<BuildingGroup> buildings;
  Bag bag;
  Storage storage;
};

}  // namespace racksim
