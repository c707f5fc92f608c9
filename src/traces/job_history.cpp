#include "traces/job_history.hpp"

#include <boost/math/special_functions/gamma.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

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
// most half of a stop, and the rest of a stop is the restart or the replicas' stall.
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
    // A rare cause with short stops must not decide how all others are split.
    double shortest = model_.mean_stop_seconds;
    for (const HistoricCause& cause : model_.causes) {
      if (10 * cause.interruptions >= std::ssize(all_stops_))
        shortest = std::min(shortest, cause.mean_stop_seconds);
    }
    detect_ = std::min(to_seconds(recovery_.detect), shortest / 2);
    // Replicas have one stall for all causes, so the longer stops are longer in their detection.
    recovering_ = (has_replicas() ? shortest : model_.mean_stop_seconds) - detect_;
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

  // Against the mean of all causes. Replicas have none.
  double factor_of(const HistoricCause& cause) const {
    if (has_replicas() || recovering_ == 0) return 1;
    return std::clamp((cause.mean_stop_seconds - detect_) / recovering_, 0.001, 1000.0);
  }

  // What an interruption spends on recoveries that take `seconds` times their factor. A further
  // fault cuts one short and starts it over, with the higher factor of the two.
  double time_recovering(double seconds) const {
    const double rate = faults_per_second();
    std::map<double, double> shares;  // By factor.
    for (const HistoricCause& cause : model_.causes)
      shares[factor_of(cause)] +=
          static_cast<double>(cause.interruptions) / static_cast<double>(all_stops_.size());
    // These count the interruptions that follow from one that finds the job training.
    double interruptions = 0;
    double all_cut_short = 0;
    double lower_share = 0;
    for (const auto& [factor, share] : shares) {
      lower_share += share;
      const double cut_short = -std::expm1(-rate * seconds * factor);
      const double own = share * (1 + all_cut_short) / std::max(1 - cut_short * lower_share, 1e-9);
      interruptions += own;
      all_cut_short += own * cut_short;
    }
    return all_cut_short / interruptions / rate;
  }

  // The time to give a recovery so that it takes as long as in the history.
  double time_to_state() const {
    double seconds = recovering_;
    if (starts_over() && seconds > 0) {
      seconds *= std::exp(argument_of_minimum(
          [&](double logarithm) {
            return std::abs(time_recovering(recovering_ * std::exp(logarithm)) - recovering_);
          },
          -2, 2));
    }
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
      if (has_replicas()) {
        set(key + ".detect", spell_seconds(cause.mean_stop_seconds - recovering_));
      } else {
        set(key + ".restart_factor", spell_value(factor_of(cause), Dimension::number, 4));
      }
      set("uncertain." + key + ".scale",
          fmt::format("{{low: {:.3g}, high: {:.3g}}}", cause.rate_factors.low,
                      cause.rate_factors.high));
    }
  }

  // The history's stops already hold the recoveries that failed.
  void set_recovery() {
    const auto key = [&](const std::string& part) { return job_.given->key("recovery." + part); };
    has_replicas() ? set("uncertain." + key("detect"), "null")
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
    // The error of the mean stop. One stop alone is taken to be exponential.
    const double error =
        std::sqrt((variance_of(all_stops_) +
                   std::pow(model_.mean_stop_seconds, 2) / static_cast<double>(all_stops_.size())) /
                  static_cast<double>(all_stops_.size()));
    const double factor = std::min(1 + normal_quantile(0.95) * error / seconds, 5.0);
    set("uncertain." + stop,
        fmt::format("{{low: {:.3g}x, high: {:.3g}x, group: stops}}", 1 / factor, factor));
  }

  const Plan& plan_;
  const JobPlan& job_;
  const Recovery& recovery_;
  double span_;  // This and the other times are in seconds.
  Column all_stops_;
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
