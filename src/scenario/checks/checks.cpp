#include "scenario/checks/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

// "0, 4, 8 and so on, up to 68".
std::string multiples(int step, int most) {
  std::vector<std::string> values;
  for (int value = 0; value <= most && values.size() < 3; value += step) {
    values.push_back(std::to_string(value));
  }
  if (most < 3 * step) return one_of(values);
  return fmt::format("{} and so on, up to {}", join(values, ", "), most);
}

void check_spare_gpus(const Scenario& scenario, const Platform& platform, int spare_gpus, int unit,
                      const std::string& key, const std::string& other_remedy, Problems& problems) {
  const int most = platform.gpus_per_domain() - unit;
  if (spare_gpus > most) {
    scenario.complain(
        problems, key,
        fmt::format("{} spare GPUs leave the job no whole host of the {} GPUs in a {} "
                    "domain. Use {}{}",
                    spare_gpus, platform.gpus_per_domain(), quote(platform.name),
                    multiples(unit, most), other_remedy));
  } else if (spare_gpus % unit != 0) {
    const int below = spare_gpus - spare_gpus % unit;
    scenario.complain(
        problems, key,
        fmt::format("{} spare GPUs are no whole number of {} hosts, which have {}. "
                    "Use {} or {}{}",
                    spare_gpus, quote(platform.name), unit, below, below + unit, other_remedy));
  }
}

void check_platforms(const Scenario& scenario, Problems& problems) {
  for (const Platform& platform : scenario.platforms) {
    const std::string key = "platforms." + platform.name;
    if (platform.gpus_per_domain() > most_gpus_in_building) {
      scenario.complain(problems, key + ".hosts_per_domain",
                        fmt::format("a domain must fit a building's {} GPUs. Use at most {} hosts",
                                    with_commas(most_gpus_in_building),
                                    most_gpus_in_building / platform.gpus_per_host));
    }
    check_spare_gpus(scenario, platform, platform.spare_gpus, platform.gpus_per_host,
                     key + ".spare_gpus", "", problems);
  }
  const Spares& spares = scenario.cluster.spares;
  if (!spares.gpus_per_domain) return;
  for (const Platform* platform : scenario.platforms_in_use()) {
    check_spare_gpus(scenario, *platform, *spares.gpus_per_domain,
                     spares.unit == SpareUnit::gpu ? 1 : platform->gpus_per_host,
                     "cluster.spares.gpus_per_domain", ", or null for each platform's usual number",
                     problems);
  }
}

void check_buildings(const Scenario& scenario, Problems& problems) {
  std::int64_t buildings = 0;
  std::int64_t gpus = 0;
  int index = 0;
  for (const BuildingGroup& group : scenario.cluster.buildings) {
    const Platform& platform = scenario.platform_or_default(group.platform);
    const std::int64_t group_gpus = std::int64_t{group.domains} * platform.gpus_per_domain();
    if (group_gpus > most_gpus_in_building) {
      scenario.complain(problems, fmt::format("cluster.buildings.{}.domains", index),
                        fmt::format("{} are {} GPUs, and a building's fabric holds {}. Use at most "
                                    "{}, and raise `count`",
                                    counted(group.domains, "domain"), with_commas(group_gpus),
                                    with_commas(most_gpus_in_building),
                                    with_commas(platform.most_domains_in_building())));
    } else {
      gpus += group_gpus * group.count;
    }
    buildings += group.count;
    ++index;
  }
  if (buildings > most_buildings || gpus > most_gpus) {
    scenario.complain(problems, "cluster.buildings",
                      fmt::format("found {} with {} GPUs; at most {} with {} are accepted",
                                  counted(buildings, "building"), with_commas(gpus),
                                  with_commas(most_buildings), with_commas(most_gpus)));
  }
}

void check_faults(const Scenario& scenario, Problems& problems) {
  const Faults& faults = scenario.faults;
  const auto in_use = scenario.platforms_in_use();
  const bool has_switches = std::any_of(in_use.begin(), in_use.end(), [](const Platform* platform) {
    return platform->nvlink_switches > 0;
  });
  bool has_shares = false;
  for (const FaultClass& fault_class : faults.classes) {
    const std::string key = "faults.classes." + fault_class.name;
    has_shares = has_shares || (fault_class.share && !fault_class.mtbi);
    if (fault_class.share && !fault_class.mtbi && !faults.mtbi) {
      scenario.complain(problems, key + ".share",
                        "a share needs `faults.mtbi`. Give that, or an mtbf instead");
    }
    if (fault_class.share && is_facility(fault_class.component)) {
      scenario.complain(problems, key + ".share",
                        "the facility's faults have no share of the MTBI. Give an mtbf instead");
    }
    if (fault_class.component == Component::nvlink_switch && !fault_class.share && !has_switches) {
      scenario.complain(problems, key + ".component",
                        "this cluster has no NVLink switch trays. Use domain");
    }
  }
  if (faults.mtbi && !has_shares && faults.preset.empty()) {
    scenario.complain(problems, "faults.mtbi",
                      "it has no effect without a preset. Add `preset: muse-wonder`, or remove it");
  }
}

void check_dates(const Scenario& scenario, Problems& problems) {
  int index = 0;
  for (const BuildingGroup& group : scenario.cluster.buildings) {
    if (group.in_service) {
      check_anchored(scenario, *group.in_service,
                     fmt::format("cluster.buildings.{}.in_service", index), problems);
    }
    ++index;
  }
}

}  // namespace

bool check_anchored(const Scenario& scenario, const Moment& moment, const std::string& key,
                    Problems& problems) {
  if (!moment.is_date || scenario.start) return true;
  scenario.complain(
      problems, key,
      "a date needs the day on which the run begins. Give `start`, or a time such as 90d");
  return false;
}

void check_not_past(const Scenario& scenario, const Moment& moment, const std::string& key,
                    Problems& problems) {
  if (!check_anchored(scenario, moment, key, problems) || scenario.time_until(moment) >= no_time)
    return;
  scenario.complain(problems, key,
                    "this is before `start`, so the run does not reach it. Give a later date, or "
                    "remove the entry");
}

void check_across_keys(const Scenario& scenario, Problems& problems) {
  const Problems of_form = problems;
  const auto sound = [&](const std::vector<std::string>& keys) {
    return std::none_of(keys.begin(), keys.end(),
                        [&](const std::string& key) { return of_form.touch(key); });
  };
  std::vector<std::string> of_hardware{"platforms", "cluster.platform", "cluster.buildings"};
  for (const Job& job : scenario.jobs) {
    if (job.platform) of_hardware.push_back(job.key("platform"));
  }
  if (sound(of_hardware)) {
    if (sound({"cluster.spares.gpus_per_domain", "cluster.spares.unit"})) {
      check_platforms(scenario, problems);
    }
    check_buildings(scenario, problems);
    if (sound({"faults"})) check_faults(scenario, problems);
    if (sound({"cooling", "cluster.cooling"})) check_cooling(scenario, problems);
    if (sound({"power", "start"})) check_power(scenario, problems);
  }
  check_jobs(scenario, of_form, problems);
  if (sound({"start", "cluster.buildings"})) check_dates(scenario, problems);
  if (sound({"cluster.bag", "cluster.buildings"})) check_hubs(scenario, problems);
  if (sound({"faults"})) check_network_faults(scenario, problems);
  if (sound({"start", "faults", "maintenance"})) check_patterns(scenario, problems);
  if (sound({"faults", "cost", "power", "platforms", "cluster", "job", "jobs"}))
    check_supply(scenario, problems);
}

}  // namespace racksim
