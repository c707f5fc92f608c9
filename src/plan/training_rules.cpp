#include "plan/training_rules.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace racksim {
namespace {

double speed_in(PoolId pool, const JobSetting& setting) {
  const Platform& platform = setting.layout.platforms[setting.layout.pools[pool].platform];
  const Spares& spares = setting.scenario.cluster.spares;
  const int slice = spares.slice_of(platform);
  double speed = setting.holding().independent ? platform.speed : setting.job.speed_on(platform);
  speed *= power_boost(spares, platform);
  for (const SliceSpeed& given : setting.job.slice_speed) {
    if (given.name == std::to_string(slice)) speed *= given.factor;
  }
  return speed;
}

// Under a batch that is split by speed.
Table<PlaceId, double> speeds_of_places(const JobSetting& setting) {
  Table<PoolId, double> pool_speeds;
  for (const PoolId pool : setting.layout.pools.ids()) pool_speeds.add(speed_in(pool, setting));
  Table<PlaceId, double> speeds;
  for (const Place& place : setting.holding().places) speeds.add(pool_speeds[place.pool]);
  return speeds;
}

// Under a batch that is split evenly, the speed of the slowest hardware from each time on at which
// that changes. The first holds from time 0, as nothing trains before its hardware opens.
std::map<Instant, double> slowest_speeds(const JobSetting& setting) {
  const Layout& layout = setting.layout;
  const Holding& holding = setting.holding();
  Table<PoolId, double> pool_speeds;
  Table<PoolId, Instant> pool_opens(layout.pools.size(), never);
  for (const PoolId pool : layout.pools.ids()) {
    pool_speeds.add(speed_in(pool, setting));
    for (const Section& section : layout.pools[pool].sections)
      pool_opens[pool] = std::min(pool_opens[pool], layout.buildings[section.building].in_service);
  }
  // A job of a given size has its places from the start, but no replica trains until it is whole.
  Table<ReplicaId, Instant> whole_from(holding.replicas(), time_zero);
  for (const Place& place : holding.places) {
    if (holding.grows) break;
    for (const ReplicaId replica : holding.replicas_of(place.ranks))
      whole_from[replica] = std::max(whole_from[replica], pool_opens[place.pool]);
  }
  std::map<Instant, double> speeds;
  for (const Place& place : holding.places) {
    const ReplicaId replica{holding.replicas_of(place.ranks).first};
    double& speed =
        speeds.try_emplace(std::max(place.opens, whole_from[replica]), HUGE_VAL).first->second;
    speed = std::min(speed, pool_speeds[place.pool]);
  }
  for (auto later = std::next(speeds.begin()); later != speeds.end();)
    later = later->second < std::prev(later)->second ? std::next(later) : speeds.erase(later);
  return speeds;
}

// Rounding the running total keeps the weights' sum at the job's GPUs.
void weigh(TrainingRules& rules, const Table<PlaceId, double>& speeds, const Holding& holding) {
  const double first = *speeds.begin();
  double excess = 0;
  for (const PlaceId id : speeds.ids())
    excess += (speeds[id] - first) * holding.places[id].ranks.count;
  rules.speed = first + excess / holding.gpus;

  double before_place = 0;
  int before_replica = 0;
  for (const PlaceId id : speeds.ids()) {
    const Span ranks = holding.places[id].ranks;
    const auto total_at = [&](int rank) {
      return before_place + speeds[id] / rules.speed * (rank - ranks.first);
    };
    for (const ReplicaId replica : holding.replicas_of(ranks)) {
      const int past = (number(replica) + 1) * holding.replica_gpus;
      if (past > ranks.past()) break;
      const auto total = static_cast<int>(std::lround(total_at(past)));
      rules.replica_weights.add(total - std::exchange(before_replica, total));
    }
    const double after_place = total_at(ranks.past());
    rules.place_weights.add(static_cast<int>(std::lround(after_place) - std::lround(before_place)));
    before_place = after_place;
  }
}

// Before time_steps(), while the speed of the rules is that of their GPUs alone.
Era era_of(Instant begins, double speed, const TrainingRules& rules, const JobSetting& setting) {
  if (!setting.job.model) return {begins, speed / rules.speed};
  const Exchange first = plan_exchange(setting, rules.speed);
  const Exchange own = plan_exchange(setting, speed);
  return {begins, first.step_seconds(first.healthy) / own.step_seconds(own.healthy), own};
}

void split_batch(TrainingRules& rules, const JobSetting& setting) {
  const Holding& holding = setting.holding();
  if (setting.job.balance == Balance::speed)
    return weigh(rules, speeds_of_places(setting), holding);
  const std::map<Instant, double> speeds = slowest_speeds(setting);
  weigh(rules, Table<PlaceId, double>(holding.places.size(), speeds.begin()->second), holding);
  for (auto later = std::next(speeds.begin()); later != speeds.end(); ++later)
    rules.later_eras.push_back(era_of(later->first, later->second, rules, setting));
}

void time_steps(TrainingRules& rules, const JobSetting& setting) {
  const Job& job = setting.job;
  std::optional<Duration> work = job.work_left();
  // As a bare duration, it holds on the finished site.
  if (work && !job.reference_platform && !rules.later_eras.empty())
    work = scaled(*work, rules.later_eras.back().speed);
  if (job.model) {
    const Exchange& exchange = rules.exchange.emplace(plan_exchange(setting, rules.speed));
    const double seconds = exchange.step_seconds(exchange.healthy);
    rules.speed *= exchange.compute_seconds / seconds;
    rules.step = from_seconds(seconds);
    if (job.tokens) work = scaled(rules.step, job.tokens_left() / job.model->tokens_per_step);
  } else {
    const double stretch =
        job.reference_platform
            ? setting.scenario.platform(*job.reference_platform).speed / rules.speed
            : 1;
    rules.step = scaled(job.step, stretch);
    if (work) work = scaled(*work, stretch);
  }
  rules.step = std::max(rules.step, one_tick);
  if (work) rules.work = gpu_time(rules.gpus, std::max(*work, one_tick));
}

// In a checkpoint cycle.
double copying_seconds(const TrainingRules& rules, const Intervals& intervals) {
  return to_seconds(rules.memory_stall * ((intervals.checkpoint - one_tick) / intervals.memory));
}

}  // namespace

