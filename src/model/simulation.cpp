#include "model/simulation.hpp"

#include <algorithm>
#include <memory>

#include "base/invariant.hpp"
#include "model/books/observation_sorter.hpp"
#include "model/faults/fault_sources.hpp"
#include "model/faults/faults_of_today.hpp"
#include "model/job_set.hpp"

namespace racksim {
namespace {

class Simulation {
 public:
  Simulation(const Plan& plan, const Random& random, const Intervention& intervention,
             Engine& engine, Observer audience, Duration sample_every)
      : plan_(plan),
        sample_every_(sample_every),
        next_sample_(sample_every == forever ? never : time_zero),
        engine_(engine),
        sorter_(audience),
        observer_(sorter_.observer()),
        causes_(plan.faults.causes.size()),
        fleet_(plan, random),
        faults_(plan, random, intervention),
        traffic_(plan.site, fleet_.network(), fleet_.building_shares(), plan.exchanges(),
                 plan.sync_rates(), engine, plan.shortcuts),
        facility_(plan.power ? std::make_unique<Facility>(plan, random, faults_.processes(), fleet_,
                                                          causes_)
                             : nullptr),
        jobs_(plan, random, fleet_, traffic_, facility_.get(), observer_) {}

  Tally run(const std::vector<Fault>& under_repair) {
    warm_up();
    for (const Fault& fault : under_repair) fleet_.fail(fault, time_zero);
    observer_.note(time_zero, observed::Start{});
    fleet_.open_books(observer_);
    if (sample_every_ != forever) fleet_.tell_of_places();
    traffic_.follow({.bag = true}, time_zero);
    if (facility_) facility_->open_books(observer_);
    jobs_.start();

    const Instant end = time_zero + plan_.scenario->duration;
    while (!jobs_.finished() && handle_next_before(end)) {
    }
    if (!jobs_.finished()) now_ = end;
    Tally tally{{now_ - time_zero, {}, {}, faults_.length_of_rollouts(now_)}, causes_};
    fleet_.close_books(now_, tally);
    tally.odds = faults_.processes().odds(now_);
    jobs_.finish(now_, tally);
    if (facility_) tally.power = facility_->close_books(now_, tally.ledgers);
    engine_.wait_until(now_);
    observer_.note(now_, observed::End{});
    sorter_.flush();
    return tally;
  }

 private:
  // The jobs' places are held, so that hardware ages as it does under them.
  void warm_up() {
    for (;;) {
      const Instant next = std::min({fleet_.next_repair(), fleet_.next_eviction(), faults_.next()});
      if (next >= time_zero) break;
      if (fleet_.next_repair() == next) {
        finish_repair();
      } else if (fleet_.next_eviction() == next) {
        fleet_.evict_next();
      } else if (const auto fault = faults_.take(fleet_)) {
        // A fault that is still hidden when the job starts is one of the run's.
        if (fault->course == Course::hidden) ++causes_[fault->cause].faults;
        if (fault->ends_hiding()) --causes_[fault->cause].faults;
        fleet_.fail(*fault, next);
      }
    }
    if (const auto outage = facility_ ? facility_->pass_warm_up() : std::nullopt)
      fleet_.fail(*outage, time_zero);
  }

  // The branches are in the order that holds at one instant.
  bool handle_next_before(Instant end) {
    const Instant power_due = facility_ ? facility_->due() : never;
    const Instant jobs_due = jobs_.due();
    const Instant next =
        std::min({traffic_.due(), jobs_due, fleet_.next_opening(), fleet_.next_repair(),
                  fleet_.next_eviction(), power_due, faults_.next(), end});
    if (!plan_.shortcuts && traffic_.flow_ends_before(next)) return true;
    invariant(next >= now_, "time never goes back");
    for (; next_sample_ < next; next_sample_ += sample_every_) jobs_.sample(next_sample_);
    if (next == end) return false;
    now_ = next;
    if (observer_.listening()) {
      // A job is otherwise left alone until something touches it, and would speak out of turn.
      jobs_.settle(now_);
      sorter_.flush();
    }

    if (traffic_.due() == now_) {
      jobs_.follow_traffic(now_);
    } else if (jobs_due == now_) {
      jobs_.act(now_);
    } else if (fleet_.next_opening() == now_) {
      pass_on(fleet_.open_next());
    } else if (fleet_.next_repair() == now_) {
      pass_on(finish_repair());
    } else if (fleet_.next_eviction() == now_) {
      ++causes_[plan_.faults.eviction].faults;
      pass_on(fleet_.evict_next());
    } else if (power_due == now_) {
      follow_power();
    } else if (const auto fault = faults_.take(fleet_)) {
      if (!fault->ends_hiding()) ++causes_[fault->cause].faults;
      pass_on(fleet_.fail(*fault, now_));
    }
    return true;
  }

  const FleetChange& finish_repair() {
    const FleetChange& change = fleet_.finish_repair();
    if (change.repair) faults_.repaired(*change.repair);
    return change;
  }

  void follow_power() {
    jobs_.settle(now_);
    if (const auto drop = facility_->act(now_)) {
      pass_on(fleet_.fail(*drop, now_));
    } else {
      jobs_.review(now_);
    }
  }

  void pass_on(const FleetChange& change) {
    if (facility_ && change.power_changed) {
      jobs_.settle(now_);
      facility_->follow_fleet(now_);
    }
    if (jobs_.count_strikes(change) && plan_.shortcuts) engine_.wait_until(now_);
    jobs_.react(change, now_);
    if (fleet_.degraded().are_to_be_regrouped()) jobs_.react(fleet_.regroup_degraded(now_), now_);
  }

  const Plan& plan_;
  Duration sample_every_;
  Instant next_sample_;
  Engine& engine_;
  ObservationSorter sorter_;
  Observer observer_;
  Instant now_ = time_zero;
  CauseTallies causes_;
  Fleet fleet_;
  FaultSources faults_;
  Traffic traffic_;
  std::unique_ptr<Facility> facility_;
  JobSet jobs_;
};

}  // namespace

Tally simulate_once(const Plan& plan, const Random& random, Engine& engine, Observer observer,
                    Duration sample_every, const Intervention& intervention) {
  return Simulation(plan, random, intervention, engine, observer, sample_every)
      .run(faults_of_today(plan, random));
}

}  // namespace racksim
