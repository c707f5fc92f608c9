#include "support/hardware_audit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "model/faults/fault_sources.hpp"
#include "support/outages.hpp"

namespace racksim::testing {
namespace {

struct Seat {
  HolderId holder = no_id<HolderId>;
  PlaceId place = no_id<PlaceId>;

  bool is_taken() const { return holder != no_id<HolderId>; }
  bool operator==(const Seat&) const = default;
};

using Seats = Table<DomainId, Seat>;

// The fleet and its faults, without any job to react.
class BareFleet {
 public:
  explicit BareFleet(const Plan& plan)
      : plan_(plan),
        random_(static_cast<std::uint64_t>(plan.scenario->seed), 0),
        fleet_(plan, random_),
        faults_(plan, random_),
        outages_(plan.layout) {}

  Fleet& fleet() { return fleet_; }
  const Outages& outages() const { return outages_; }

  // Faults end with the run, and repairs some time after.
  Instant next() const {
    const bool in_run = faults_.next() < time_zero + plan_.scenario->duration;
    return std::min({in_run ? faults_.next() : never, fleet_.next_repair(), fleet_.next_eviction(),
                     fleet_.next_opening()});
  }

  void advance() {
    const Instant now = next();
    if (fleet_.next_opening() == now) {
      fleet_.open_next();
    } else if (fleet_.next_repair() == now) {
      const auto repair = fleet_.finish_repair().repair;
      if (!repair) return;
      faults_.repaired(*repair);
      outages_.note_repair(repair->part);
    } else if (fleet_.next_eviction() == now) {
      fleet_.evict_next();
    } else if (const auto fault = faults_.take(fleet_)) {
      const Impacts impacts = fleet_.fail(*fault, now).impacts;
      outages_.note(*fault);
      if (now >= time_zero) interrupt(impacts, now);
    }
  }

 private:
  void interrupt(const Impacts& impacts, Instant now) {
    for (const HolderId holder : impacts.ids()) {
      if (impacts[holder].struck()) fleet_.degraded().note_interruption(holder);
    }
    if (fleet_.degraded().are_to_be_regrouped()) fleet_.regroup_degraded(now);
  }

  const Plan& plan_;
  Random random_;
  Fleet fleet_;
  FaultSources faults_;
  Outages outages_;
};

// By what each holder itself believes.
Seats seats_in(const Layout& layout, const Fleet& fleet) {
  Seats seats(layout.domains.size());
  for (const HolderId holder : layout.holdings.ids()) {
    for (const PlaceId place : layout.holdings[holder].places.ids()) {
      const DomainId domain = fleet.placement(holder).domain_in(place);
      if (domain == no_id<DomainId>) continue;
      EXPECT_FALSE(std::exchange(seats[domain], {holder, place}).is_taken())
          << "domain " << number(domain) << " is held twice";
      EXPECT_EQ(layout.domains[domain].pool, layout.holdings[holder].places[place].pool);
    }
  }
  return seats;
}

// The hardware at one moment, counted afresh.
class Census {
 public:
  Census(const Plan& plan, const Fleet& fleet, const Outages& outages, Instant now)
      : plan_(plan),
        layout_(plan.layout),
        fleet_(fleet),
        now_(now),
        usable_(outages.usable_gpus(now)),
        seats_(seats_in(layout_, fleet)) {}

  // Each rank of a filled place is on a sound GPU of its own, as far as a degraded domain has any.
  void expect_ranks_seated() const {
    Table<HolderId, int> held(layout_.holdings.size());
    int degraded = 0;
    for (const DomainId domain : layout_.domains.ids()) {
      const Seat& seat = seats_[domain];
      ASSERT_EQ(fleet_.occupancy().tenant(domain).holder, seat.holder);
      if (!seat.is_taken()) continue;
      std::multiset<int> ranks;
      const Span gpus = layout_.domains[domain].gpus;
      for (int gpu = gpus.first; gpu < gpus.past(); ++gpu) {
        std::vector<Span> on_it;
        fleet_.occupancy().add_ranks(domain, {gpu, 1}, on_it);
        ASSERT_TRUE(on_it.empty() || usable_[gpu]) << "a job holds GPU " << gpu << ", which is out";
        if (!on_it.empty()) ranks.insert(on_it.front().first);
      }
      const Span wanted = place_of(seat).ranks;
      const int seated = std::min(wanted.count, usable_in(domain));
      ASSERT_EQ(std::ssize(ranks), seated);
      ASSERT_GE(seated, least_gpus_at(seat));
      for (int rank = 0; rank < seated; ++rank) ASSERT_TRUE(ranks.contains(wanted.first + rank));
      degraded += seated < wanted.count ? 1 : 0;
      held[seat.holder] += wanted.count;
    }
    ASSERT_EQ(fleet_.degraded().count(), degraded);
    for (const HolderId holder : held.ids())
      ASSERT_EQ(fleet_.placement(holder).held_gpus(), held[holder]);
  }

