#include "support/power_audit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "support/ledger_audit.hpp"

namespace racksim::testing {
namespace {

constexpr double rounding_share = 1e-9;

double joules_of_rounding(const Plan& plan, const Tally& tally) {
  return rounding_share * plan.power.value().full_watts * to_seconds(tally.elapsed);
}

double idle_watts(const Plan& plan) {
  return plan.power.value().full_watts * plan.power.value().given->idle;
}

// A time in which neither the draw, the supply nor any job's activity changes.
struct Stretch {
  double seconds = 0;
  std::map<HolderId, Activity> activities;  // Of the trainers that are not done.
  observed::Draw draw;
  double supply = HUGE_VAL;
};

std::vector<Stretch> stretches_of(const Replication& run) {
  std::vector<Stretch> stretches;
  std::multimap<Instant, double> supplies;  // By their ends.
  Stretch state;
  Instant now = time_zero;
  for (const Observation& seen : run.observations) {
    while (now < seen.at) {
      supplies.erase(supplies.begin(), supplies.upper_bound(now));
      state.supply = HUGE_VAL;
      for (const auto& [ends, watts] : supplies) state.supply = std::min(state.supply, watts);
      const Instant until = std::min(seen.at, supplies.empty() ? never : supplies.begin()->first);
      state.seconds = to_seconds(until - std::exchange(now, until));
      stretches.push_back(state);
    }
    if (const auto* const next = seen.as<observed::NewActivity>())
      state.activities[seen.holder] = next->activity;
    if (seen.is<observed::JobDone>()) state.activities.erase(seen.holder);
    if (const auto* const draw = seen.as<observed::Draw>()) state.draw = *draw;
    if (const auto* const event = seen.as<observed::GridEvent>())
      supplies.emplace(seen.at + event->length, event->supply_watts);
  }
  return stretches;
}

// A stall takes the site down to its low draw only where all work stalls.
void expect_energy_adds_up(const Plan& plan, const Tally& tally,
                           const std::vector<Stretch>& stretches) {
  const double slack = joules_of_rounding(plan, tally);
  double least = 0;
  double most = 0;
  for (const auto& [seconds, activities, draw, supply] : stretches) {
    const auto stalled = std::count_if(activities.begin(), activities.end(), [](const auto& entry) {
      return bucket_of(entry.second) == Bucket::checkpoint;
    });
    least += seconds * (stalled > 0 ? draw.low_watts : draw.mean_watts);
    most += seconds * (stalled == plan.layout.holdings.size() ? draw.low_watts : draw.mean_watts);
  }
  const double total = tally.power.total_joules();
  EXPECT_GE(total, least - slack);
  EXPECT_LE(total, most + slack);
  for (std::size_t index = 0; index < bucket_count; ++index) {
    const double joules = tally.power.joules[index];
    EXPECT_GE(joules, -slack) << ledger_figures()[index].name;
    EXPECT_TRUE(tally.work.ledger[static_cast<Bucket>(index)] > 0 || joules <= slack)
        << ledger_figures()[index].name;
  }
  EXPECT_LE(tally.power.spare_joules, idle_watts(plan) * to_seconds(tally.elapsed) + slack);
  EXPECT_GE(tally.power.floor_joules, -slack);
  EXPECT_LE(tally.power.floor_joules, total - tally.power.spare_joules + slack);
}

// What the site drew while a lone trainer's time went to a bucket is that bucket's, and the
// spares'.
void expect_energy_in_its_buckets(const Plan& plan, const Tally& tally,
                                  const std::vector<Stretch>& stretches) {
  const double slack = joules_of_rounding(plan, tally);
  std::array<double, bucket_count> for_spares{};
  std::array<double, bucket_count> at_most{};
  for (const Stretch& stretch : stretches) {
    const Bucket bucket = bucket_of(stretch.activities.at(plan.sole_job()->holder));
    const double watts =
        bucket == Bucket::checkpoint ? stretch.draw.low_watts : stretch.draw.mean_watts;
    for_spares[number(bucket)] += watts * stretch.seconds;
    at_most[number(bucket)] += idle_watts(plan) * stretch.seconds;
  }
  for (std::size_t index = 0; index < bucket_count; ++index) {
    const auto bucket = static_cast<Bucket>(index);
    const bool trains =
        bucket == Bucket::lost_work || bucket == Bucket::slowdown || bucket == Bucket::replica_out;
    for_spares[number(trains ? Bucket::productive : bucket)] -= tally.power.joules[index];
  }
  for (std::size_t index = 0; index < bucket_count; ++index) {
    EXPECT_GE(for_spares[index], -slack) << ledger_figures()[index].name;
    EXPECT_LE(for_spares[index], at_most[index] + slack) << ledger_figures()[index].name;
  }
}

void expect_limits_hold(const Plan& plan, const Tally& tally,
                        const std::vector<Stretch>& stretches) {
  const PowerRules& rules = plan.power.value();
  const double slack = rounding_share * rules.full_watts;
  double peak = 0;
  double overloaded = 0;
  double in_a_row = 0;
  for (const auto& [seconds, activities, draw, supply] : stretches) {
    ASSERT_TRUE(draw.low_watts >= -slack && draw.low_watts <= draw.mean_watts + slack &&
                draw.mean_watts <= draw.peak_watts + slack &&
                draw.peak_watts <= rules.full_watts + slack);
    peak = std::max(peak, draw.peak_watts);
    const bool is_over = draw.peak_watts > rules.site_limit + slack;
    overloaded += is_over ? seconds : 0;
    in_a_row = is_over ? in_a_row + seconds : 0;
    ASSERT_LE(in_a_row, to_seconds(rules.given->trip.after) + 1e-6) << "an overload trips";
  }
  EXPECT_NEAR(tally.power.peak, peak, slack);
  EXPECT_GE(tally.power.overload_seconds, overloaded - 1e-6);
}

// The swing decides where between these two the shortfall lies.
void expect_shortfalls_made_up(const Plan& plan, const Tally& tally,
                               const std::vector<Stretch>& stretches) {
  double of_mean = 0;
  double of_peak = 0;
  for (const auto& [seconds, activities, draw, supply] : stretches) {
    of_mean += std::max(0.0, draw.mean_watts - supply) * seconds;
    of_peak += std::max(0.0, draw.peak_watts - supply) * seconds;
  }
  EXPECT_GE(tally.power.backup_joules, of_mean - joules_of_rounding(plan, tally));
  EXPECT_LE(tally.power.backup_joules, of_peak + joules_of_rounding(plan, tally));
}

const EnergyStore& store_of(const Backup& backup, StoreKind kind) {
  if (kind == StoreKind::site_storage) return backup.site_storage.value();
  return (kind == StoreKind::rack_batteries ? backup.rack_batteries : backup.capacitors).value();
}

void expect_stores_give_what_they_hold(const Plan& plan, const Replication& run) {
  const Backup& backup = plan.power.value().given->backup;
  std::map<std::pair<StoreKind, BuildingId>, Observation> latest;
  double of_all_copies = 0;
  // Returns the most that it can hold at `now`.
  const auto follow = [&](const Observation& earlier, Instant now) {
    const auto& since = event_in<observed::Backup>(earlier);
    const EnergyStore& store = store_of(backup, since.store);
    const double seconds = to_seconds(now - earlier.at);
    EXPECT_LE(since.watts * seconds, since.joules + rounding_share * store.joules);
    const int copies = since.building == no_id<BuildingId>
                           ? 1
                           : plan.layout.buildings[since.building].domains.size();
    of_all_copies += copies * since.watts * seconds;
    const double gain = since.watts > 0 ? -since.watts : store.joules / to_seconds(store.recharge);
    return std::min(store.joules, since.joules + gain * seconds);
  };
  for (const Observation& seen : run.observations) {
    const auto* const given = seen.as<observed::Backup>();
    if (given == nullptr) continue;
    const EnergyStore& store = store_of(backup, given->store);
    EXPECT_LE(given->watts, store.watts.value_or(HUGE_VAL) * (1 + rounding_share));
    const auto [entry, is_first] = latest.try_emplace({given->store, given->building}, seen);
    const double at_most = is_first ? store.joules : follow(entry->second, seen.at);
    EXPECT_LE(given->joules, at_most + rounding_share * store.joules);
    entry->second = seen;
  }
  for (const auto& [which, since] : latest) follow(since, time_zero + run.tally.elapsed);
  EXPECT_LE(run.tally.power.backup_joules, of_all_copies + joules_of_rounding(plan, run.tally));
}

}  // namespace

void audit_power(const Plan& plan, const Replication& run) {
  if (!plan.power) return;
  const std::vector<Stretch> stretches = stretches_of(run);
  // Repeated cycles are told in one line, without their stalls.
  if (std::none_of(run.observations.begin(), run.observations.end(),
                   [](const Observation& seen) { return seen.is<observed::Repeat>(); })) {
    expect_energy_adds_up(plan, run.tally, stretches);
    if (plan.layout.holdings.size() == 1 && plan.sole_job()->trains())
      expect_energy_in_its_buckets(plan, run.tally, stretches);
  }
  expect_limits_hold(plan, run.tally, stretches);
  expect_shortfalls_made_up(plan, run.tally, stretches);
  expect_stores_give_what_they_hold(plan, run);
}

void expect_same_energy(const Plan& plan, const Tally& left, const Tally& right,
                        Duration rounding) {
  if (!plan.power) return;
  const double slack =
      joules_of_rounding(plan, left) + plan.power->full_watts * to_seconds(rounding);
  for (std::size_t index = 0; index < bucket_count; ++index) {
    EXPECT_NEAR(left.power.joules[index], right.power.joules[index], slack)
        << ledger_figures()[index].name;
  }
  EXPECT_NEAR(left.power.spare_joules, right.power.spare_joules, slack);
  EXPECT_NEAR(left.power.floor_joules, right.power.floor_joules, slack);
  EXPECT_NEAR(left.power.backup_joules, right.power.backup_joules, slack);
}

}  // namespace racksim::testing
