// Fault models as the YAML of a scenario's `faults`, each switching off what it would inherit.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "traces/fitting/parameters.hpp"

namespace racksim {

struct LoggedFleet {
  int hosts = 0;
  int gpus_per_host = 0;
};

// A name for each cause that is its own, and that a dotted key can hold.
std::vector<std::string> class_names(const std::vector<std::string>& causes);

std::string parametric_text(const FaultParameters& found, const LoggedFleet& fleet);

// The log's outages, of which the open ones get their expected lengths.
std::vector<Outage> outages_to_play(const OutageLog& log, const RepairTimes& repair);

struct TraceScales {
  std::string rate = "null";
  std::string repair = "null";
};

// A trace without a block is a replay.
std::string trace_text(const OutageLog& log, const LoggedFleet& fleet,
                       std::span<const Outage> outages, std::optional<Duration> block,
                       const TraceScales& scales = {});

// The key `sources` of a model. `basis` tells of the log and of how well the model fits.
std::string parametric_sources(const FaultParameters& found, const std::string& basis);
std::string trace_sources(const std::string& basis);

}  // namespace racksim
