#include "report/kinds/job_kind.hpp"

namespace racksim {
namespace {

const JobKind& training_kind() {
  static const JobKind kind;
  return kind;
}

}  // namespace

const JobKind& kind_of(const Job& job) {
  if (job.serving) return serving_kind();
  if (job.rl) return rl_kind();
  return training_kind();
}

const JobKind& leading_kind(const Scenario& scenario) {
  return scenario.jobs.size() == 1 ? kind_of(scenario.jobs.front()) : training_kind();
}

}  // namespace racksim
