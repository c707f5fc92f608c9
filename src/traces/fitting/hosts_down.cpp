#include "traces/fitting/hosts_down.hpp"

#include <algorithm>

#include "base/gauge.hpp"

namespace racksim {

std::vector<DownSpell> down_spells(const OutageLog& log, Duration from, Duration to) {
  std::vector<std::pair<Duration, int>> changes{{to, 0}};
  std::vector<Duration> counted_until(log.hosts.size(), from);
  for (const LoggedOutage& outage : log.outages) {
    const Duration begins = std::max(outage.start, counted_until[outage.host]);
    const Duration ends = std::min(outage.start + outage.length, to);
    if (begins >= ends) continue;
    changes.insert(changes.end(), {{begins, 1}, {ends, -1}});
    counted_until[outage.host] = ends;
  }
  std::sort(changes.begin(), changes.end());
  std::vector<DownSpell> spells;
  int down = 0;
  for (const auto& [at, change] : changes) {
    if (at > from) spells.push_back({from, at - from, down});
    from = at;
    down += change;
  }
  return spells;
}

OutageLog without_earlier_outages(OutageLog log) {
  std::erase_if(log.outages, [](const LoggedOutage& outage) { return outage.began_earlier; });
  return log;
}

HostsDown hosts_down_in(const OutageLog& log, Duration from, Duration to) {
  Gauge gauge;
  for (const DownSpell& spell : down_spells(log, from, to)) gauge.add(spell.hosts, spell.length);
  return {gauge.mean(), static_cast<double>(gauge.times().percentile(99))};
}

}  // namespace racksim
