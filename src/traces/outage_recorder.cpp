#include "traces/outage_recorder.hpp"

#include <fmt/format.h>

#include "topology/parts.hpp"

namespace racksim {

OutageRecorder::OutageRecorder(const Plan& plan) : layout_(plan.layout) {
  for (const std::string& cause : plan.faults.causes) log_.causes.push_back(cause);
}

void OutageRecorder::note(const Observation& seen) {
  const Duration now = seen.at - time_zero;
  const auto* const part = seen.as<observed::PartEvent>();
  if (seen.is<observed::End>()) {
    log_.span = now;
    for (const auto& [which, index] : open_)
      log_.outages[index].length = now - log_.outages[index].start;
  } else if (seen.is<observed::Repair>()) {
    const auto [oldest, past] = open_.equal_range({part->component, part->index, part->cause});
    if (oldest == past) return;
    LoggedOutage& outage = log_.outages[oldest->second];
    outage.length = now - outage.start;
    outage.open = false;
    open_.erase(oldest);
  } else if ((seen.is<observed::Fault>() || seen.is<observed::Drain>()) &&
             is_in_host(part->component)) {
    begin_outage(*part, now);
  }
}

void OutageRecorder::begin_outage(const observed::PartEvent& seen, Duration now) {
  const int host = host_of(layout_, part_numbered(layout_, seen.component, seen.index));
  const auto [entry, is_new] = position_of_host_.try_emplace(host, log_.hosts.size());
  if (is_new) log_.hosts.push_back(fmt::format("host-{}", host));
  if (seen.takes_out)
    open_.emplace(PartAndCause{seen.component, seen.index, seen.cause}, log_.outages.size());
  log_.outages.push_back({entry->second, number(seen.cause), now, no_time, seen.takes_out});
}

}  // namespace racksim
