// The books of a job's rollout workers or boxes, from its lines in an event log.
#pragma once

#include <vector>

#include "report/events/log_line.hpp"
#include "report/events/log_reader.hpp"

namespace racksim::testing {

class WorkerAccount {
 public:
  explicit WorkerAccount(const LogLine& start);

  // Passes over what is not about workers.
  void read(const LogLine& line);
  // `lost_steps` are those of a full batch that their trainer lost.
  ReadLedger close(double time, double lost_steps);

 private:
  void pass_until(double time);

  double gpus_each_;
  double batch_seconds_;
  std::vector<std::string> states_;
  double now_ = 0;
  int up_ = 0;
  bool stopped_ = false;
  double productive_ = 0;
  double stalled_ = 0;
  double corrupting_ = 0;
  struct {
    double since = 0;
    double batches = 0;
    double per_second = 0;
  } queue_;
  ReadLedger ledger_;
};

}  // namespace racksim::testing
