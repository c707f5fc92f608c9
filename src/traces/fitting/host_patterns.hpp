// How a host's faults depend on its past: lifetimes, lemons and relapse. Each brings faults soon
// after faults, so they compete by likelihood on the same up time.
#pragma once

#include <optional>

#include "traces/fitting/lengths.hpp"
#include "traces/fitting/up_spells.hpp"

namespace racksim {

struct HostPatterns {
  double per_hour = 0;                // The faults of a sound host that is up, relapses aside.
  std::optional<LengthFit> lifetime;  // A fit with a lifetime has no lemons or relapse.
  bool starts_new = false;            // Hosts that are not new have the long-run mix of ages.
  double lemon_share = 0;
  double lemon_factor = 1;
  double relapse_share = 0;
  double relapse_hours = 0;  // The mean of an exponential delay.

  bool depends_on_age() const { return lifetime || relapse_share > 0; }

  // The hazard is that of an average host.
  double cumulative_hazard(const UpSpell& spell, double hours) const;
};

// Faults of one burst are not independent, so the evidence has to be `burst_size` times as strong.
HostPatterns fit_host_patterns(const UpSpells& all, double burst_size);

}  // namespace racksim
