// Draws up each job's ledger from the text of an event log, by the rules in docs/event-log.md.
// It is a second opinion on the simulator's books, so it includes nothing of src/.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace racksim::testing {

// GPU-seconds by the name of the bucket. One that nothing fell into may be absent.
using ReadLedger = std::map<std::string, double>;

struct ReadJob {
  ReadLedger trainer;
  ReadLedger workers;       // Rollout workers, or boxes.
  double upload_waits = 0;  // The part of the trainer's `checkpoint` that can have a cause.
  double rounding = 0;      // The GPU-seconds that a microsecond at each of its lines comes to.

  double in(const std::string& bucket) const;
  double total() const;
};

// By name, which is empty under `job`. Throws if the log is malformed or contradicts itself.
std::map<std::string, ReadJob> read_event_log(std::string_view text);

}  // namespace racksim::testing
