// The host outages of one replication, gathered from its observations.
#pragma once

#include <map>
#include <tuple>

#include "model/books/observation.hpp"
#include "plan/plan.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

// Faults of hosts and GPUs count, and hosts that are drained. Those of the warm-up do not.
class OutageRecorder {
 public:
  explicit OutageRecorder(const Plan& plan);

  void note(const Observation& seen);

  // Whole once the replication has ended. Hosts are in the order of their first outages.
  const OutageLog& log() const { return log_; }

 private:
  using PartAndCause = std::tuple<Component, int, CauseId>;

  void begin_outage(const observed::PartEvent& seen, Duration now);

  const Layout& layout_;
  OutageLog log_;
  std::map<int, int> position_of_host_;
  std::multimap<PartAndCause, std::size_t> open_;
};

}  // namespace racksim
