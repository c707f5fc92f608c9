// The keys of a random scenario's jobs.
#pragma once

#include "support/scenario_writer.hpp"

namespace racksim::testing {

class JobWriter : public ScenarioWriter {
 protected:
  using ScenarioWriter::ScenarioWriter;

  // All but the last job under `jobs`. They are small, and of any kind.
  void add_other_jobs(int slice, bool may_borrow);
  // From here on, keys are those of this one.
  void open_job(const std::string& name);

  void add_steps(int gpus);
  void add_checkpoints();
  void add_recovery();
  void add_learners();
  void add_rollouts(int slice);
  void add_serving();

  // Of the job that is being written.
  bool has_model_ = false;
  int replica_gpus_ = 0;  // 0: no replica recovery.
  int learners_ = 0;
  bool may_degrade_ = false;  // Its replicas are no smaller than a slice.

 private:
  void add_small_trainer(int slice, bool borrows);
  std::string time_or_table(int high_minutes);
};

}  // namespace racksim::testing