  void expect_places_filled(HolderId holder) const {
    const Holding& holding = layout_.holdings[holder];
    std::set<ReplicaId> open;
    std::set<ReplicaId> broken;
    std::vector<PlaceId> empty;
    for (const PlaceId id : holding.places.ids()) {
      if (holding.places[id].opens > now_) continue;
      const bool is_empty = fleet_.placement(holder).domain_in(id) == no_id<DomainId>;
      if (is_empty) empty.push_back(id);
      for (const ReplicaId replica : holding.replicas_of(holding.places[id].ranks)) {
        open.insert(replica);
        if (is_empty) broken.insert(replica);
      }
    }
    ASSERT_EQ(fleet_.placement(holder).whole_replicas(), std::ssize(open) - std::ssize(broken));
    for (const PlaceId id : empty) expect_nothing_to_fill({holder, id}, broken);
  }

 private:
  const Place& place_of(Seat seat) const {
    return layout_.holdings[seat.holder].places[seat.place];
  }
  int usable_in(DomainId domain) const {
    const Span gpus = layout_.domains[domain].gpus;
    return static_cast<int>(std::count(&usable_[gpus.first], &usable_[gpus.first] + gpus.count, 1));
  }
  int least_gpus_at(Seat seat) const {
    const Holding& holding = layout_.holdings[seat.holder];
    const auto& degrade = plan_.jobs[holding.job].given->recovery.degrade;
    const int ranks = place_of(seat).ranks.count;
    return degrade && !holding.independent ? std::min(ranks, degrade->min.of(ranks)) : ranks;
  }
  // Whether a borrower, or else an owner, has a domain there that `holds`.
  template <class Holds>
  bool any_taken(const Pool& pool, bool is_borrowed, Holds holds) const {
    return std::ranges::any_of(pool.domains, [&](DomainId domain) {
      const Seat& seat = seats_[domain];
      return seat.is_taken() && layout_.holdings[seat.holder].borrows == is_borrowed &&
             holds(domain);
    });
  }
  ReplicaId replica_of(Seat seat) const {
    return ReplicaId{layout_.holdings[seat.holder].replicas_of(place_of(seat).ranks).first};
  }

  // No warm spare and no domain of a broken replica above it, and a borrowed one only on notice.
  void expect_nothing_to_fill(Seat empty, const std::set<ReplicaId>& broken) const {
    const Place& place = place_of(empty);
    const Pool& pool = layout_.pools[place.pool];
    const auto is_degraded = [&](DomainId domain) {
      return usable_in(domain) < place_of(seats_[domain]).ranks.count;
    };
    // Spares are then kept for the owner's next interruption.
    if (layout_.holdings[empty.holder].borrows && any_taken(pool, false, is_degraded)) return;
    const bool may_await_notice = any_taken(pool, true, [](DomainId) { return true; });
    const int needed = may_await_notice ? place.ranks.count : least_gpus_at(empty);
    int cold = pool.cold_spares;
    for (const DomainId domain : pool.domains) {
      if (usable_in(domain) < needed ||
          may_do_without(empty.holder, layout_.domains[domain].building))
        continue;
      const Seat& seat = seats_[domain];
      const bool is_at_hand = seat.is_taken() ? seat.holder == empty.holder &&
                                                    replica_of(seat) > replica_of(empty) &&
                                                    broken.contains(replica_of(seat))
                                              : cold-- <= 0;
      ASSERT_FALSE(is_at_hand) << "domain " << number(domain) << " could fill place "
                               << number(empty.place) << " of holder " << number(empty.holder);
      if (seat.is_taken() && must_give_way(seat.holder, empty.holder)) {
        ASSERT_TRUE(fleet_.next_eviction() <= now_ + longest_notice()) << "no notice is running";
      }
    }
  }

  // A job that sends over the network, and runs as it is, need not reach out to a further building.
  bool may_do_without(HolderId holder, BuildingId building) const {
    const Holding& holding = layout_.holdings[holder];
    const Placement& placement = fleet_.placement(holder);
    const Amount least = holding.independent ? Amount{1} : plan_.training_of(holder).least_replicas;
    return (plan_.senders() & bit_of(holder)) != 0 && holding.gpus_in[building] == 0 &&
           placement.held_by_building()[building] == 0 && placement.whole_replicas() > 0 &&
           placement.whole_replicas() >= least.of(placement.wanted_gpus() / holding.replica_gpus);
  }

  bool must_give_way(HolderId holder, HolderId to) const {
    const auto job_of = [&](HolderId id) -> const Job& {
      return *plan_.jobs[layout_.holdings[id].job].given;
    };
    return job_of(holder).borrows &&
           (!job_of(to).borrows || job_of(to).priority > job_of(holder).priority);
  }

