// From an outage log to the simplest fault model that matches it. docs/fitting.md states the rule.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "traces/fitting/trial.hpp"

namespace racksim {

enum class ModelKind { poisson, parametric, resample, replay };

inline constexpr std::array model_kind_names{"poisson", "parametric", "resample", "replay"};

struct Candidate {
  ModelKind kind = ModelKind::poisson;
  std::optional<Duration> block;
  Trial trial;
  double miss = 0;         // Its distance from the log, where 1 is the most that matches.
  bool ruled_out = false;  // It lacks a pattern that the log shows.

  bool matches() const { return miss <= 1 && !ruled_out; }
  const char* kind_name() const { return model_kind_names.at(static_cast<std::size_t>(kind)); }
  std::string name() const;
};

struct HalfOfLog {
  std::int64_t outages = 0;
  HostsDown down;
};

struct FitOptions {
  LoggedFleet fleet;
  std::optional<ModelKind> model;  // The rule chooses if no model is given.
  Execution execution;
};

struct Fit {
  LoggedFleet fleet;
  HostsDown with_earlier;  // This counts the outages that began before the log too.
  HostsDown logged;        // This counts only outages begun in the log, as a model starts healthy.
  std::array<HalfOfLog, 2> halves;
  FaultParameters parameters;
  int replications = 0;
  std::vector<Candidate> candidates;  // The simplest first.
  Candidate chosen;
  std::vector<std::string> warnings;
  std::string file;
};

// A time in which nobody kept the log cannot be told from one without faults.
void warn_of_silence(const OutageLog& log, std::vector<std::string>& warnings);

// Both throw InputError if the log cannot be of that fleet.
void refuse_unusable_log_or_fleet(const OutageLog& log, const LoggedFleet& fleet);
Fit fit_log(const OutageLog& whole_log, const FitOptions& options);

}  // namespace racksim
