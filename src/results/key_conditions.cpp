#include "results/key_conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <map>

#include "base/text.hpp"
#include "model/faults/trace_faults.hpp"

namespace racksim {
namespace {

// A key with the scenario around it.
struct KeyInPlan : KeyPlace {
  const Plan& plan;
  const Scenario& scenario;
  const Layout& layout;
  KeyConditions::Components failing;
  bool script_detects_as_usual;

  bool fails(std::initializer_list<Component> components) const {
    return std::ranges::any_of(components, [&](Component each) { return failing[number(each)]; });
  }
  bool fails_outside_network() const {
    return (failing << (failing.size() - number(Component::optic))).any();
  }
  bool fails_in_network() const { return (failing >> number(Component::optic)).any(); }
  bool fails_in_fabric() const { return fails({Component::optic, Component::fabric_switch}); }

  bool any_class(auto holds) const { return std::ranges::any_of(scenario.faults.classes, holds); }
  bool any_job(auto holds) const { return std::ranges::any_of(plan.jobs, holds); }
  bool any_building(auto holds) const { return std::ranges::any_of(layout.buildings, holds); }
  bool any_platform(auto holds) const { return std::ranges::any_of(layout.platforms, holds); }
  bool any_pool(auto holds) const { return std::ranges::any_of(layout.pools, holds); }
  // Whether some building goes by the cluster's value for this key of its own.
  bool is_left_open(auto member) const {
    const auto& groups = scenario.cluster.buildings;
    return groups.empty() || std::ranges::any_of(groups, [&](const BuildingGroup& group) {
             return !(group.*member);
           });
  }

  template <class Entry>
  const Entry& entry_in(const std::vector<Entry>& entries) const {
    return *std::ranges::find(entries, name, &Entry::name);
  }
  const FaultClass& fault_class() const { return entry_in(scenario.faults.classes); }
  const Spares& spares() const { return scenario.cluster.spares; }
  const Power& power() const { return scenario.power.value(); }
  const Serving& serving() const { return job->given->serving.value(); }
  bool is_built(std::string_view platform) const {
    return any_platform([&](const Platform& each) { return each.name == platform; });
  }
  bool is_reached(const Moment& at) const { return scenario.time_until(at) < scenario.duration; }

