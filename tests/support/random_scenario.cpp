#include "support/random_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "plan/bursts.hpp"
#include "racksim/input_error.hpp"
#include "support/random_faults.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

enum class Mix { one_job, modelled, shared };

class Generator : FaultWriter {
 public:
  Generator(std::uint64_t seed, std::uint64_t attempt, Mix mix)
      : FaultWriter(Random(seed, attempt)), shared_(mix == Mix::shared) {
    modelled_ = mix == Mix::modelled;
    has_designs_ = !modelled_;
    set("seed", seed);
  }

  // Empty if its work does not fit its buildings or its spares, or a burst its scope.
  std::string write() {
    on_grid_ = chance(0.5);
    minutes_ = between(30, 300);
    set("duration", fmt::format("{}min", minutes_));
    set("replications", 1);
    if (chance(0.3)) set("warmup", time(1, 200));
    has_model_ = modelled_ || chance(0.25);
    has_patterns_ = !modelled_ && chance(0.6);
    has_power_ = !modelled_ && chance(0.5);
    if (!modelled_) add_cooling();
    if (has_power_) add_power();
    add_platforms();
    add_cluster_and_job();
    add_checkpoints();
    add_recovery();
    const bool learns = !modelled_ && chance(0.2);
    if (learns) add_rollouts(slice_);
    const SharedScenario so_far = scenario_from(text_);
    Layout layout;
    try {
      layout = lay_out(*so_far);
    } catch (const InputError&) {
      if (!shared_ && !learns && learners_ == 0 && !may_degrade_) throw;
      return "";
    }
    const JobId last{static_cast<int>(so_far->jobs.size()) - 1};
    add_steps(std::find_if(layout.holdings.begin(), layout.holdings.end(),
                           [&](const Holding& holding) { return holding.job == last; })
                  ->gpus *
              std::max(learners_, 1));
    indent_.clear();
    add_faults(layout);
    add_maintenance();
    const SharedScenario whole = scenario_from(text_);
    try {
      check_burst_sizes(*whole, layout);
    } catch (const InputError&) {
      return "";
    }
    return text_;
  }

