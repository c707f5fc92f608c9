#include "run/memory_budget.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "model/books/tally.hpp"
#include "results/figures.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_tally_bytes = std::size_t{2} << 30;

}  // namespace

int most_replications_kept(const Plan& plan, bool with_outlook) {
  const std::size_t jobs = plan.jobs.size();
  const std::size_t cause_tables = jobs > 1 ? 1 + jobs : 1;
  constexpr std::size_t usual_levels_of_hosts_down = 64;
  const std::size_t bytes = sizeof(Tally) + usual_levels_of_hosts_down * sizeof(Duration) +
                            jobs * sizeof(JobTally) + plan.layout.holdings.size() * sizeof(Ledger) +
                            cause_tables * plan.faults.causes.size() * sizeof(CauseTally);
  const Scenario& scenario = *plan.scenario;
  const std::size_t of_draw = !with_outlook || scenario.uncertain.empty()
                                  ? 0
                                  : figure_names(scenario.job_names()).size() * sizeof(Term) +
                                        scenario.uncertain.size() * sizeof(RangeValue) +
                                        usual_levels_of_hosts_down * sizeof(Duration);
  return static_cast<int>(most_tally_bytes / (bytes + of_draw));
}

void refuse_if_too_much_to_keep(const Plan& plan, bool with_outlook) {
  const int most = most_replications_kept(plan, with_outlook);
  if (plan.scenario->replications <= most) return;
  plan.scenario->refuse_key(
      "replications",
      fmt::format(
          "with {} and {}, their results would take over the limit of {} GiB. Use at most {}",
          counted(plan.jobs.size(), "job"), counted(plan.faults.causes.size(), "cause"),
          most_tally_bytes >> 30, with_commas(most)));
}

}  // namespace racksim
