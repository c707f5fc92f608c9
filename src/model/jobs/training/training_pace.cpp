#include "model/jobs/training/training_pace.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

TrainingPace::TrainingPace(const Surroundings& around, Progress& progress, const Replicas& replicas,
                           Corruptions& corruptions)
    : rules_(around.job.training),
      holder_(around.job.holder),
      fleet_(around.fleet),
      placement_(fleet_.placement(holder_)),
      traffic_(around.traffic),
      facility_(around.facility),
      progress_(progress),
      replicas_(replicas),
      corruptions_(corruptions),
      slowdown_(around.causes, around.plan.power ? around.plan.power->cap_cause : no_id<CauseId>,
                rules_),
      exchange_(rules_.exchange ? &*rules_.exchange : nullptr),
      with_overhead_(1 - around.job.given->recovery.overhead),
      has_own_parts_(facility_ != nullptr || rules_.hunger_cause != no_id<CauseId> ||
                     rules_.syncs || with_overhead_ < 1 || placement_.holding().degrades) {}

void TrainingPace::update(int weight, int live_weight, Load::State state, Bucket bucket,
                          Instant now) {
  follow_eras();
  Paces paces{.with_overhead = with_overhead_,
              .otherwise = follow_hidden_faults(state == Load::State::running),
              .fed = fed_pace_};
  if (exchange_ != nullptr)
    paces.otherwise *= exchange_->pace(traffic_.exchange_times(holder_), times_at_full_rate());
  if (const double lost = replicas_.degraded_weight(); lost > 0)
    paces.degraded = 1 - lost / live_weight;
  if (const double most = rules_.syncs ? traffic_.pace_that_syncs_allow(holder_) : 1; most < 1)
    paces.with_syncs = std::min(1.0, most / paces.without_caps());
  const double pace = paces.without_caps();
  load_.state = state;
  load_.bucket = bucket;
  if (facility_ != nullptr) paces.under_caps = pace_under_caps(pace, now);
  free_pace_ = pace * paces.under_caps;
  if (has_own_parts_) slowdown_.set_paces(paces, progress_.odometer().slowdown);
  progress_.set_rate({weight, live_weight, std::min(free_pace_, fed_pace_), full_speed()});
}

const ExchangeTimes& TrainingPace::times_at_full_rate() const {
  return traffic_.lanes().times_at_full_rate(holder_);
}

// Against `step`. Steps are faster while a building that slows the exchange is out of the ring.
double TrainingPace::full_speed() const {
  if (exchange_ == nullptr || times_at_full_rate() == exchange_->healthy) return era_speed_;
  return era_speed_ * (exchange_->step_seconds(exchange_->healthy) /
                       exchange_->step_seconds(times_at_full_rate()));
}

// An era begins with its building's opening, and so after the job's own deadlines of that instant.
void TrainingPace::follow_eras() {
  while (eras_begun_ < rules_.later_eras.size() &&
         rules_.later_eras[eras_begun_].begins < fleet_.next_opening()) {
    const Era& era = rules_.later_eras[eras_begun_++];
    era_speed_ = era.speed;
    if (era.exchange) exchange_ = &*era.exchange;
  }
}

// Only live replicas slow the job or corrupt its work. Returns the pace of the worst straggler.
double TrainingPace::follow_hidden_faults(bool is_training) {
  const auto is_live = [&](const AilingRanks& ailing) {
    for (const ReplicaId replica : placement_.holding().replicas_of(ailing.ranks())) {
      if (replicas_.is_live(replica)) return true;
    }
    return false;
  };
  Straggling worst;
  for (const AilingRanks& ailing : fleet_.hidden().ailing(holder_)) {
    if (ailing.corrupts()) break;
    if (!is_live(ailing)) continue;
    worst = ailing.straggling;
    break;
  }
  const std::set<AilingRanks>& waiting = fleet_.hidden().yet_to_corrupt(holder_);
  for (auto next = waiting.begin(); is_training && next != waiting.end();) {
    // Training on these ranks takes them out of the set.
    const AilingRanks ailing = *next;
    if (is_live(ailing)) corruptions_.train_on(ailing);
    next = waiting.upper_bound(ailing);
  }
  slowdown_.set_straggler(worst.cause, progress_.odometer().slowdown);
  return worst.pace;
}

double TrainingPace::pace_under_caps(double pace, Instant now) {
  // The pace already allows for the GPUs that degraded domains lack, so the rest are that much
  // busier.
  const double busy = replicas_.fill_in(load_);
  // The caps that hold for it depend on where its live GPUs are.
  for (double under_caps = 0; under_caps != facility_->pace(holder_);) {
    under_caps = facility_->pace(holder_);
    load_.pace = load_.state == Load::State::running
                     ? std::min(1.0, busy * std::min(pace, fed_pace_ / under_caps))
                     : 1;
    facility_->set_load(holder_, load_, now);
  }
  return facility_->pace(holder_);
}

bool TrainingPace::feed(double steps_per_second) {
  const double pace =
      steps_per_second == HUGE_VAL ? 1 : rules_.pace_for(steps_per_second, full_speed());
  return std::exchange(fed_pace_, pace) != pace;
}

void TrainingPace::follow_network(CauseId repaired) {
  if (exchange_ == nullptr) return;
  slowdown_.charge_until(progress_.odometer().slowdown);
  slowdown_.network().follow(
      exchange_->pace(traffic_.idle_exchange_times(holder_), times_at_full_rate()),
      fleet_.last_network_cause(), repaired);
}

}  // namespace racksim
