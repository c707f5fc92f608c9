// A scenario whose form and meaning have been checked, with every default filled in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "scenario/cluster.hpp"
#include "scenario/costs.hpp"
#include "scenario/faults.hpp"
#include "scenario/involvement.hpp"
#include "scenario/job.hpp"
#include "scenario/uncertain_input.hpp"
#include "scenario/yaml/node.hpp"

namespace racksim {

inline constexpr int scenario_version = 1;

// What `check` holds a figure to.
struct Expectation {
  std::string name;
  std::optional<double> min;
  std::optional<double> max;
  std::optional<double> value;
  std::optional<double> abs;
  std::optional<double> rel;
};

struct SweepAxis {
  std::string name;                 // A dotted key.
  std::vector<std::string> values;  // The values, if they were given as a list.
  std::string spelled;              // The values, if they were given as text for --vary.
  Origin origin;
};

struct SweepBlock {
  std::vector<SweepAxis> vary;
  bool zip = false;
};

struct Today {
  int hosts_down = 0;
  int domains_down = 0;
  std::optional<Distribution> time_left;
};

struct Scenario {
  int version = 0;
  std::string name;
  std::string description;
  std::optional<Moment> start;
  Duration duration{};
  std::optional<Duration> warmup;  // Absent: until the fleet is in its long-run state.
  std::optional<Today> today;
  std::int64_t seed = 0;
  int replications = 0;
  std::vector<Platform> platforms;  // The platforms that the scenario defines or uses.
  std::vector<Fabric> fabrics;
  std::vector<Optic> optics;
  Cluster cluster;
  Faults faults;
  Maintenance maintenance;
  std::optional<Power> power;
  Cooling cooling;
  Costs cost;
  std::vector<Job> jobs;  // A scenario with `job` has one entry.
  std::vector<UncertainInput> uncertain;
  std::vector<Expectation> expect;
  std::optional<SweepBlock> sweep;

  Involvement involves;
  std::string label;  // The name in reports: `name`, or else that of the file.
  Node document;      // The scenario in its one exact spelling, which reads back to it.
  std::optional<Origin> undecoded;  // The first name or value with a byte that was not decoded.

  const Platform& platform(const std::string& platform_name) const;
  // The platform of that name, or `cluster.platform` if there is no name.
  const Platform& platform_or_default(const std::optional<std::string>& platform_name) const;
  // The platforms that the hardware is built of, each once.
  std::vector<const Platform*> platforms_in_use() const;
  const Fabric& fabric(const std::string& fabric_name) const;
  // The names under `jobs`. A scenario with `job` has none.
  std::vector<std::string> job_names() const;
  bool has_range(const std::string& key) const;
  CoolingKind cooling_of(const BuildingGroup& hall) const;

  // The time from the run's start to `moment`, which is negative for an earlier date.
  Duration time_until(const Moment& moment) const;
  // When `moment` comes in the run. An absent or earlier moment gives the run's start.
  Instant instant_of(const std::optional<Moment>& moment) const;

  const Origin& origin_of(const UncertainInput& input) const {
    return document.find("uncertain")->find(input.name)->origin;
  }
  // Adds a problem at the place where `key` was written.
  void complain(Problems& problems, const std::string& key, const std::string& message) const;
  [[noreturn]] void refuse_key(const std::string& key, const std::string& message) const;
};

}  // namespace racksim
