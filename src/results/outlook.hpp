// Runs that each draw the uncertain inputs anew. Each has a plan of its own, so only its figures
// are kept.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/sample.hpp"
#include "model/books/tally.hpp"
#include "plan/plan.hpp"
#include "scenario/input_draws.hpp"

namespace racksim {

struct DrawnRun {
  std::vector<Term> terms;   // In the order of figure_names().
  std::uint64_t undone = 0;  // A bit for each job that is awaited and whose work is not done.
  LevelTimes hosts_down;
  Duration elapsed{};
};

DrawnRun measure_run(const Plan& plan, const Tally& tally);
std::uint64_t undone_jobs(const Plan& plan, const Tally& tally);

// Run N meets the faults of replication N. Both lists are empty if the scenario has no ranges.
struct Outlook {
  std::vector<InputDraw> draws;
  std::vector<DrawnRun> runs;
  std::map<std::string, std::size_t> places;  // Of each figure among a run's terms.

  std::vector<Term> terms(const std::string& figure) const;
};

}  // namespace racksim
