// Figures kept from earlier runs, and whether a new run has moved from them by more than chance.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace racksim {

struct BaselineFigure {
  double mean = 0;
  double deviation = 0;  // The standard deviation of one replication.
  double jump = 0;       // What a rare event does to one replication. Only goodput has it.
};

struct BaselineEntry {
  int replications = 0;
  std::map<std::string, BaselineFigure> figures;
};

// By the scenarios' names.
using Baseline = std::map<std::string, BaselineEntry>;

// Throws InputError.
Baseline read_baseline(const std::string& path);
std::string baseline_text(const Baseline& baseline);

// Throws InputError if the run cannot tell its own noise.
BaselineEntry baseline_entry(const Result& result);

struct Shift {
  std::string figure;
  double before = 0;
  double after = 0;
  double allowed = 0;  // Either way.

  bool passed() const;
};

// Over all figures of `scenarios` such entries together, chance alone fails under one check in a
// thousand. A figure that is gone fails, and one that is new is left out.
std::vector<Shift> shifts_between(const BaselineEntry& before, const BaselineEntry& after,
                                  int scenarios);

}  // namespace racksim
