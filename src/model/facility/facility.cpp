#include "model/facility/facility.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {

namespace {

// At time 0 on a healthy fleet.
Load usual_load(const Plan& plan, const Holding& holding) {
  Load load{.state = Load::State::running, .held = GpusByBuilding(plan.layout.buildings.size())};
  for (const Place& place : holding.places)
    load.held[place.home] += place.opens == time_zero ? place.ranks.count : 0;
  load.live = load.held;
  load.busy = plan.jobs[holding.job].busy_at_start(holding);
  return load;
}

}  // namespace

Facility::Facility(const Plan& plan, const Random& random, FaultProcesses& processes,
                   const Fleet& fleet, CauseTallies& causes)
    : plan_(plan),
      rules_(plan.power.value()),
      fleet_(fleet),
      causes_(causes),
      ramps_(plan, halls_),
      breakers_(rules_),
      grid_(*plan.scenario, rules_, random, processes),
      reserves_(rules_) {
  for (const BuildingPower& rated : rules_.buildings)
    halls_.add({&rated, 0, rules_.levels_under(rated.standing_cap)});
  jobs_ = Table<HolderId, Consumer>(plan.layout.holdings.size(), {nullptr, no_load()});
  groups_.resize(divide_up(jobs_.size(), jobs_in_group));
  if (const auto& given = rules_.given->dimmer) dimmer_.emplace(rules_, *given);
}

std::optional<Fault> Facility::pass_warm_up() {
  Instant now = grid_.due();
  if (now >= time_zero) return std::nullopt;
  follow_fleet(now);
  for (const HolderId id : jobs_.ids())
    set_load(id, usual_load(plan_, plan_.layout.holdings[id]), now);
  while (dimmer_ && dimmer_->due() != never) step_dimmer(now);

  for (Instant lit_at = never; std::min(due_, lit_at) < time_zero;) {
    now = std::min(due_, lit_at);
    if (lit_at == now) {
      lit_at = never;
      dark_at_start_.reset();
      follow_fleet(now);
    } else if (const std::optional<Fault> outage = act(now)) {
      lit_at = now + outage->repair;
      dark_at_start_.emplace(*outage).repair = lit_at - time_zero;
      for (Hall& hall : halls_) hall.gpu_watts = 0;
      idle_watts_ = 0;
      measure_all(now);
    }
  }
  for (const HolderId id : jobs_.ids()) disconnect(id, time_zero);
  for (Consumer& job : jobs_) job.meter = {};
  std::ranges::fill(groups_, SiteDraw{});
  meter_ = {};
  drops_ = 0;
  return dark_at_start_;
}

void Facility::open_books(Observer observer) {
  observer_ = observer;
  reserves_.open_books(observer);
  for (const UtilityGrid::Event& event : grid_.known()) {
    if (event.has_begun) tell_of(event, time_zero);
  }
  if (dark_at_start_) {
    observer_.note(time_zero,
                   observed::Fault{{dark_at_start_->cause, Component::site, 0, false, true}});
  }
  follow_fleet(time_zero);
}

void Facility::set_load(HolderId job, const Load& load, Instant now) {
  Consumer& consumer = jobs_[job];
  // The stages of a stop differ only in where their energy is booked.
  const Bucket before = std::exchange(consumer.load.bucket, load.bucket);
  if (load == consumer.load) {
    if (load.bucket != before) consumer.meter.book_to(load.bucket, *consumer.trained, now);
    return;
  }
  count_gpus(consumer.load, -1);
  consumer.load = load;
  count_gpus(load, 1);
  measure(consumer, now);
  add_up_group(number(job) / jobs_in_group);
  review(now);
}

void Facility::drift_to(HolderId job, const Load& load, Instant now) {
  const double before = meter_.draw().all.peak;
  set_load(job, load, now);
  meter_.excuse(meter_.draw().all.peak - before);
}

void Facility::follow_fleet(Instant now) {
  idle_watts_ = 0;
  for (const BuildingId id : halls_.ids()) {
    Hall& hall = halls_[id];
    hall.gpu_watts = fleet_.is_powered(id) ? hall.rated->gpu_watts : 0;
    idle_watts_ += hall.gpu_watts * hall.rated->gpus * rules_.given->idle;
  }
  measure_all(now);
}

// At one instant the grid goes first, then Dimmer, then the stores, then the breakers.
std::optional<Fault> Facility::act(Instant now) {
  if (grid_.due() == now) {
    follow_grid(now);
  } else if (dimmer_ && dimmer_->due() == now) {
    step_dimmer(now);
  } else if (reserves_.due() == now) {
    review(now);
  } else if (!carried_) {
    ++drops_;
    const UtilityGrid::Event& event = *grid_.worst();
    const CauseId cause = rules_.grid_causes[event.kind];
    // An event of the warm-up is one of the run's if it strikes only then.
    if (event.begins < time_zero && now >= time_zero) ++causes_[cause].faults;
    return darkness_in(no_id<BuildingId>, cause, event.ends - now);
  } else {
    ++causes_[rules_.overload_cause].faults;
    ++trips_;
    ++drops_;
    return darkness_in(breakers_.first_to_trip(), rules_.overload_cause, no_time);
  }
  return std::nullopt;
}

