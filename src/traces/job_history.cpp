#include "traces/job_history.hpp"

#include <boost/math/special_functions/gamma.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/regression.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "scenario/yaml/yaml_writer.hpp"
#include "traces/fitting/model_text.hpp"
#include "traces/fitting/parameters.hpp"

namespace racksim {
namespace {

const FaultClass* namesake_of(const std::string& cause, const Scenario& scenario) {
  for (const FaultClass& given : scenario.faults.classes) {
    if (same_name(given.name, cause) && given.component <= Component::domain) return &given;
  }
  return nullptr;
}

std::string spell_seconds(double seconds) {
  return spell_value(seconds, Dimension::time, 4);
}

// A history does not tell detection from recovery. So detection stays the scenario's, but for at
// most half of the shortest stops, and their rest is the restart or the replicas' stall. What other
// causes take longer is their detection: a fault that came in that time is not in the history, so
// it must not start the stop over.
class HistoryModeller {
 public:
  HistoryModeller(const OutageLog& history, const Plan& plan)
      : plan_(plan),
        job_(*plan.sole_job()),
        recovery_(job_.given->recovery),
        span_(to_seconds(history.span)) {
    model_.gpus = job_.training.gpus;
    std::vector<Column> stops(history.causes.size());
    for (const LoggedOutage& stop : faults_in(history)) {
      const auto is_its_spelling = [&](const std::string& cause) {
        return same_name(cause, history.causes[stop.cause]);
      };
      stops[std::ranges::find_if(history.causes, is_its_spelling) - history.causes.begin()]
          .push_back(to_seconds(stop.length));
      all_stops_.push_back(to_seconds(stop.length));
    }
    const auto count = static_cast<double>(all_stops_.size());
    model_.mtbi_gpu_hours = gpu_hours() / count;
    model_.mean_stop_seconds = mean_of(all_stops_);
    model_.stopped_share = count * model_.mean_stop_seconds / span_;
    const std::vector<std::string> names = class_names(history.causes);
    for (std::size_t cause = 0; cause < stops.size(); ++cause) {
      if (!stops[cause].empty()) add_cause(names[cause], stops[cause]);
    }
    std::ranges::stable_sort(model_.causes, std::greater{}, &HistoricCause::interruptions);
  }

  JobHistoryModel take() {
    // Rare causes with short stops must not decide how all others are split.
    std::vector<HistoricCause> by_stop = model_.causes;
    std::ranges::stable_sort(by_stop, {}, &HistoricCause::mean_stop_seconds);
    double stops = 0;
    double seconds = 0;
    for (auto cause = by_stop.begin(); 10 * stops < static_cast<double>(all_stops_.size());
         ++cause) {
      stops += static_cast<double>(cause->interruptions);
      seconds += static_cast<double>(cause->interruptions) * cause->mean_stop_seconds;
      longest_pooled_ = cause->mean_stop_seconds;
    }
    detect_ = std::min(to_seconds(recovery_.detect), seconds / stops / 2);
    recovering_ = seconds / stops - detect_;
    set_faults();
    set_recovery();
    return std::move(model_);
  }

 private:
  double gpu_hours() const { return static_cast<double>(model_.gpus) * span_ / 3600; }
  bool has_replicas() const { return job_.training.goes_on_without_a_replica; }
  bool starts_over() const { return !has_replicas() || recovery_.replica.value().stall_again; }
  void set(const std::string& key, const std::string& value) {
    model_.settings.push_back({key + "=" + value, "--history"});
  }

  // The range is Jeffreys' for a Poisson count.
  void add_cause(const std::string& name, const Column& stops) {
    const auto count = static_cast<double>(stops.size());
    const FaultClass* const known = namesake_of(name, *plan_.scenario);
    const auto factor = [&](double share) {
      return boost::math::gamma_p_inv(count + 0.5, share) / count;
    };
    // One stop alone is taken to be exponential.
    variance_of_total_ += count * variance_of(stops) + std::pow(mean_of(stops), 2);
    model_.causes.push_back({name,
                             std::ssize(stops),
                             gpu_hours() / count,
                             {factor(0.05), factor(0.95)},
                             mean_of(stops),
                             known != nullptr});
  }

  // A fault that comes while the job is stopped is no interruption, unless it starts a recovery
  // over.
  double faults_per_second() const {
    const double blind = model_.mean_stop_seconds - (starts_over() ? recovering_ : 0);
    const auto count = static_cast<double>(all_stops_.size());
    return count / std::max(span_ - count * blind, span_ / 100);
  }

