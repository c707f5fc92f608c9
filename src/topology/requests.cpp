#include "topology/requests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace racksim {
namespace {

// Empty for any. A trainer that spread onto the platform of a serving job would run at that
// platform's pace, and leave the boxes less room.
std::vector<std::string> platforms_for(const Scenario& scenario, const Job& job) {
  if (job.platform || job.serving) return {scenario.platform_or_default(job.platform).name};
  if (!job.buildings.empty()) return {};
  const std::vector<const Platform*> in_use = scenario.platforms_in_use();
  std::vector<std::string> without_boxes;
  for (const Platform* platform : in_use) {
    const auto serves_there = [&](const Job& other) {
      return other.serving && &scenario.platform_or_default(other.platform) == platform;
    };
    if (std::none_of(scenario.jobs.begin(), scenario.jobs.end(), serves_there))
      without_boxes.push_back(platform->name);
  }
  return without_boxes.size() < in_use.size() ? without_boxes : std::vector<std::string>{};
}

Request main_request(const Scenario& scenario, JobId id) {
  const Job& job = scenario.jobs[number(id)];
  Request request{&job,
                  job.key(job.serving ? "serving.boxes" : "gpus"),
                  {.job = id, .priority = job.priority, .borrows = job.borrows.has_value()},
                  {job.gpus, {}},
                  platforms_for(scenario, job)};
  if (job.recovery.replica) request.demand.replica_gpus = job.recovery.replica->gpus;
  if (job.serving) {
    const int box = scenario.platform_or_default(job.platform).gpus_per_host;
    request.demand = {job.serving->boxes * box, box};
    request.holding.independent = true;
  }
  request.holding.grows = !request.demand.gpus;
  return request;
}

Request learner_of(Request whole, int learner) {
  if (whole.demand.gpus) *whole.demand.gpus /= whole.job->learner_count();
  whole.demand.packs = true;
  whole.demand.shuns_siblings = !whole.job->buildings.empty();
  whole.holding.learner = learner;
  return whole;
}

Request workers_beside(Request trainer, const Reinforcement& rl) {
  trainer.key = trainer.job->key("rl.workers");
  trainer.demand = {rl.workers * rl.worker_gpus, rl.worker_gpus};
  trainer.holding.independent = true;
  trainer.holding.grows = false;
  return trainer;
}

// Those that borrow add no hardware.
void refuse_if_too_many_gpus(const Scenario& scenario, const std::vector<Request>& requests) {
  const auto owned = [](const Request& request) {
    return request.holding.borrows ? 0 : request.demand.gpus.value_or(0);
  };
  std::int64_t gpus = 0;
  for (const Request& request : requests) gpus += owned(request);
  if (gpus <= most_gpus) return;
  const auto largest = std::max_element(
      requests.begin(), requests.end(),
      [&](const Request& left, const Request& right) { return owned(left) < owned(right); });
  scenario.refuse_key(
      largest->key,
      fmt::format("all jobs, workers and boxes together have {} GPUs, over the limit of {}, and "
                  "this key adds most. Use fewer",
                  with_commas(gpus), with_commas(most_gpus)));
}

}  // namespace

std::vector<Request> requests_of(const Scenario& scenario) {
  std::vector<Request> requests;
  for (const JobId id : IdRange<JobId>{0, static_cast<int>(scenario.jobs.size())}) {
    const Request whole = main_request(scenario, id);
    const Job& job = *whole.job;
    for (int learner = 0; learner < job.learner_count(); ++learner)
      requests.push_back(job.learners ? learner_of(whole, learner) : whole);
    if (job.rl) requests.push_back(workers_beside(whole, *job.rl));
  }
  std::stable_sort(requests.begin(), requests.end(), [](const Request& left, const Request& right) {
    return left.holding.outranks(right.holding);
  });
  refuse_if_too_many_gpus(scenario, requests);
  return requests;
}

}  // namespace racksim