Duration TrainingRules::in_whole_steps(Duration length) const {
  return step * std::max<std::int64_t>(1, divide_up(length.count(), step.count()));
}

Intervals TrainingRules::intervals_at(double era_speed) const {
  if (era_speed == 1) return {interval, memory_interval};
  return {
      in_whole_steps(scaled(interval, era_speed)),
      memory_interval == forever ? forever : in_whole_steps(scaled(memory_interval, era_speed))};
}

double TrainingRules::steps_per_second(double pace, double era_speed) const {
  const Intervals intervals = intervals_at(era_speed);
  const double steps = to_seconds(intervals.checkpoint);
  const double cycle =
      steps / (pace * era_speed) + copying_seconds(*this, intervals) + to_seconds(stall);
  return steps / to_seconds(step) / cycle;
}

double TrainingRules::pace_for(double steps_per_second, double era_speed) const {
  const Intervals intervals = intervals_at(era_speed);
  const double steps = to_seconds(intervals.checkpoint);
  const double cycle = steps / to_seconds(step) / steps_per_second;
  return steps / era_speed / (cycle - to_seconds(stall) - copying_seconds(*this, intervals));
}

double power_boost(const Spares& spares, const Platform& platform) {
  const double exponent = std::log1p(spares.power_gain) / std::log(72.0 / 64);
  return std::pow(static_cast<double>(platform.gpus_per_domain()) / spares.slice_of(platform),
                  exponent);
}

double mean_speed(const JobSetting& setting) {
  double sum = 0;
  for (const Place& place : setting.holding().places)
    sum += speed_in(place.pool, setting) * place.ranks.count;
  return sum / setting.holding().gpus;
}

TrainingRules resolve_training(const JobSetting& setting, FaultModel& faults) {
  const Job& job = setting.job;
  TrainingRules rules;
  rules.gpus = setting.holding().gpus;
  split_batch(rules, setting);
  time_steps(rules, setting);

  const Checkpoints& checkpoint = job.checkpoint;
  const double state = job.state_bytes();
  rules.persist = checkpoint.persist;
  if (!checkpoint.persist)
    rules.restore_bytes = rules.checkpoint_bytes = checkpoint.size.value_or(state);
  rules.interval = rules.in_whole_steps(checkpoint.interval.value_or(std::chrono::minutes{10}));
  rules.stall = checkpoint.stall;
  rules.keeps_previous = checkpoint.bad > 0;
  rules.tells_of_waits = job.model.has_value();
  if (checkpoint.memory) {
    rules.memory_interval = rules.in_whole_steps(checkpoint.memory->interval);
    rules.memory_stall = checkpoint.memory->stall;
  }
  if (checkpoint.delta) rules.full_every = checkpoint.delta->full_every;
  if (const auto& replica = job.recovery.replica) {
    const Holding& holding = setting.layout.holdings[setting.holder];
    rules.least_replicas = replica->min;
    rules.goes_on_without_a_replica = replica->min.of(holding.replicas()) < holding.replicas();
    rules.replica_state = replica->state.value_or(state);
  }
  if (setting.holding().degrades) rules.degraded_cause = faults.cause_named("degraded_domains");
  return rules;
}

}  // namespace racksim