  Duration longest_notice() const {
    Duration longest{};
    for (const Job& job : plan_.scenario->jobs)
      longest = std::max(longest, job.borrows.value_or(Borrowing{}).notice);
    return longest;
  }

  const Plan& plan_;
  const Layout& layout_;
  const Fleet& fleet_;
  Instant now_;
  std::vector<char> usable_;
  Seats seats_;
};

// A listener is not told of the warm-up.
Seats seats_at_start(const Plan& plan, const Replication& run) {
  const auto comes_before_the_jobs = [](const Observation& seen) {
    return seen.is<observed::Start>() || seen.is<observed::Spares>() ||
           seen.is<observed::GridEvent>() || seen.is<observed::Stock>() ||
           seen.is<observed::Crews>();
  };
  const Observation& first = *std::ranges::find_if_not(run.observations, comes_before_the_jobs);
  const bool starts_dark =
      first.is<observed::Fault>() && event_in<observed::Fault>(first).component == Component::site;
  if (starts_dark) return Seats(plan.layout.domains.size());
  BareFleet bare(plan);
  while (bare.next() < time_zero) bare.advance();
  bare.fleet().open_books({});
  return seats_in(plan.layout, bare.fleet());
}

void expect_gpus_provisioned(const Layout& layout, const Tally& tally) {
  GpuTime provisioned = 0;
  for (const BuildingId id : layout.buildings.ids()) {
    const Duration served = time_zero + tally.elapsed - layout.buildings[id].in_service;
    provisioned += gpu_time(layout.gpus_in(id), std::max(no_time, served));
  }
  EXPECT_EQ(ticks(tally.fleet.provisioned), ticks(provisioned));
  EXPECT_LE(ticks(tally.fleet.held), ticks(std::min(tally.fleet.wanted, provisioned)));
}

}  // namespace

void audit_hardware(const Plan& plan) {
  const Layout& layout = plan.layout;
  BareFleet bare(plan);
  const Fleet& fleet = bare.fleet();
  bare.fleet().open_books({});
  while (bare.next() != never && !::testing::Test::HasFailure()) {
    const Instant now = std::max(bare.next(), time_zero);
    bare.advance();
    const Census census(plan, fleet, bare.outages(), now);
    census.expect_ranks_seated();
    for (const HolderId holder : layout.holdings.ids()) census.expect_places_filled(holder);
  }
  int unowned = layout.domains.size();
  for (const HolderId holder : layout.holdings.ids()) {
    const Holding& holding = layout.holdings[holder];
    // Another holder may have come to its buildings, and left it only spares that it does without.
    const bool may_be_short = (plan.senders() & bit_of(holder)) != 0 &&
                              layout.holdings.size() > 1 && layout.can_change_buildings(holding);
    EXPECT_TRUE(may_be_short || fleet.placement(holder).held_gpus() == holding.gpus)
        << "once all is repaired";
    for (const PlaceId place : holding.places.ids())
      unowned -=
          !holding.borrows && fleet.placement(holder).domain_in(place) != no_id<DomainId> ? 1 : 0;
  }
  EXPECT_LE(fleet.occupancy().fit_spares(), unowned);
}

void audit_tenancy(const Plan& plan, const Replication& run) {
  const Layout& layout = plan.layout;
  expect_gpus_provisioned(layout, run.tally);
  Seats seats = seats_at_start(plan, run);
  Table<DomainId, Instant> since(seats.size(), time_zero);
  Table<JobId, GpuTime> held(plan.jobs.size());
  const auto pass_to = [&](Seat seat, DomainId domain, Instant now) {
    const Seat before = std::exchange(seats[domain], seat);
    const Duration length = now - std::exchange(since[domain], now);
    if (!before.is_taken()) return;
    const Holding& holding = layout.holdings[before.holder];
    held[holding.job] += gpu_time(holding.places[before.place].ranks.count, length);
  };
  for (const Observation& seen : run.observations) {
    if (const auto* const joined = seen.as<observed::DomainJoined>()) {
      ASSERT_FALSE(seats[joined->domain].is_taken()) << number(joined->domain) << " is held twice";
      pass_to({seen.holder, joined->place}, joined->domain, seen.at);
    } else if (const auto* const left = seen.as<observed::DomainLeft>()) {
      ASSERT_TRUE((seats[left->domain] == Seat{seen.holder, left->place}))
          << "domain " << number(left->domain) << " is not where it leaves";
      pass_to({}, left->domain, seen.at);
    } else if (const auto* const eviction = seen.as<observed::Eviction>()) {
      ASSERT_TRUE(seats[eviction->domain].holder == seen.holder &&
                  layout.holdings[seen.holder].borrows);
    }
  }
  for (const DomainId domain : seats.ids()) pass_to({}, domain, time_zero + run.tally.elapsed);
  for (const JobId job : held.ids())
    EXPECT_EQ(ticks(run.tally.jobs[job].holding.held), ticks(held[job])) << "job " << number(job);
}

}  // namespace racksim::testing
