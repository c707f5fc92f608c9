#include "plan/exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

// What each of `members` sends in a ring all-reduce, as a multiple of the data.
double ring_factor(double members) {
  return members > 1 ? 2 * (members - 1) / members : 0;
}

std::vector<const Platform*> platforms_of(const JobSetting& setting) {
  std::vector<const Platform*> used;
  for (const PoolId pool : setting.layout.pools.ids()) {
    if (!setting.holding().places_in[pool].empty())
      used.push_back(&setting.layout.platforms[setting.layout.pools[pool].platform]);
  }
  return used;
}

void check_peak(const JobSetting& setting, const NeuralModel& model, const Platform& platform) {
  const Job& job = setting.job;
  const std::string& precision = precision_names()[static_cast<std::size_t>(model.precision)];
  const std::optional<double> peak = platform.peak_at(model.precision);
  if (!peak) {
    setting.scenario.refuse_key(
        job.key("model.precision"),
        fmt::format("the job runs on {}, which has no {}. Use another precision or platform, or "
                    "give `platforms.{}.peak.{}`",
                    quote(platform.name), precision, printable(platform.name), precision));
  }
  const double reached = model.flops_at_speed_one() * platform.speed;
  if (model.mfu || reached <= *peak) return;
  setting.scenario.refuse_key(
      fmt::format("platforms.{}.peak.{}", platform.name, precision),
      fmt::format("at its `speed` a GPU would compute {}, which is over this peak. Give a lower "
                  "`speed`, or `{}`",
                  round_quantity(reached, Dimension::compute), job.key("model.mfu")));
}

// The GPUs of a slice reduce their gradients over NVLink first, so they send as one copy does even
// if the model needs fewer.
int fewest_gpus_of_copy(const JobSetting& setting, const NeuralModel& model) {
  double gpus = 1;
  for (const Platform* platform : platforms_of(setting)) {
    const int slice = setting.scenario.cluster.spares.slice_of(*platform);
    gpus = std::max(gpus, slice * std::ceil(model.state_bytes() / platform->hbm / slice));
  }
  return static_cast<int>(std::min<double>(gpus, setting.holding().gpus));
}

// It does not follow the replica, since the way of recovery must not change the step.
int gpus_of_copy(const JobSetting& setting, const NeuralModel& model) {
  const Job& job = setting.job;
  const Holding& holding = setting.holding();
  if (model.gpus && holding.replica_gpus % *model.gpus != 0) {
    setting.scenario.refuse_key(
        job.key("model.gpus"),
        fmt::format("a {} of {} GPUs is no whole number of copies on {}. Use a "
                    "divisor of it{}",
                    job.recovery.replica ? "replica"
                    : job.learners       ? "learner"
                                         : "job",
                    with_commas(holding.replica_gpus), with_commas(*model.gpus),
                    job.recovery.replica ? ", or a larger replica" : ""));
  }
  const int holding_state = model.gpus.value_or(holding.replica_gpus);
  for (const Platform* platform : platforms_of(setting)) {
    const double needed = model.state_bytes() / holding_state;
    if (needed <= platform->hbm) continue;
    setting.scenario.refuse_key(
        job.key("model.parameters"),
        fmt::format("its {} of state take {} on each of {}, and {} has {} of HBM. Spread a copy "
                    "over at least {}, with `model.gpus` and the replica's size",
                    round_quantity(model.state_bytes(), Dimension::bytes),
                    round_quantity(needed, Dimension::bytes), counted(holding_state, "GPU"),
                    quote(platform->name), round_quantity(platform->hbm, Dimension::bytes),
                    counted(std::llround(std::ceil(model.state_bytes() / platform->hbm)), "GPU")));
  }
  return model.gpus ? *model.gpus : fewest_gpus_of_copy(setting, model);
}

// On an otherwise idle network the slowest hop has an even share of its busiest link. The step is
// needed before there is an engine to ask, and the engine's answer is the same.
double healthy_ring_seconds(const Ring& ring, const Site& site) {
  Table<LinkId, int> flows(site.links().size());
  double seconds = 0;
  for (const Route& hop : ring.hops) {
    for (const LinkId link : hop.links) {
      seconds = std::max(seconds, ring.bytes * ++flows[link] / site.healthy()[link]);
    }
  }
  return seconds + ring.delay_seconds;
}

void lay_over_site(Exchange& exchange, const JobSetting& setting) {
  const Layout& layout = setting.layout;
  const Holding& holding = setting.holding();
  Table<BuildingId, char> can_run_in(layout.buildings.size());
  for (const PoolId pool : layout.pools.ids()) {
    if (holding.places_in[pool].empty()) continue;
    for (const Section& section : layout.pools[pool].sections) can_run_in[section.building] = 1;
  }
  const auto hubs_from = std::ssize(exchange.members);
  for (const BuildingId id : layout.buildings.ids()) {
    exchange.fabric_gpus.add(layout.gpus_in(id));
    if (can_run_in[id] != 0 && (hubs_from == 0 || id != exchange.members.front()))
      exchange.members.push_back(id);
  }
  // It visits each hub once.
  std::stable_sort(exchange.members.begin() + hubs_from, exchange.members.end(),
                   [&network = layout.network](BuildingId left, BuildingId right) {
                     return network.link_of(left).hub < network.link_of(right).hub;
                   });
  exchange.usual_gpus = holding.gpus_in;
  exchange.healthy = {exchange.healthy_inside(holding.gpus_in, setting.site),
                      exchange.healthy_across(holding.gpus_in, setting.site)};
}

}  // namespace

