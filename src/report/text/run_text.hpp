// A result and a cluster, for people.
#pragma once

#include <string>

#include "results/result.hpp"

namespace racksim {

std::string run_text(const Result& result);
// Its first line: "prometheus-32k: 95.8% goodput, interrupted every 1.46 h".
std::string answer_of(const Result& result);
// The cluster, the length and the replications.
std::string subject_of(const Result& result);
// Those that cost any time, the costliest first.
std::vector<CauseResult> costly_causes(const Result& result);
std::string size_text(const Inventory& cluster, std::optional<std::int64_t> bought);

// "2026-03-31", or nothing if the scenario has no `start` or the hours are unknown.
std::string date_after(const Scenario& scenario, double hours);

// "32,768 GPUs on 523 clemente domains in 2 buildings".
std::string describe_cluster(const Inventory& cluster);

}  // namespace racksim
