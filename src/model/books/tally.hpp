// What one replication counted.
#pragma once

#include <array>
#include <cstdint>

#include "base/gauge.hpp"
#include "base/ids.hpp"
#include "base/time.hpp"
#include "model/books/bucket.hpp"

namespace racksim {

class Ledger {
 public:
  GpuTime& operator[](Bucket bucket) { return times_[static_cast<std::size_t>(bucket)]; }
  GpuTime operator[](Bucket bucket) const { return times_[static_cast<std::size_t>(bucket)]; }

  Ledger& operator+=(const Ledger& other) {
    for (std::size_t index = 0; index < bucket_count; ++index) times_[index] += other.times_[index];
    return *this;
  }
  Ledger operator-(Ledger other) const {
    for (std::size_t index = 0; index < bucket_count; ++index)
      other.times_[index] = times_[index] - other.times_[index];
    return other;
  }

  GpuTime total() const {
    GpuTime sum = 0;
    for (const GpuTime time : times_) sum += time;
    return sum;
  }

 private:
  std::array<GpuTime, bucket_count> times_{};
};

struct CauseTally {
  std::int64_t faults = 0;
  std::int64_t strikes = 0;    // Faults that reached GPUs of the job.
  std::int64_t evictions = 0;  // Among them. A user's class may bear the same name.
  std::int64_t interruptions = 0;
  GpuTime lost = 0;

  CauseTally& operator+=(const CauseTally& other) {
    faults += other.faults;
    strikes += other.strikes;
    evictions += other.evictions;
    interruptions += other.interruptions;
    lost += other.lost;
    return *this;
  }
};

struct HoldingTally {
  GpuTime wanted = 0;  // GPUs that there are places for,
  GpuTime held = 0;    // and those in them.
  std::int64_t domain_swaps = 0;
  std::int64_t spare_host_runouts = 0;
  Duration short_of_hardware{};
  bool ran_out = false;  // It lacked a domain that no borrower was about to give back.
};

struct RlTally {
  double batch_seconds = 0;  // In the queue.
  Duration queue_full{};
  Duration queue_empty{};
  double broadcasts = 0;
  double broadcast_seconds = 0;
  std::int64_t workers_lost = 0;
};

struct ServingTally {
  double demanded = 0;  // These two are ads.
  double unserved = 0;
  double short_seconds = 0;
  double late_seconds = 0;
  double box_seconds = 0;
  std::int64_t boxes_lost = 0;
};

// What adds up over jobs.
struct WorkTally {
  Ledger ledger;
  std::int64_t job_restarts = 0;
  std::int64_t replica_recoveries = 0;

  WorkTally& operator+=(const WorkTally& other) {
    ledger += other.ledger;
    job_restarts += other.job_restarts;
    replica_recoveries += other.replica_recoveries;
    return *this;
  }
};

struct JobTally : WorkTally {
  Ledger trainer;                      // The part of the ledger that is not of workers or boxes.
  std::int64_t storage_rollbacks = 0;  // Times that the running job fell back to storage.
  Duration full_upload{};              // With the finished site to itself.
  Duration delta_upload{};
  // The training that was kept, as the GPU time that it would take at the job's speed at time 0.
  GpuTime output = 0;
  double pace = 1;    // The root mean square of the speed of its steps, as a share of the full one.
  Duration uptime{};  // In which it, or any of its learners, took steps.
  Duration elapsed{};
  bool done = false;  // Its `work` is.
  HoldingTally holding;
  RlTally rl;
  ServingTally serving;

  Ledger workers() const { return ledger - trainer; }
};

// It is short of hardware while a job that does not borrow is.
struct FleetTally : HoldingTally {
  GpuTime provisioned = 0;  // All GPUs in service.
  double hosts_down_mean = 0;
  double spare_domains_free_mean = 0;
  int spare_domains_free_min = 0;
  double degraded_domains_mean = 0;
};

struct PowerTally {
  std::array<double, bucket_count> joules{};
  double spare_joules = 0;
  double floor_joules = 0;  // These two are parts of the others.
  double backup_joules = 0;
  double peak = 0;  // These four are watts.
  double swing = 0;
  double largest_ramp = 0;
  double largest_rise = 0;
  double overload_seconds = 0;
  std::int64_t drops = 0;
  std::int64_t trips = 0;  // Those of them that a breaker made.

  double total_joules() const {
    double sum = spare_joules;
    for (const double part : joules) sum += part;
    return sum;
  }
};

// Times are summed over the repairs, or over the crews.
struct ShopTally {
  double repair_hours = 0;  // From a fault to its part's return.
  std::int64_t crew_calls = 0;
  double hours_awaiting_crews = 0;
  double crew_hours = 0;   // Of work.
  double shift_hours = 0;  // Of one crew.
};

struct SparePartTally {
  std::int64_t used = 0;
  std::int64_t found = 0;  // Those of them that were on the shelf.
  double hours_awaited = 0;
};

// Plain data, so that it can cross a pipe as it is.
struct Totals {
  Duration elapsed{};
  WorkTally work;
  FleetTally fleet;
  Duration rollouts{};
  PowerTally power;
  ShopTally shop;
};

using CauseTallies = Table<CauseId, CauseTally>;

inline void charge(CauseTallies& causes, CauseId cause, GpuTime lost) {
  if (cause != no_id<CauseId>) causes[cause].lost += lost;
}

struct Tally : Totals {
  CauseTallies causes;
  Table<JobId, JobTally> jobs;
  Table<JobId, CauseTallies> causes_by_job;  // If there are several. They leave `faults` at 0.
  Table<HolderId, Ledger> ledgers;
  Table<SparePartId, SparePartTally> spare_parts;
  LevelTimes hosts_down;
  // For each rare fault of the plan, how much likelier forcing it makes this run.
  std::vector<double> odds;
};

}  // namespace racksim
