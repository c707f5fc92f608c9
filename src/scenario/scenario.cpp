#include "scenario/scenario.hpp"

#include <algorithm>

#include "base/invariant.hpp"

namespace racksim {
namespace {

template <class Entry>
const Entry& entry_named(const std::vector<Entry>& entries, const std::string& name) {
  for (const Entry& entry : entries) {
    if (entry.name == name) return entry;
  }
  report_broken_invariant("a scenario holds each platform and fabric that it names");
}

}  // namespace

const Platform& Scenario::platform(const std::string& platform_name) const {
  return entry_named(platforms, platform_name);
}

const Platform& Scenario::platform_or_default(
    const std::optional<std::string>& platform_name) const {
  return platform(platform_name.value_or(cluster.platform));
}

std::vector<const Platform*> Scenario::platforms_in_use() const {
  std::vector<const Platform*> in_use;
  const auto add = [&](const std::optional<std::string>& platform_name) {
    const Platform* const named = &platform_or_default(platform_name);
    if (std::count(in_use.begin(), in_use.end(), named) == 0) in_use.push_back(named);
  };
  for (const BuildingGroup& group : cluster.buildings) add(group.platform);
  for (const Job& job : jobs) {
    if (cluster.buildings.empty() && !job.borrows) add(job.platform);
  }
  if (in_use.empty()) add({});
  return in_use;
}

const Fabric& Scenario::fabric(const std::string& fabric_name) const {
  return entry_named(fabrics, fabric_name);
}

std::vector<std::string> Scenario::job_names() const {
  std::vector<std::string> names;
  for (const Job& job : jobs) {
    if (!job.name.empty()) names.push_back(job.name);
  }
  return names;
}

CoolingKind Scenario::cooling_of(const BuildingGroup& hall) const {
  return hall.cooling.value_or(
      cluster.cooling.value_or(cooling.plainest_for(platform_or_default(hall.platform).power)));
}

Duration Scenario::time_until(const Moment& moment) const {
  return moment.is_date ? moment.offset - start.value().offset : moment.offset;
}

Instant Scenario::instant_of(const std::optional<Moment>& moment) const {
  return moment ? time_zero + std::max(no_time, time_until(*moment)) : time_zero;
}

void Scenario::refuse_key(const std::string& key, const std::string& message) const {
  refuse(nearest_node(document, key).origin, key, message);
}

void Scenario::complain(Problems& problems, const std::string& key,
                        const std::string& message) const {
  problems.add(nearest_node(document, key).origin, key, message);
}

const std::vector<std::string>& component_names() {
  static const std::vector<std::string> names = {
      "gpu",  "host",  "nvlink_switch", "domain",    "pod",      "building", "cooling_unit",
      "site", "optic", "fabric_switch", "bag_plane", "bag_link", "hub",      "storage"};
  return names;
}

const std::vector<std::string>& cooling_names() {
  static const std::vector<std::string> names = {"air", "air_assisted", "facility_liquid"};
  return names;
}

const std::string& name_of(Component component) {
  return component_names()[static_cast<std::size_t>(component)];
}

bool Scenario::has_range(const std::string& key) const {
  return std::ranges::count(uncertain, key, &UncertainInput::name) > 0;
}

}  // namespace racksim