PowerTally Facility::close_books(Instant now, const Table<HolderId, Ledger>& ledgers) {
  meter_.change_to({}, now);
  PowerTally tally = meter_.tally();
  for (const HolderId id : jobs_.ids()) {
    jobs_[id].meter.change_to({}, *jobs_[id].trained, now);
    jobs_[id].meter.add_to(tally, ledgers[id], jobs_[id].stalled);
  }
  tally.backup_joules = reserves_.joules_given(now);
  tally.overload_seconds = to_seconds(breakers_.time_overloaded(now));
  tally.drops = drops_;
  tally.trips = trips_;
  return tally;
}

// Only limits and the grid ask what a single building draws.
void Facility::count_gpus(const Load& load, int sign) {
  if (!rules_.has_limits && rules_.grid_causes.empty()) return;
  // With so few bits the sums are exact, and return to 0.
  constexpr double grains = 0x1p28;
  const double busy = load.busy ? std::ceil(load.busy->most * grains) / grains : 1;
  for (const BuildingId id : halls_.ids()) {
    Hall& hall = halls_[id];
    const int live = load.state == Load::State::stopped ? 0 : load.live[id];
    hall.working += sign * live * busy;
    hall.resting += sign * (load.held[id] - live * busy);
    (load.busy ? hall.in_boxes : hall.in_others) += sign * live;
  }
}

void Facility::measure(Consumer& job, Instant now) {
  job.meter.change_to(draw_of(job.load, halls_, rules_), *job.trained, now);
}

void Facility::measure_all(Instant now) {
  for (Consumer& job : jobs_) measure(job, now);
  for (int group = 0; group < std::ssize(groups_); ++group) add_up_group(group);
  review(now);
}

void Facility::add_up_group(int group) {
  SiteDraw& site = groups_[group] = {};
  const int first = group * jobs_in_group;
  for (const HolderId id :
       IdRange<HolderId>{first, std::min(first + jobs_in_group, jobs_.size())}) {
    const Consumer& job = jobs_[id];
    const JobDraw& draw = job.meter.draw();
    site.spares -= draw.if_idle;
    site.all.peak += draw.working.peak + draw.resting;
    site.all.mean += draw.working.mean + draw.resting;
    site.all.low += draw.working.low + draw.resting;
    site.still_to_rise += draw.still_to_rise;
    if (job.load.state == Load::State::running && !job.load.busy)
      site.swing += draw.working.peak - draw.working.low;
  }
}

void Facility::review(Instant now) {
  SiteDraw site{.spares = idle_watts_};
  for (const SiteDraw& group : groups_) site += group;
  site.spares = std::max(0.0, site.spares);
  for (double* watts : {&site.all.peak, &site.all.mean, &site.all.low}) *watts += site.spares;
  if (observer_.listening() && site.all != meter_.draw().all) {
    observer_.note(now, observed::Draw{site.all.mean, site.all.peak, site.all.low});
  }
  meter_.change_to(site, now);
  if (!rules_.has_limits && rules_.grid_causes.empty()) return;

  const UtilityGrid::Event* const event = grid_.worst();
  carried_ = reserves_.review(halls_, site.all, event != nullptr ? event->supply : HUGE_VAL, now);
  // A standing overload needs no warm-up to trip.
  if (rules_.has_limits && now >= time_zero) breakers_.review(halls_, site.all.peak, now);
  if (dimmer_) dimmer_->review(halls_, grid_.expected_supply(), now);
  due_ = carried_ ? std::min({grid_.due(), reserves_.due(), breakers_.due(),
                              dimmer_ ? dimmer_->due() : never})
                  : now;
}

void Facility::step_dimmer(Instant now) {
  dimmer_.value().step(halls_);
  measure_all(now);
}

void Facility::follow_grid(Instant now) {
  while (grid_.due() == now) {
    const auto event = grid_.advance();
    if (!event) continue;
    if (now >= time_zero) ++causes_[rules_.grid_causes[event->kind]].faults;
    tell_of(*event, now);
  }
  review(now);
}

void Facility::tell_of(const UtilityGrid::Event& event, Instant now) const {
  observer_.note(
      now, observed::GridEvent{rules_.grid_causes[event.kind], event.supply, event.ends - now});
}

// Without a building, it is of the whole site.
Fault Facility::darkness_in(BuildingId building, CauseId cause, Duration until_supplied) const {
  const Part part = building == no_id<BuildingId>
                        ? Part{Component::site, DomainId{0}, 0}
                        : part_numbered(plan_.layout, Component::building, number(building));
  Fault fault{cause, part, until_supplied + rules_.given->trip.reset, no_time, 1};
  fault.course = Course::unpowered;
  return fault;
}

}  // namespace racksim