 private:
  void add_platforms() {
    gpus_per_host_ = 1 << between(0, 2);
    hosts_ = between(1, 6);
    open("platforms");
    for (const bool second : {false, true}) {
      open(second ? "  second" : "  small");
      set("    gpus_per_host", gpus_per_host_);
      set("    hosts_per_domain", hosts_ + (second ? between(0, 1) : 0));
      set("    nvlink_switches", between(0, 2));
      set("    scale_out", any_of({"0.3GB/s", "1GB/s", "100GB/s"}));
      if (shared_) set("    compute", "1PFLOPS");
      if (shared_) set("    hbm_bandwidth", "1TB/s");
      if (has_power_) set("    power", second ? "50kW" : "10kW");
      set(second ? "    price" : "    purchase_price", second ? 2 : 400'000);
      if (second) set("    speed", any_of({"0.4", "1", "1.56"}));
    }
    set("  other", "{based_on: clemente, speed: 1.3, price: 3}");
    set("cost", has_power_ ? "{crew_hour: 90, kwh: 0.1}" : "{crew_hour: 90}");
  }

  void add_cluster_and_job() {
    const bool unit_gpu = chance(0.3);
    const int spare_gpus = unit_gpu ? between(0, gpus_per_host_ * (hosts_ - 1))
                                    : gpus_per_host_ * between(0, hosts_ - 1);
    const int slice = slice_ = gpus_per_host_ * hosts_ - spare_gpus;
    const int spare_domains = between(0, shared_ ? 4 : 2);
    if (chance(0.7)) replica_gpus_ = chance(0.5) ? slice * between(1, 3) : between(1, 3 * slice);
    may_degrade_ = replica_gpus_ >= slice;
    add_design([&] { learners_ = chance(0.25) ? between(1, 3) : 0; });
    const int parts = std::max(learners_, 1);
    open("cluster");
    set("  platform", "small");
    set("  pod_domains", between(1, 4));
    set("  storage", fmt::format("{{bandwidth: {}MB/s}}", between(300, 3000)));
    open("  spares");
    set("    gpus_per_domain", spare_gpus);
    set("    domains", spare_domains);
    set("    pool", any_of({"building", "cluster"}));
    set("    unit", unit_gpu ? "gpu" : "host");
    if (shared_) set("    shared", chance(0.75));
    if (pattern(0.3)) {
      open("    cold");
      set("      domains", any_of({"1", "50%", "100%"}));
      set("      bring_in", time(0, 20));
    }
    const bool given = modelled_ || chance(0.6);
    const int hubs = add_bag(given ? between(1, 4) : 1);
    if (given) add_buildings(spare_domains, hubs);
    if (shared_) {
      add_other_jobs(slice, spare_domains > 0);
      open_job("last");
      set("  priority", between(0, 2));
    } else {
      open("job");
    }
    if (given && chance(0.7)) {
      set("  gpus", "fill");
    } else if (replica_gpus_ > 0) {
      // Given buildings have room for five slices at least.
      const int most = given ? 5 / divide_up(replica_gpus_, slice) : 6;
      set("  gpus", parts * replica_gpus_ * between(1, divide_up(most, parts)));
    } else {
      set("  gpus", parts * between(1, (given ? 5 : 6) * slice / parts));
    }
    set("  balance", any_of({"even", "speed"}));
  }

  std::string link_keys() {
    const std::string distance = any_of({"0km", "2km", "9km", "100km", "3000km"});
    // The widest has several ports, so that one optic does not cut it.
    const int megabytes = chance(0.2) ? 400'000 : between(100, 3000);
    const int planes = between(1, 4);
    return fmt::format("distance: {}, bandwidth: {}MB/s, planes: {}", distance, megabytes, planes);
  }

  // A tree of hubs, or a ring.
  int add_bag(int hubs) {
    set("  fabric", any_of({"dsf", "nsf"}));
    open("  bag");
    set("    rerouted", any_of({"100%", "100%", "50%", "0%"}));
    open("    hubs");
    for (int hub = 0; hub < hubs; ++hub) text_ += fmt::format("      - h{}\n", hub);
    if (hubs == 1) return hubs;
    const bool ring = chance(0.5);
    open("    links");
    for (int hub = 1; hub < hubs + (ring ? 1 : 0); ++hub) {
      const int from = ring ? hub - 1 : between(0, hub - 1);
      text_ += fmt::format("      - {{from: h{}, to: h{}, {}}}\n", from, hub % hubs, link_keys());
    }
    return hubs;
  }

  // The first is there from the start, and has room for a replica.
  void add_buildings(int spare_domains, int hubs) {
    const bool mixed = chance(0.4);
    const bool grows = chance(0.4);
    open("  buildings");
    for (int index = 0, count = between(2, 4); index < count; ++index) {
      std::string keys = link_keys();
      keys += fmt::format(", domains: {}",
                          spare_domains + between(index == 0 ? 3 : 2, shared_ ? 8 : 5));
      keys += fmt::format(", hub: h{}", between(0, hubs - 1));
      if (chance(0.3)) keys += ", fabric: " + any_of({"dsf", "nsf"});
      if (mixed && chance(0.5)) keys += ", platform: second";
      if (grows && index > 0 && chance(0.7)) keys += ", in_service: " + time(0, minutes_);
      if (!modelled_ && chance(0.15)) keys += ", count: 2";
      if (!modelled_ && chance(0.3)) keys += ", cooling: facility_liquid";
      if (has_power_ && chance(0.15)) keys += ", power_limit: " + share_between(50, 100);
      text_ += fmt::format("    - {{{}}}\n", keys);
    }
  }

  bool shared_;
  bool has_power_ = false;
  int gpus_per_host_ = 0;
  int hosts_ = 0;
  int slice_ = 0;
};

int from_environment(const char* name, int usual) {
  const char* const asked = std::getenv(name);
  return asked != nullptr ? std::stoi(asked) : usual;
}

std::string first_that_fits(std::uint64_t seed, Mix mix) {
  for (std::uint64_t attempt = 0; attempt < 100; ++attempt) {
    if (std::string text = Generator(seed, attempt, mix).write(); !text.empty()) return text;
  }
  throw std::logic_error("no random scenario fits its hardware");
}

}  // namespace

std::string random_scenario(std::uint64_t seed) {
  return first_that_fits(seed, Mix::one_job);
}

std::string random_shared_scenario(std::uint64_t seed) {
  return first_that_fits(seed, Mix::shared);
}

std::string random_mixed_scenario(std::uint64_t seed) {
  return seed % 3 == 0 ? random_shared_scenario(seed) : random_scenario(seed);
}

std::string random_modelled_scenario(std::uint64_t seed) {
  return first_that_fits(seed, Mix::modelled);
}

std::vector<int> random_seeds(int usual) {
  std::vector<int> seeds(from_environment("RACKSIM_RANDOM_SCENARIOS", usual));
  std::iota(seeds.begin(), seeds.end(), from_environment("RACKSIM_FIRST_SCENARIO", 0));
  return seeds;
}

}  // namespace racksim::testing
