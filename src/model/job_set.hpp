// All jobs of a replication: passes each event on to those that it concerns, and keeps their books.
#pragma once

#include <memory>
#include <vector>

#include "model/jobs/workload.hpp"

namespace racksim {

class JobSet {
 public:
  JobSet(const Plan& plan, const Random& random, Fleet& fleet, Traffic& traffic, Facility* facility,
         Observer observer);

  void start();

  bool finished() const { return awaited_ == 0; }
  void finish(Instant now, Tally& tally);

  Instant due() const {
    Instant due = never;
    for (const Running& job : running_) due = std::min(due, job.work->due());
    return due;
  }
  void act(Instant now);
  void follow_traffic(Instant now);
  void settle(Instant now);
  void sample(Instant now);
  void review(Instant now);

  // Returns whether a fault struck any.
  bool count_strikes(const FleetChange& change);
  void react(const FleetChange& change, Instant now);

 private:
  struct Running {
    JobId id;
    Workload* work;
    std::uint64_t holders = 0;  // A bit for each.
    bool has_work = false;      // Only then can it finish.
    bool follows_all_traffic = true;
  };

  void close_books(const Running& job, Instant now);
  void pass_on_traffic(Instant now);
  void follow_each_other(Instant now);
  bool retire_finished(Instant now);
  static bool is_concerned(const Running& job, const FleetChange& change);

  const Plan& plan_;
  Fleet& fleet_;
  Traffic& traffic_;
  Facility* facility_;
  Observer observer_;
  Table<JobId, CauseTallies> causes_;
  Table<HolderId, Ledger> ledgers_;
  Table<JobId, std::unique_ptr<Workload>> all_;
  Table<JobId, JobTally> tallies_;
  std::vector<Running> running_;  // By priority.
  int awaited_ = 0;
  bool has_several_senders_ = false;  // Jobs, or learners.
  std::int64_t traffic_seen_ = 0;
};

}  // namespace racksim