  double detect_of(const HistoricCause& cause) const {
    return cause.mean_stop_seconds > longest_pooled_ ? cause.mean_stop_seconds - recovering_
                                                     : detect_;
  }

  // The time to give a recovery so that it takes as long as in the history, although a further
  // fault may cut it short.
  double time_to_state() const {
    const double rate = faults_per_second();
    const double seconds =
        starts_over() ? -std::log(std::max(1 - rate * recovering_, 0.001)) / rate : recovering_;
    const double restore =
        has_replicas() ? 0 : job_.training.restore_bytes / plan_.layout.network.storage_bandwidth;
    return std::max(seconds - restore, 1e-3);
  }

  void set_faults() {
    const Scenario& scenario = *plan_.scenario;
    set("faults", "null");
    set("today", "null");
    set("faults.mtbi", spell_value(static_cast<double>(model_.gpus) / 3600 / faults_per_second(),
                                   Dimension::gpu_time, 5));
    for (const HistoricCause& cause : model_.causes) {
      const std::string key = "faults.classes." + cause.name;
      const FaultClass* const known = namesake_of(cause.name, scenario);
      set(key + ".component", known != nullptr ? name_of(known->component) : "host");
      set(key + ".share", fmt::format("{}/{}", cause.interruptions, all_stops_.size()));
      if (known == nullptr) {
        set(key + ".repair", "0s");
      } else {
        set(key + ".repair", to_yaml_line(*scenario.document.find("faults")
                                               ->find("classes")
                                               ->find(known->name)
                                               ->find("repair")));
      }
      if (model_.causes.size() > 1) set(key + ".detect", spell_seconds(detect_of(cause)));
      set("uncertain." + key + ".scale",
          fmt::format("{{low: {:.3g}, high: {:.3g}}}", cause.rate_factors.low,
                      cause.rate_factors.high));
    }
  }

  // The history's stops already hold the recoveries that failed.
  void set_recovery() {
    const auto key = [&](const std::string& part) { return job_.given->key("recovery." + part); };
    model_.causes.size() > 1 ? set("uncertain." + key("detect"), "null")
                             : set(key("detect"), spell_seconds(detect_));
    set(key(has_replicas() ? "replica.fails" : "restart_fails"), "0%");
    const double seconds = time_to_state();
    if (has_replicas()) set_stop(key("replica.stall"), recovery_.replica.value().stall, seconds);
    // A restart that was shorter than the stall would make replicas look harmful.
    if (!has_replicas() || to_seconds(recovery_.restart.at(job_.training.gpus)) < seconds)
      set_stop(key("restart"), recovery_.restart, seconds);
  }

  void set_stop(const std::string& stop, const DurationBySize& stated, double seconds) {
    // A table by size keeps its shape.
    Node document = plan_.scenario->document;
    if (!stated.is_fixed()) {
      put_drawn_value(
          document, stop,
          {.amount = seconds / to_seconds(stated.at(job_.training.gpus)), .is_factor = true}, {});
    }
    set(stop, stated.is_fixed() ? spell_seconds(seconds) : to_yaml_line(*node_at(document, stop)));
    const double error = std::sqrt(variance_of_total_) / static_cast<double>(all_stops_.size());
    const double factor = std::min(1 + normal_quantile(0.95) * error / seconds, 5.0);
    set("uncertain." + stop,
        fmt::format("{{low: {:.3g}x, high: {:.3g}x, group: stops}}", 1 / factor, factor));
  }

  const Plan& plan_;
  const JobPlan& job_;
  const Recovery& recovery_;
  double span_;  // This and the other times are in seconds.
  Column all_stops_;
  double variance_of_total_ = 0;  // Of the time stopped, for the counts as they are.
  double longest_pooled_ = 0;     // The causes with stops up to this long share their mean.
  double detect_ = 0;
  double recovering_ = 0;
  JobHistoryModel model_;
};

}  // namespace

JobHistoryModel model_job_history(const OutageLog& history, const Plan& plan) {
  const JobPlan* const job = plan.sole_job();
  if (job == nullptr || !job->trains() || job->syncer) {
    refuse(Origin::in("--history"), "",
           "a history is that of one training job that stops as a whole. Give a scenario with just "
           "that job and no learners, or use --observed");
  }
  return HistoryModeller(history, plan).take();
}

}  // namespace racksim
