// The checks that involve several keys. Those that need the cluster laid out are in topology/.
#pragma once

#include "scenario/scenario.hpp"

namespace racksim {

// Skips the checks that rest on a key which `problems` already concerns.
void check_across_keys(const Scenario& scenario, Problems& problems);
void check_equal_parts(const Scenario& scenario, const Job& job, Problems& problems);
void check_recovery(const Scenario& scenario, const Job& job, Problems& problems);
void check_holder_count(const Scenario& scenario, Problems& problems);
void check_jobs(const Scenario& scenario, const Problems& of_form, Problems& problems);
void check_hubs(const Scenario& scenario, Problems& problems);
void check_network_faults(const Scenario& scenario, Problems& problems);
void check_patterns(const Scenario& scenario, Problems& problems);
void check_supply(const Scenario& scenario, Problems& problems);
void check_cooling(const Scenario& scenario, Problems& problems);
void check_power(const Scenario& scenario, Problems& problems);

// Returns whether it is a time, or a date in a scenario that has a `start`.
bool check_anchored(const Scenario& scenario, const Moment& moment, const std::string& key,
                    Problems& problems);

// The same for something that happens once its moment comes, which then cannot be before `start`.
void check_not_past(const Scenario& scenario, const Moment& moment, const std::string& key,
                    Problems& problems);

// For a scenario that is otherwise sound.
void check_ranges(const Scenario& scenario, Problems& problems);

}  // namespace racksim