double Exchange::step_seconds(const ExchangeTimes& times) const {
  const auto exposed = [&](double seconds) {
    return std::max(seconds - overlap * compute_seconds, seconds / buckets);
  };
  return compute_seconds +
         (exposed(times.inside + times.across) + (sync_every - 1) * exposed(times.inside)) /
             sync_every;
}

double Exchange::pace(const ExchangeTimes& times, const ExchangeTimes& full) const {
  if (times.inside <= full.inside && times.across <= full.across) return 1;
  const double share = step_seconds(full) / step_seconds(times);
  return share > 1 - 1e-9 ? 1 : share;  // Measured rates are exact to about twelve digits.
}

ExchangeTimes Exchange::at_full_rate(const std::vector<BuildingId>& in_ring,
                                     const Site& site) const {
  Table<BuildingId, int> present(usual_gpus.size());
  for (const BuildingId id : in_ring) {
    if (usual_gpus[id] == 0) return healthy;
    present[id] = usual_gpus[id];
  }
  if (in_ring.empty() || present == usual_gpus) return healthy;
  const ExchangeTimes times{healthy_inside(present, site), healthy_across(present, site)};
  return step_seconds(times) < step_seconds(healthy) ? times : healthy;
}

double Exchange::fabric_bytes(BuildingId building, int gpus) const {
  if (gpus == 0) return 0;
  const double factor = is_chain ? 1 : ring_factor(static_cast<double>(gpus) / copy_gpus);
  return factor * gradient_bytes / copy_gpus * fabric_gpus[building];
}

double Exchange::healthy_inside(const Table<BuildingId, int>& gpus_in, const Site& site) const {
  double seconds = 0;
  for (const BuildingId id : gpus_in.ids())
    seconds =
        std::max(seconds, fabric_bytes(id, gpus_in[id]) / site.healthy()[site.fabric_link(id)]);
  return seconds;
}

double Exchange::healthy_across(const Table<BuildingId, int>& gpus_in, const Site& site) const {
  std::vector<BuildingId> in_ring = members;
  std::erase_if(in_ring, [&](BuildingId id) { return !takes_part(id, gpus_in); });
  return healthy_ring_seconds(ring_over(in_ring, site, site.healthy()), site);
}

Ring Exchange::ring_over(const std::vector<BuildingId>& buildings, const Site& site,
                         const Bandwidths& bandwidths) const {
  const double factor =
      is_chain && buildings.size() > 1 ? 1 : ring_factor(static_cast<double>(buildings.size()));
  Ring ring{{}, factor * gradient_bytes, 0};
  for (std::size_t i = 0; factor > 0 && i + (is_chain ? 1 : 0) < buildings.size(); ++i) {
    const BuildingId next = buildings[(i + 1) % buildings.size()];
    ring.hops.push_back(
        site.route(site.node_of(buildings[i]), site.node_of(next), bandwidths).value());
    // Each piece of a bucket goes round the ring almost twice.
    ring.delay_seconds += (is_chain ? 1 : buckets * factor) * ring.hops.back().delay_seconds;
  }
  return ring;
}

Exchange plan_exchange(const JobSetting& setting, double speed) {
  constexpr double operations_per_parameter_and_token = 6;  // Two forward and four backward.
  const NeuralModel& model = setting.job.model.value();
  for (const Platform* platform : platforms_of(setting)) check_peak(setting, model, *platform);
  Exchange exchange{.overlap = model.overlap,
                    .buckets = model.buckets,
                    .sync_every = model.sync_every,
                    .gradient_bytes = model.parameters * model.gradient_bytes,
                    .copy_gpus = gpus_of_copy(setting, model)};
  exchange.compute_seconds = operations_per_parameter_and_token *
                             model.active_parameters.value_or(model.parameters) *
                             model.tokens_per_step / setting.job.learner_count() /
                             (setting.holding().gpus * model.flops_at_speed_one() * speed);
  lay_over_site(exchange, setting);
  return exchange;
}

Exchange plan_broadcast(const JobSetting& workers, BuildingId source, double bytes,
                        double period_seconds) {
  // The trainer does not wait for it.
  Exchange broadcast{.compute_seconds = period_seconds,
                     .overlap = 1,
                     .buckets = std::numeric_limits<int>::max(),
                     .gradient_bytes = bytes,
                     .copy_gpus = workers.holding().replica_gpus,
                     .members = {source},
                     .is_chain = true};
  lay_over_site(broadcast, workers);
  return broadcast;
}

}  // namespace racksim
