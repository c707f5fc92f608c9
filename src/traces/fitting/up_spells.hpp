// The stretches in which a log's hosts were up, which are the only time in which they can fail.
#pragma once

#include <functional>
#include <vector>

#include "traces/outage_log.hpp"

namespace racksim {

// In hours from the beginning of the log.
struct UpSpell {
  double from = 0;
  double to = 0;
  bool after_repair = false;
  bool fails = false;  // A spell without a fault lasts until the log ends.

  double hours() const { return to - from; }
};

struct HostHistory {
  std::vector<UpSpell> spells;
  double hosts = 1;  // Hosts without an outage share one history.
};

struct UpSpells {
  std::vector<HostHistory> histories;
  double span_hours = 0;

  double faults() const;
  double up_hours() const;
};

// An outage that begins while its host is down only lengthens the one before.
UpSpells up_spells(const OutageLog& log, int hosts);

// About `most` spells at most: those of evenly spaced hosts, and of each the first ones.
UpSpells subsample_of(const UpSpells& all, std::size_t most);

struct Window {
  double faults = 0;
  double expected = 0;  // It is only proportional to the expected faults.
};

// The cumulative hazard in a spell, by the hours since it began.
using Hazard = std::function<double(const UpSpell&, double hours)>;

// Equal parts of the span. Without a hazard, `expected` is the up time.
std::vector<Window> windows_of(const UpSpells& spells, int count, const Hazard& hazard = {});

// Times the spells by a clock that runs with the fleet's fault rate, so that no week is a bad one.
UpSpells without_drift(UpSpells spells);

}  // namespace racksim
