// Simulates a model's text on the fleet that was logged, over the log's span, from a healthy start.
#pragma once

#include "run/replications.hpp"
#include "traces/fitting/hosts_down.hpp"
#include "traces/fitting/model_text.hpp"

namespace racksim {

struct Trial {
  HostsDown average;
  HostsDown standard_error;
};

// The keys of a scenario that has exactly these hosts, and no faults yet.
std::string fleet_text(const LoggedFleet& fleet, Duration span);

// If the model has a trace, `outages` take the place of its own, which spares reading them as text.
Trial try_model(const std::string& model, const std::vector<Outage>& outages,
                const LoggedFleet& fleet, Duration span, int replications,
                const Execution& execution);

// The outages of the model's first replication.
OutageLog log_of_model(const std::string& model, const LoggedFleet& fleet, Duration span);

}  // namespace racksim
