#include "results/outlook.hpp"

#include "results/figures.hpp"
#include "results/measure.hpp"

namespace racksim {

DrawnRun measure_run(const Plan& plan, const Tally& tally) {
  DrawnRun run{{}, undone_jobs(plan, tally), tally.hosts_down, tally.elapsed};
  const auto measure = [&](std::optional<JobId> job) {
    for (const FigureSection& section : figure_sections()) {
      for (const Figure& figure : section.figures) {
        if (job && !figure.is_of_job) continue;
        run.terms.push_back(figure.of_layout ? Term{figure.of_layout(plan.layout)}
                                             : figure.measure({plan, tally, job}));
      }
    }
  };
  measure({});
  for (const JobId id : plan.jobs.ids()) {
    if (!plan.jobs[id].given->name.empty()) measure(id);
  }
  return run;
}

std::uint64_t undone_jobs(const Plan& plan, const Tally& tally) {
  std::uint64_t undone = 0;
  for (const JobId id : plan.jobs.ids()) {
    if (!tally.jobs[id].done && plan.jobs[id].is_awaited()) undone |= bit_of(id);
  }
  return undone;
}

std::vector<Term> Outlook::terms(const std::string& figure) const {
  const std::size_t place = places.at(as_stated(figure));
  std::vector<Term> all;
  all.reserve(runs.size());
  for (const DrawnRun& run : runs) all.push_back(run.terms[place]);
  return all;
}

}  // namespace racksim