  bool has_traffic() const {
    return plan.senders() != 0 ||
           any_job([](const JobPlan& each) { return each.training.replica_state > 0; });
  }
  bool can_lose_power() const {
    return plan.power && (plan.power->has_limits || !power().grid.empty());
  }
  bool can_be_interrupted() const {
    return failing.any() || can_lose_power() || !scenario.maintenance.rollouts.empty() ||
           layout.has_borrowers() ||
           any_building([](const Building& each) { return each.in_service > time_zero; });
  }
};

struct Need {
  bool (*holds)(const KeyInPlan& key);
  std::string_view lack;
  std::string (*missing)(const KeyInPlan& key) = nullptr;  // What stands for {} in `lack`.
};

bool holds_a_date(const Node& node) {
  const bool is_moment = node.name == "at" || node.name == "in_service";
  return (is_moment && node.text.find('-') == 4) ||
         std::ranges::any_of(node.children, holds_a_date);
}

// The kind of cooling in a pattern such as `cooling.air.most`.
CoolingKind cooling_in(const KeyInPlan& key) {
  const std::string_view rest = std::string_view(key.pattern).substr(key.pattern.find('.') + 1);
  const auto& names = cooling_names();
  return static_cast<CoolingKind>(std::ranges::find(names, rest.substr(0, rest.find('.'))) -
                                  names.begin());
}

bool point_acts(const KeyInPlan& key, const std::vector<RatePoint>& points) {
  const RatePoint& point = points[key.index];
  return key.is_reached(point.at) ||
         (point.ramp && (key.index == 0 || key.is_reached(points[key.index - 1].at)));
}

namespace needs {

// The run.

constexpr std::string_view late = "the run ends first. Raise `duration`";
constexpr Need date{
    [](const KeyInPlan& key) {
      const std::optional<CrewShift>& shift = key.scenario.faults.shop.shift;
      return holds_a_date(key.scenario.document) || (shift && shift->days < 7) ||
             key.any_job([](const JobPlan& job) { return job.training.work.has_value(); });
    },
    "no key is a date, and no work has an end to date. Give a date, as under `maintenance`"};
constexpr Need lasting_faults{[](const KeyInPlan& key) {
                                return !key.scenario.faults.classes.empty() ||
                                       key.scenario.faults.trace;
                              },
                              "nothing fails at random. Add `faults.preset`, a class or a trace"};
constexpr Need hosts_down_today{
    [](const KeyInPlan& key) { return key.scenario.today.value().hosts_down > 0; },
    "no host is down today. Give `today.hosts_down`"};
constexpr Need interruption{[](const KeyInPlan& key) { return key.can_be_interrupted(); },
                            "nothing can interrupt a job. Add `faults`"};
constexpr Need stop{[](const KeyInPlan& key) {
                      return key.can_be_interrupted() || !key.scenario.maintenance.stops.empty();
                    },
                    "nothing can stop a job. Add `faults` or `maintenance`"};

// Hardware.

constexpr Need used_platform{[](const KeyInPlan& key) {
                               return key.is_built(key.name) ||
                                      key.any_job([&](const JobPlan& job) {
                                        return job.given->reference_platform == key.name;
                                      });
                             },
                             "no building holds that platform. Name it in `cluster.platform`"};
constexpr Need built_platform{[](const KeyInPlan& key) { return key.is_built(key.name); },
                              used_platform.lack};
constexpr Need all_prices{
    [](const KeyInPlan& key) {
      return !key.any_platform([](const Platform& each) { return !each.has_a_price(); });
    },
    "costs need a price for each platform. Add `platforms.{}.price`",
    [](const KeyInPlan& key) {
      return printable(std::ranges::find_if(key.layout.platforms, [](const Platform& each) {
                         return !each.has_a_price();
                       })->name);
    }};
constexpr Need serving_on_it{
    [](const KeyInPlan& key) {
      return key.any_job([&](const JobPlan& job) {
        return job.serving &&
               key.scenario.platform_or_default(job.given->platform).name == key.name;
      });
    },
    "no job serves on that platform. For training, change its `speed`"};
constexpr Need model{
    [](const KeyInPlan& key) {
      return key.any_job([](const JobPlan& job) { return job.given->model.has_value(); });
    },
    "no job has a `model`. Give one a model"};
constexpr Need switch_tray_faults{
    [](const KeyInPlan& key) { return key.fails({Component::nvlink_switch}); },
    "no switch tray fails. Add a class for `nvlink_switch`"};
constexpr Need usual_slice{
    [](const KeyInPlan& key) {
      return !key.spares().gpus_per_domain ||
             nearest_node(key.scenario.document, "cluster.spares.gpus_per_domain").is_default ||
             key.any_class([](const FaultClass& each) { return each.share.has_value(); });
    },
    "`cluster.spares.gpus_per_domain` takes its place. Set that to null"};
constexpr Need open_platform{[](const KeyInPlan& key) {
                               const bool is_sized = key.scenario.cluster.buildings.empty();
                               return (!is_sized && key.is_left_open(&BuildingGroup::platform)) ||
                                      key.any_job([&](const JobPlan& job) {
                                        return !job.given->platform && (is_sized || job.serving);
                                      });
                             },
                             "each building or job names its own platform. Change it there"};
constexpr Need rerouted_switch_tray{
    [](const KeyInPlan& key) {
      const auto is_rerouted = [](const auto& fault) {
        return fault.component == Component::nvlink_switch &&
               static_cast<bool>(fault.rerouted.value_or(0));
      };
      return key.any_class(is_rerouted) ||
             std::ranges::any_of(key.scenario.faults.script, is_rerouted);
    },
    "no fault of a switch tray is ridden through. Give a class of `nvlink_switch` `rerouted`"};
constexpr Need pods{[](const KeyInPlan& key) {
                      const auto copies_by_pod = [](const JobPlan& job) {
                        const auto& memory = job.given->checkpoint.memory;
                        return memory && memory->peer == MemoryPeer::pod;
                      };
                      return key.fails({Component::pod}) ||
                             !key.scenario.maintenance.rollouts.empty() ||
                             key.any_job(copies_by_pod) ||
                             key.any_class([](const FaultClass& each) {
                               return each.burst && each.burst->scope == BurstScope::pod;
                             });
                    },
                    "nothing acts on a pod. Add a class for `pod`, or a roll-out"};

// Spares.

constexpr Need choice_of_spares{
    [](const KeyInPlan& key) {
      return key.scenario.cluster.buildings.empty() || key.layout.buildings.size() > 1 ||
             key.any_job([](const JobPlan& job) { return !job.given->gpus && !job.serving; });
    },
    "all that the jobs leave of the one building is spare. Change its `domains`"};
constexpr Need spare_domains{
    [](const KeyInPlan& key) {
      return key.any_pool([](const Pool& pool) { return pool.spare_domains() > 0; });
    },
    "there are no spare domains. Raise `cluster.spares.domains`"};
constexpr Need cold_spares{
    [](const KeyInPlan& key) {
      return key.spares().cold.value().bring_in == no_time ||
             key.any_pool([](const Pool& pool) { return pool.cold_spares > 0; });
    },
    "no spare domain is cold. Raise `cluster.spares.cold.domains`"};
constexpr Need remote_spares{
    [](const KeyInPlan& key) {
      return key.plan.senders() != 0 &&
             key.any_pool([](const Pool& pool) { return pool.sections.size() > 1; });
    },
    "no spare in another building can slow a job. That takes `cluster.spares.pool: cluster`, and a "
    "`model` or a checkpoint's `size`"};
constexpr Need spare_gpus{[](const KeyInPlan& key) {
                            return key.any_platform([&](const Platform& each) {
                              return key.spares().slice_of(each) < each.gpus_per_domain();
                            });
                          },
                          "no GPU of a domain is idle. Raise `cluster.spares.gpus_per_domain`"};
constexpr Need single_gpus{[](const KeyInPlan& key) {
                             return key.fails({Component::gpu}) ||
                                    key.any_platform([&](const Platform& each) {
                                      return key.spares().slice_of(each) % each.gpus_per_host != 0;
                                    });
                           },
                           "no single GPU fails. Add a class for `gpu`"};
constexpr Need several_buildings{
    [](const KeyInPlan& key) { return key.layout.buildings.size() > 1; },
    "there is only one building. Give several under `cluster.buildings`"};
constexpr Need several_jobs{[](const KeyInPlan& key) { return key.plan.jobs.size() > 1; },
                            "there is only one job. Give several under `jobs`"};

// The network.

constexpr Need sized_checkpoint{
    [](const KeyInPlan& key) {
      return key.any_job([](const JobPlan& job) { return job.training.checkpoint_bytes > 0; });
    },
    "no checkpoint has a size. Give a job `checkpoint.size` in place of `persist`"};
constexpr Need traffic{[](const KeyInPlan& key) { return key.has_traffic(); },
                       "nothing crosses the network. Give a job a `model` or `checkpoint.size`"};
constexpr Need traffic_or_optic_faults{
    [](const KeyInPlan& key) { return key.has_traffic() || key.fails({Component::optic}); },
    traffic.lack};
// A job of a given size takes the nearest buildings first, which tells where they differ.
constexpr Need use_of_distance{
    [](const KeyInPlan& key) {
      const Building& first = key.layout.buildings[BuildingId{0}];
      const auto differs = [&](const Building& other) {
        return other.platform != first.platform || other.domains.size() != first.domains.size() ||
               other.cooling != first.cooling || other.power_limit || first.power_limit;
      };
      return traffic_or_optic_faults.holds(key) ||
             (key.any_building(differs) &&
              key.any_building([](const Building& building) { return building.active_gpus == 0; }));
    },
    traffic.lack};
constexpr Need traffic_or_fabric_faults{
    [](const KeyInPlan& key) { return key.has_traffic() || key.fails_in_fabric(); }, traffic.lack};
constexpr Need traffic_or_network_faults{
    [](const KeyInPlan& key) { return key.has_traffic() || key.fails_in_network(); }, traffic.lack};
constexpr Need use_of_ports{[](const KeyInPlan& key) {
                              return traffic_or_fabric_faults.holds(key) ||
                                     serving_on_it.holds(key);
                            },
                            traffic.lack};
constexpr Need fabric_faults{
    [](const KeyInPlan& key) { return key.fails_in_fabric(); },
    "no part of a fabric fails. Add a class for `optic` or `fabric_switch`"};
constexpr Need fabric_switch_faults{
    [](const KeyInPlan& key) { return key.fails({Component::fabric_switch}); },
    "no switch of a fabric fails. Add a class for `fabric_switch`"};
constexpr Need optic_faults{[](const KeyInPlan& key) { return key.fails({Component::optic}); },
                            "no optic fails. Add a class for `optic`"};
constexpr Need plane_faults{[](const KeyInPlan& key) { return key.fails({Component::bag_plane}); },
                            "no plane fails. Add a class for `bag_plane`"};
constexpr Need class_by_optic{
    [](const KeyInPlan& key) {
      return key.any_class([](const FaultClass& each) {
        return each.component == Component::optic && !each.mtbf_seconds;
      });
    },
    "no class goes by the optics' own rates. Add one for `optic`, without an `mtbf`"};
constexpr Need fitted_optic{[](const KeyInPlan& key) {
                              const NetworkLayout& network = key.layout.network;
                              const auto has_it = [&](const auto& part) {
                                return network.optic_kinds[part.optic].name == key.name;
                              };
                              return std::ranges::any_of(network.fabrics, has_it) ||
                                     std::ranges::any_of(network.links, has_it);
                            },
                            "no link has that optic. `racksim topology` shows those in use"};
constexpr Need used_fabric{[](const KeyInPlan& key) {
                             return std::ranges::any_of(key.layout.network.fabrics,
                                                        [&](const FabricLayout& each) {
                                                          return each.kind.name == key.name;
                                                        });
                           },
                           "no building has that fabric. Name it in `cluster.fabric`"};
constexpr Need class_rerouted_by_fabric{
    [](const KeyInPlan& key) {
      return key.any_class([](const FaultClass& each) {
        return !each.rerouted &&
               (each.component == Component::optic || each.component == Component::fabric_switch);
      });
    },
    "no class goes by it. Add one for `optic` or `fabric_switch`, without its own `rerouted`"};
constexpr Need class_rerouted_by_bag{
    [](const KeyInPlan& key) {
      return key.any_class([](const FaultClass& each) {
        return !each.rerouted && is_network(each.component) &&
               each.component != Component::fabric_switch && each.component != Component::storage;
      });
    },
    "no class goes by it. Add one for a part of BAG, without its own `rerouted`"};
constexpr Need open_oversubscription{
    [](const KeyInPlan& key) { return !key.scenario.cluster.bag.oversubscription; },
    "`cluster.bag.oversubscription` takes its place. Set that to null"};
constexpr Need open_planes{[](const KeyInPlan& key) {
                             return key.is_left_open(&BuildingGroup::planes) ||
                                    std::ranges::any_of(
                                        key.scenario.cluster.bag.links,
                                        [](const HubLink& link) { return !link.planes; });
                           },
                           "each building and link gives its own. Change it there"};
template <auto Member>
constexpr Need open_in_a_building{
    [](const KeyInPlan& key) { return key.is_left_open(Member); },
    "each building gives its own value. Change it under `cluster.buildings`"};
constexpr Need topology_command{[](const KeyInPlan&) { return false; },
                                "it only counts chassis. `racksim topology` shows them"};

// Faults and their remedies.

constexpr Need class_with_share{
    [](const KeyInPlan& key) {
      return key.any_class([](const FaultClass& each) { return each.share && !each.mtbi; });
    },
    "each class has its own `mtbf` or `mtbi`. Change those, or their `scale`"};
constexpr Need class_without_idle_factor{
    [](const KeyInPlan& key) {
      return key.any_class(
          [](const FaultClass& each) { return !is_network(each.component) && !each.idle_factor; });
    },
    "no class goes by it. Add one outside the network, without its own `idle_factor`"};
constexpr Need ageing{[](const KeyInPlan& key) { return key.fault_class().ages(); },
                      "an exponential lifetime does not depend on age. Use weibull or lognormal"};
constexpr Need larger_burst{
    [](const KeyInPlan& key) { return key.fault_class().burst.value().size > 1; },
    "each burst is a single fault. Raise its `size`"};
constexpr Need fault_in_time{[](const KeyInPlan& key) {
                               return key.scenario.faults.script[key.index].at <
                                      key.scenario.duration;
                             },
                             late};
constexpr Need point_in_time{
    [](const KeyInPlan& key) { return point_acts(key, key.scenario.faults.timeline); }, late};
constexpr Need class_point_in_time{
    [](const KeyInPlan& key) { return point_acts(key, key.fault_class().timeline); }, late};
constexpr Need several_tiles{[](const KeyInPlan& key) {
                               return tiles_of(key.scenario.faults.trace.value(), key.layout) > 1;
                             },
                             "one copy of the log covers the fleet. It takes a larger fleet"};
constexpr Need lemons{
    [](const KeyInPlan& key) { return key.scenario.faults.lemons.value().share > 0; },
    "no host is a lemon. Raise `faults.lemons.share`"};
constexpr Need worse_lemons{
    [](const KeyInPlan& key) { return key.scenario.faults.lemons.value().factor > 1; },
    "a lemon fails no more often than other hosts. Raise `faults.lemons.factor`"};
constexpr Need repairs{[](const KeyInPlan& key) { return key.failing.any(); },
                       "nothing fails. Add `faults.preset` or a class"};
constexpr Need repairs_with_the_part{
    [](const KeyInPlan& key) {
      const Faults& faults = key.scenario.faults;
      const SparePart& part = key.entry_in(faults.shop.parts);
      return part.stock > 0 || faults.trace || !faults.script.empty() ||
             key.any_class([&](const FaultClass& given) {
               return given.repair.mean() > no_time &&
                      std::ranges::count(part.classes, given.name) > 0;
             });
    },
    "its classes need no repair. Name one whose `repair` is above 0s"};
constexpr Need paid_crews{
    [](const KeyInPlan& key) { return key.failing.any() || key.scenario.faults.shop.crews; },
    "no crew ever works. Add `faults.preset` or a class"};
constexpr Need cloud_contract{
    [](const KeyInPlan& key) { return key.scenario.cost.billed == Billed::job; },
    "no provider bills the job. Set `cost.billed: job`"};
constexpr Need own_upkeep{
    [](const KeyInPlan& key) { return key.scenario.cost.billed == Billed::fleet; },
    "the provider pays for that under `cost.billed: job`. Remove it"};
constexpr Need something_bought{
    [](const KeyInPlan& key) {
      return key.any_platform([](const Platform& each) {
        return each.purchase_price.has_value();
      }) || std::ranges::any_of(key.scenario.faults.shop.parts,
                                [](const SparePart& part) { return part.price && part.stock > 0; });
    },
    "nothing is bought. Give a platform a `purchase_price`"};
constexpr Need hardware_repairs{
    [](const KeyInPlan& key) { return key.fails_outside_network(); },
    "nothing outside the network fails. Add `faults.preset` or a class"};
constexpr Need host_repairs{[](const KeyInPlan& key) {
                              return key.fails({Component::gpu, Component::host});
                            },
                            "no host or GPU fails. Add `faults.preset` or a class"};
constexpr Need bad_diagnoses{[](const KeyInPlan& key) {
                               const Diagnosis& diagnosis =
                                   key.scenario.faults.shop.diagnosis.value();
                               return diagnosis.missed > 0 || diagnosis.wrong > 0;
                             },
                             "each diagnosis is right. Raise `missed` or `wrong`"};
constexpr Need relapses{
    [](const KeyInPlan& key) { return key.scenario.faults.shop.relapse.value().share > 0; },
    "each repair holds. Raise `faults.shop.relapse.share`"};
constexpr Need predictions{
    [](const KeyInPlan& key) { return key.scenario.faults.prediction.value().recall > 0; },
    "no fault is warned of. Raise `faults.prediction.recall`"};
constexpr Need stop_in_time{[](const KeyInPlan& key) {
                              return key.is_reached(key.scenario.maintenance.stops[key.index].at);
                            },
                            late};
constexpr Need rollout_in_time{
    [](const KeyInPlan& key) {
      return key.is_reached(key.scenario.maintenance.rollouts[key.index].at);
    },
    late};
constexpr Need mending_rollout{
    [](const KeyInPlan& key) { return key.scenario.maintenance.rollouts[key.index].scale != 1; },
    "the roll-out changes no rate. Give it a `scale` below 1"};

// Power and cooling.

constexpr Need limit_or_grid{[](const KeyInPlan& key) { return key.can_lose_power(); },
                             "no building or site has a limit, and the grid never fails. Add "
                             "`power.limits.site` or `power.grid`"};
constexpr Need limit{[](const KeyInPlan& key) { return key.plan.power.value().has_limits; },
                     "no building or site has a limit. Add `power.limits.site`"};
constexpr Need cap{[](const KeyInPlan& key) {
                     return key.power().limits.domain ||
                            (key.power().dimmer && key.can_lose_power());
                   },
                   "nothing caps a GPU. Add `power.limits.domain`, or `power.dimmer` and a limit"};
constexpr Need dimmer{[](const KeyInPlan& key) { return key.power().dimmer.has_value(); },
                      "only Dimmer acts on a notice. Add `power.dimmer: {}`"};
constexpr Need grid_event{[](const KeyInPlan& key) { return !key.power().grid.empty(); },
                          "the grid never fails. Add an event under `power.grid`"};
constexpr Need grid_event_in_time{
    [](const KeyInPlan& key) {
      const GridEvent& event = key.entry_in(key.power().grid);
      return !event.at || key.scenario.time_until(*event.at) - event.notice < key.scenario.duration;
    },
    late};
constexpr Need floor_above_idle{
    [](const KeyInPlan& key) { return key.power().floor > key.power().idle; },
    "an idle GPU draws as much. Raise it above `power.idle`"};
constexpr Need draw_below_floor{
    [](const KeyInPlan& key) {
      return stop.holds(key) || key.power().floor > 1 - key.power().swing ||
             key.plan.jobs.size() > 1 ||
             key.any_job([](const JobPlan& job) { return job.rl || job.serving; });
    },
    "a job that never stops draws more anyway. Raise it, or add `faults`"};
constexpr Need cooling_faults{
    [](const KeyInPlan& key) { return key.fails({Component::cooling_unit}); },
    "no cooling fails. Add a class for `cooling_unit`"};
constexpr Need cooling_at_fault{[](const KeyInPlan& key) {
                                  return cooling_faults.holds(key) &&
                                         key.any_building([&](const Building& each) {
                                           return each.cooling == cooling_in(key);
                                         });
                                },
                                "no cooling of that kind fails. Add a class for "
                                "`cooling_unit`, and name the kind in `cluster.cooling`"};
// A limit also admits the platform to a hall that is said to be cooled that way.
constexpr Need choice_of_cooling{
    [](const KeyInPlan& key) {
      return cooling_faults.holds(key) || key.scenario.cluster.cooling == cooling_in(key) ||
             std::ranges::any_of(key.scenario.cluster.buildings, [&](const BuildingGroup& group) {
               return group.cooling == cooling_in(key);
             });
    },
    cooling_faults.lack};

// Jobs.

constexpr Need eviction{[](const KeyInPlan& key) {
                          return key.failing.any() || key.can_lose_power() ||
                                 !key.scenario.maintenance.rollouts.empty();
                        },
                        "no other job ever needs a spare domain. Add `faults`"};
constexpr Need contest{[](const KeyInPlan& key) {
                         return key.can_be_interrupted() || key.layout.buildings.size() > 1;
                       },
                       "the jobs never compete for a domain. Add `faults`"};
constexpr Need mixed_platforms{[](const KeyInPlan& key) { return key.layout.platforms.size() > 1; },
                               "all GPUs are alike. Mix platforms under `cluster.buildings`"};
constexpr Need used_slice{
    [](const KeyInPlan& key) {
      return key.any_platform([&](const Platform& each) {
        return std::to_string(key.spares().slice_of(each)) == key.name;
      });
    },
    "no domain has a slice of that size. `cluster.spares.gpus_per_domain` sets it"};
constexpr Need usual_detection{
    [](const KeyInPlan& key) {
      const bool has_own = key.failing.any() && !key.scenario.faults.trace &&
                           !key.script_detects_as_usual &&
                           !key.any_class([](const FaultClass& each) { return !each.detect; });
      return !has_own || key.can_lose_power() || key.layout.has_borrowers() ||
             !key.scenario.maintenance.rollouts.empty();
    },
    "each fault has its own `detect`. Change it there"};
constexpr Need several_replicas{[](const KeyInPlan& key) {
                                  return !key.job->given->gpus ||
                                         key.layout.holdings[key.job->holder].replicas() > 1;
                                },
                                "one replica takes all of the job's GPUs, so each fault restarts "
                                "the job. Lower `replica.gpus`"};
constexpr Need dispensable_replica{
    [](const KeyInPlan& key) {
      return key.job->training.goes_on_without_a_replica ||
             key.layout.holdings[key.job->holder].grows;
    },
    "the job needs all of its replicas, so each fault restarts it. Lower `replica.min`"};
constexpr Need fault_across_replicas{
    [](const KeyInPlan& key) {
      const Holding& holding = key.layout.holdings[key.job->holder];
      return holding.places.size() < holding.replicas() || key.can_lose_power() ||
             (key.failing >> number(Component::pod)).any() || key.layout.has_borrowers() ||
             !key.scenario.maintenance.rollouts.empty() ||
             key.scenario.faults.shop.diagnosis.has_value();
    },
    "no fault reaches several replicas. Add a class for `pod`"};
constexpr Need room_to_degrade{
    [](const KeyInPlan& key) {
      const auto can_lose_a_unit = [&](const Place& place) {
        const Domain& domain = key.layout.domains[place.usual];
        const int unit = key.layout.spare_unit == SpareUnit::gpu ? 1 : domain.gpus_per_host;
        return (place.ranks.count - 1) / unit * unit >= place.least_gpus;
      };
      return std::ranges::any_of(key.job->trainers(), [&](const JobPlan& trainer) {
        return std::ranges::any_of(key.layout.holdings[trainer.holder].places, can_lose_a_unit);
      });
    },
    "a domain that lacks a host has fewer GPUs than `min`. Lower that"};
constexpr Need stalling_checkpoint{[](const KeyInPlan& key) { return !key.job->syncer; },
                                   "the syncer's checkpoint stalls no learner. Remove it"};
constexpr Need exchange{
    [](const KeyInPlan& key) {
      const Exchange& planned = key.job->training.exchange.value();
      return planned.healthy.inside > 0 || planned.members.size() > 1;
    },
    "one copy of the model takes all GPUs, so no gradients are exchanged. Lower `model.gpus`"};
constexpr Need exchange_across{
    [](const KeyInPlan& key) { return key.job->training.exchange.value().members.size() > 1; },
    "the job has only one building. Spread it over several"};
constexpr Need interruption_or_model{
    [](const KeyInPlan& key) { return key.can_be_interrupted() || key.job->given->model; },
    interruption.lack};
constexpr Need deltas{[](const KeyInPlan& key) { return key.job->training.full_every > 1; },
                      "each checkpoint is a full one. Raise `full_every`"};
constexpr Need separate_kernels{
    [](const KeyInPlan& key) { return !key.serving().scoring.fused; },
    "a fused kernel keeps those tensors out of HBM. Set `fused` to false"};
constexpr Need intermediate_tensors{
    [](const KeyInPlan& key) { return key.serving().scoring.intermediate_bytes > 0; },
    "there are no tensors to keep out of HBM. Give `intermediate`"};
constexpr Need matching_in_box{
    [](const KeyInPlan& key) { return key.serving().matching.place == MatchingPlace::box; },
    "matching runs on other hosts. Set `matching.place` to box"};
constexpr Need remote_matching{[](const KeyInPlan& key) { return !matching_in_box.holds(key); },
                               "matching runs in the box. Set `matching.place` to remote"};
constexpr Need matching_work{
    [](const KeyInPlan& key) {
      const Matching& matching = key.serving().matching;
      return matching.flops + matching.hbm_bytes + matching.link_bytes > 0;
    },
    "matching costs nothing in either place. Give its `flops`, `hbm` or `link`"};
constexpr Need link_traffic{[](const KeyInPlan& key) {
                              return remote_matching.holds(key) &&
                                     key.serving().matching.link_bytes > 0;
                            },
                            "nothing crosses the box's link. Give remote matching a `link`"};
constexpr Need hbm_traffic{
    [](const KeyInPlan& key) {
      const Serving& serving = key.serving();
      return serving.scoring.input_bytes > 0 ||
             (separate_kernels.holds(key) && intermediate_tensors.holds(key)) ||
             (matching_in_box.holds(key) && serving.matching.hbm_bytes > 0);
    },
    "nothing is read from HBM. Give `scoring.input`"};

}  // namespace needs

// A condition on a section holds for all keys in it. Of several, the first that fails is told.
const std::multimap<std::string_view, Need>& conditions_by_key() {
  using namespace needs;
  static const std::multimap<std::string_view, Need> table{
      {"start", date},
      {"warmup", lasting_faults},
      {"today.time_left", hosts_down_today},
      {"platforms.*", used_platform},
      {"platforms.*.gpus_per_host", built_platform},
      {"platforms.*.hosts_per_domain", built_platform},
      {"platforms.*.power", built_platform},
      {"platforms.*.nvlink_switches", switch_tray_faults},
      {"platforms.*.spare_gpus", usual_slice},
      {"platforms.*.hbm", model},
      {"platforms.*.peak", model},
      {"platforms.*.scale_out", use_of_ports},
      {"platforms.*.compute", serving_on_it},
      {"platforms.*.hbm_bandwidth", serving_on_it},
      {"platforms.*.price", built_platform},
      {"platforms.*.price", all_prices},
      {"platforms.*.purchase_price", built_platform},
      {"platforms.*.purchase_price", all_prices},
      {"cost", all_prices},
      {"cost.credit", cloud_contract},
      {"cost.lifetime", own_upkeep},
      {"cost.lifetime", something_bought},
      {"cost.crew_hour", own_upkeep},
      {"cost.crew_hour", paid_crews},
      {"cost.kwh", own_upkeep},
      {"fabrics.*", used_fabric},
      {"fabrics.*", traffic_or_fabric_faults},
      {"fabrics.*.tiers", fabric_faults},
      {"fabrics.*.switch_ports", fabric_switch_faults},
      {"fabrics.*.bag_oversubscription", open_oversubscription},
      {"fabrics.*.bag_oversubscription", open_in_a_building<&BuildingGroup::bandwidth>},
      {"fabrics.*.efficiency", traffic},
      {"fabrics.*.rerouted", class_rerouted_by_fabric},
      {"fabrics.*.paths", fabric_faults},
      {"optics.*", optic_faults},
      {"optics.*.mtbf", class_by_optic},
      {"optics.*.mtbf", fitted_optic},
      {"cluster.platform", open_platform},
      {"cluster.fabric", traffic_or_fabric_faults},
      {"cluster.fabric", open_in_a_building<&BuildingGroup::fabric>},
      {"cluster.pod_domains", pods},
      {"cluster.nvlink_wait", rerouted_switch_tray},
      {"cluster.cooling", cooling_faults},
      {"cluster.cooling", open_in_a_building<&BuildingGroup::cooling>},
      {"cluster.spares.domains", choice_of_spares},
      {"cluster.spares.pool", several_buildings},
      {"cluster.spares.shared", several_jobs},
      {"cluster.spares.unit", single_gpus},
      {"cluster.spares.power_gain", spare_gpus},
      {"cluster.spares.move_stop", remote_spares},
      {"cluster.spares.cold", spare_domains},
      {"cluster.spares.cold.bring_in", cold_spares},
      {"cluster.spares.cold.bring_in", interruption},
      {"cluster.buildings.*.distance", use_of_distance},
      {"cluster.buildings.*.hub", traffic_or_network_faults},
      {"cluster.buildings.*.bandwidth", traffic_or_optic_faults},
      {"cluster.buildings.*.planes", plane_faults},
      {"cluster.buildings.*.fabric", traffic_or_fabric_faults},
      {"cluster.buildings.*.cooling", cooling_faults},
      {"cluster.bag.distance", use_of_distance},
      {"cluster.bag.distance", open_in_a_building<&BuildingGroup::distance>},
      {"cluster.bag.oversubscription", traffic_or_optic_faults},
      {"cluster.bag.oversubscription", open_in_a_building<&BuildingGroup::bandwidth>},
      {"cluster.bag.planes", plane_faults},
      {"cluster.bag.planes", open_planes},
      {"cluster.bag.rerouted", class_rerouted_by_bag},
      {"cluster.bag.switch_ports", topology_command},
      {"cluster.bag.hubs", traffic_or_network_faults},
      {"cluster.bag.links", traffic_or_network_faults},
      {"cluster.bag.links.*.planes", plane_faults},
      {"cluster.storage.bandwidth", sized_checkpoint},
      {"faults.mtbi", class_with_share},
      {"faults.idle_factor", class_without_idle_factor},
      {"faults.classes.*.lifetime.age", ageing},
      {"faults.classes.*.burst.within", larger_burst},
      {"faults.classes.*.burst.scope", larger_burst},
      {"faults.classes.*.timeline.*", class_point_in_time},
      {"faults.script.*", fault_in_time},
      {"faults.timeline.*", point_in_time},
      {"faults.trace.tiles", several_tiles},
      {"faults.lemons", worse_lemons},
      {"faults.lemons.factor", lemons},
      {"faults.lemons.cured", lemons},
      {"faults.screening.catches", lemons},
      {"faults.screening.catches", worse_lemons},
      {"faults.shop.crews", repairs},
      {"faults.shop.hands_on", repairs},
      {"faults.shop.shift", repairs},
      {"faults.shop.parts.*", repairs_with_the_part},
      {"faults.shop.parts.*.price", all_prices},
      {"faults.shop.parts.*.price", own_upkeep},
      {"faults.shop.automatic", hardware_repairs},
      {"faults.shop.quarantine", hardware_repairs},
      {"faults.shop.relapse", hardware_repairs},
      {"faults.shop.relapse.after", relapses},
      {"faults.shop.retire", host_repairs},
      {"faults.shop.diagnosis.recurs", bad_diagnoses},
      {"faults.prediction.precision", predictions},
      {"faults.prediction.stop", predictions},
      {"faults.prediction.lead", predictions},
      {"maintenance.stops.*", stop_in_time},
      {"maintenance.rollouts.*", rollout_in_time},
      {"maintenance.rollouts.*.classes", mending_rollout},
      {"power.floor", floor_above_idle},
      {"power.floor", draw_below_floor},
      {"power.limits.building", open_in_a_building<&BuildingGroup::power_limit>},
      {"power.ramp", stop},
      {"power.curve", cap},
      {"power.dimmer", limit_or_grid},
      {"power.trip", limit_or_grid},
      {"power.trip.after", limit},
      {"power.grid.*", grid_event_in_time},
      {"power.grid.*.notice", dimmer},
      {"power.backup", grid_event},
      {"cooling.air.most", choice_of_cooling},
      {"cooling.air.domains", cooling_at_fault},
      {"cooling.air.slowdown", cooling_at_fault},
      {"cooling.air.shutdown_after", cooling_at_fault},
      {"cooling.air_assisted.most", choice_of_cooling},
      {"cooling.air_assisted.domains", cooling_at_fault},
      {"cooling.air_assisted.slowdown", cooling_at_fault},
      {"cooling.air_assisted.shutdown_after", cooling_at_fault},
      {"cooling.facility_liquid.most", choice_of_cooling},
      {"cooling.facility_liquid.domains", cooling_at_fault},
      {"cooling.facility_liquid.slowdown", cooling_at_fault},
      {"cooling.facility_liquid.shutdown_after", cooling_at_fault},
      {"job.priority", several_jobs},
      {"job.priority", contest},
      {"job.borrows.notice", eviction},
      {"job.buildings", several_buildings},
      {"job.balance", mixed_platforms},
      {"job.slice_speed.*", used_slice},
      {"job.model.overlap", exchange},
      {"job.model.buckets", exchange},
      {"job.model.sync_every", exchange_across},
      {"job.checkpoint.bad", interruption},
      {"job.checkpoint.memory.restore", interruption},
      {"job.checkpoint.memory.peer", interruption},
      {"job.checkpoint.delta.share", deltas},
      {"job.recovery.preset", interruption},
      {"job.recovery.detect", interruption},
      {"job.recovery.detect", usual_detection},
      {"job.recovery.restart", interruption},
      {"job.recovery.restart_fails", interruption},
      {"job.recovery.replica", several_replicas},
      {"job.recovery.replica.stall", dispensable_replica},
      {"job.recovery.replica.rejoin", dispensable_replica},
      {"job.recovery.replica.state", dispensable_replica},
      {"job.recovery.replica.stall", interruption},
      {"job.recovery.replica.rejoin", interruption},
      {"job.recovery.replica.min", interruption},
      {"job.recovery.replica.state", interruption},
      {"job.recovery.replica.reach", dispensable_replica},
      {"job.recovery.replica.reach", interruption},
      {"job.recovery.replica.reach", fault_across_replicas},
      {"job.recovery.replica.grow", interruption},
      {"job.recovery.replica.fails", dispensable_replica},
      {"job.recovery.replica.fails", interruption},
      {"job.recovery.replica.stall_again", dispensable_replica},
      {"job.recovery.replica.stall_again", interruption},
      {"job.recovery.degrade", host_repairs},
      {"job.recovery.degrade", room_to_degrade},
      {"job.learners.quorum", interruption},
      {"job.learners.sync_every", interruption_or_model},
      {"job.checkpoint.stall", stalling_checkpoint},
      {"job.rl.rollout", interruption},
      {"job.rl.restart", interruption},
      {"job.serving.scoring.intermediate", separate_kernels},
      {"job.serving.scoring.fused", intermediate_tensors},
      {"job.serving.matching.place", matching_work},
      {"job.serving.matching.flops", matching_in_box},
      {"job.serving.matching.hbm", matching_in_box},
      {"job.serving.matching.link", remote_matching},
      {"job.serving.efficiency.hbm", hbm_traffic},
      {"job.serving.efficiency.link", link_traffic},
  };
  return table;
}

}  // namespace

KeyConditions::KeyConditions(const Plan& plan) : plan_(plan) {
  const Faults& faults = plan.scenario->faults;
  for (const FaultClass& given : faults.classes) failing_.set(number(given.component));
  for (const ScriptedFault& given : faults.script) {
    failing_.set(number(given.component));
    script_detects_as_usual_ = script_detects_as_usual_ || !given.detect;
  }
  if (faults.trace) failing_.set(number(Component::host));
}

std::string KeyConditions::lack_at(const KeyPlace& place) const {
  const auto [first, last] = conditions_by_key().equal_range(place.pattern);
  for (auto entry = first; entry != last; ++entry) {
    const KeyInPlan key{place,        plan_,    *plan_.scenario,
                        plan_.layout, failing_, script_detects_as_usual_};
    const auto& [holds, lack, missing] = entry->second;
    if (holds(key)) continue;
    return missing != nullptr ? fmt::format(fmt::runtime(lack), missing(key)) : std::string(lack);
  }
  return "";
}

}  // namespace racksim
