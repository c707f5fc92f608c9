// A log's own hosts down at once, counted as a simulation counts them.
#pragma once

#include "traces/outage_log.hpp"

namespace racksim {

struct HostsDown {
  double mean = 0;
  double p99 = 0;
};

struct DownSpell {
  Duration from{};
  Duration length{};
  int hosts = 0;
};

// The spells are in order and have no gaps.
std::vector<DownSpell> down_spells(const OutageLog& log, Duration from, Duration to);

HostsDown hosts_down_in(const OutageLog& log, Duration from, Duration to);

// The log as it would be if the fleet had been healthy when it began.
OutageLog without_earlier_outages(OutageLog log);

}  // namespace racksim
