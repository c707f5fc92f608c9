// The means to take a figure from a replication's tally.
#pragma once

#include <cmath>
#include <optional>

#include "base/sample.hpp"
#include "model/books/tally.hpp"
#include "plan/plan.hpp"

namespace racksim {

// Runs can differ in length, so each share and each rate is a total over a total.
inline Term ratio_of(double numerator, double denominator) {
  return {denominator > 0 ? numerator / denominator : HUGE_VAL, denominator, numerator};
}

inline constexpr Term not_measured{HUGE_VAL, 0, 0};

// One job of a replication, or all of them.
struct Subject {
  const Plan& plan;
  const Tally& tally;
  std::optional<JobId> job;

  IdRange<JobId> jobs() const {
    return job ? IdRange<JobId>{number(*job), number(*job) + 1} : plan.jobs.ids();
  }
  const WorkTally& work() const { return job ? tally.jobs[*job] : tally.work; }
  const HoldingTally& holding() const { return job ? tally.jobs[*job].holding : tally.fleet; }
  Duration elapsed() const { return job ? tally.jobs[*job].elapsed : tally.elapsed; }
  const CauseTallies& causes() const {
    return job && plan.jobs.size() > 1 ? tally.causes_by_job[*job] : tally.causes;
  }
};

// Dividing in long double keeps a share that is exact in decimals as exact as a double can be.
inline double share_of(GpuTime part, GpuTime whole) {
  return static_cast<double>(static_cast<long double>(part) / static_cast<long double>(whole));
}

inline Term share_term(GpuTime part, GpuTime whole) {
  return whole > 0 ? Term{share_of(part, whole), to_gpu_hours(whole)} : not_measured;
}

// A mean over the time of one run.
inline Term over_time(double mean, Duration elapsed) {
  return {mean, to_hours(elapsed)};
}

double effective_gpus(const Subject& subject);
// The productive share of all GPUs in service.
double fleet_goodput(const Subject& subject);

// For a count or a total of one run.
template <class Value>
auto plainly(Value value) {
  return [=](const Subject& subject) { return Term{static_cast<double>(value(subject))}; };
}

inline Term for_each_second(double total, const JobTally& job) {
  return over_time(total / to_seconds(job.elapsed), job.elapsed);
}

// `value` takes a job's plan and tally. The whole fleet has such a figure if just one of its jobs
// has these rules.
template <class Rules, class Value>
auto of_the_one_with(std::optional<Rules> JobPlan::*rules, Value value) {
  return [=](const Subject& subject) {
    int count = 0;
    JobId found{};
    for (const JobId id : subject.jobs()) {
      if (!(subject.plan.jobs[id].*rules)) continue;
      ++count;
      found = id;
    }
    return count == 1 ? Term{value(subject.plan.jobs[found], subject.tally.jobs[found])}
                      : not_measured;
  };
}

}  // namespace racksim
