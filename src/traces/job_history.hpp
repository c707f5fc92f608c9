// A job's own interruptions as changes to a scenario of that job.
#pragma once

#include <string>
#include <vector>

#include "base/sample.hpp"
#include "plan/plan.hpp"
#include "scenario/settings.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

struct HistoricCause {
  std::string name;  // As a class of faults.
  std::int64_t interruptions = 0;
  double mtbi_gpu_hours = 0;
  Range rate_factors;  // The P5 and the P95 of its true rate, against the one counted.
  double mean_stop_seconds = 0;
  bool is_known = false;  // The scenario had a class of this name, whose repairs it keeps.
};

struct JobHistoryModel {
  std::int64_t gpus = 0;
  double mtbi_gpu_hours = 0;
  double mean_stop_seconds = 0;
  double stopped_share = 0;
  std::vector<HistoricCause> causes;  // The commonest first.
  std::vector<Setting> settings;
};

// Throws InputError unless the scenario has one synchronous training job.
JobHistoryModel model_job_history(const OutageLog& history, const Plan& plan);

}  // namespace racksim
