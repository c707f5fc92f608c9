// How one replication went, in a fixed number of intervals whatever its length and size.
#pragma once

#include <vector>

#include "results/result.hpp"

namespace racksim {

// A quantity that is constant between its changes, summed up for each interval.
class Profile {
 public:
  Profile() = default;
  Profile(Duration length, int intervals);

  // It begins at 0. A value that lasts no time does not count.
  void change_to(double value, Instant now);
  void close() { change_to(0, time_zero + length_); }

  const std::vector<double>& means() const { return means_; }
  const std::vector<double>& lows() const { return lows_; }
  const std::vector<double>& highs() const { return highs_; }

 private:
  Instant edge(std::size_t index) const;

  Duration length_{};
  double value_ = 0;
  Instant since_ = time_zero;
  std::size_t interval_ = 0;
  std::vector<double> means_;
  std::vector<double> lows_;
  std::vector<double> highs_;
};

struct JobHistory {
  std::vector<double> work;  // GPU-hours of training kept, at each edge of an interval.
  Profile workers_up;
  Profile queue;
};

struct History {
  static constexpr int intervals = 360;
  static constexpr int counting_intervals = 90;

  int replication = 0;
  Duration length{};
  Table<JobId, JobHistory> jobs;
  std::vector<double> interruptions;  // In each of the longer intervals,
  std::vector<double> job_restarts;   // and those of them that restarted a job.
  Profile spares;
  Profile mean_watts;
  Profile peak_watts;
};

// Runs that replication again.
History history_of(const Result& result, int replication);

}  // namespace racksim
