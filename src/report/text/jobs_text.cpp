#include "report/text/jobs_text.hpp"

#include "base/text.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {
namespace {

constexpr std::size_t longest_job_name = 20;

}  // namespace

std::string heading_for(const JobPlan& job, const std::string& kind) {
  return "\n" + kind +
         (job.given->name.empty() ? "" : ": " + shortened(job.given->name, longest_job_name)) +
         "\n";
}

Rows job_rows(const Result& result) {
  Rows rows{{"Jobs", "", "GPUs", "goodput", "interruptions", "short"}};
  for (const JobId id : result.plan->jobs.ids()) {
    const JobPlan& job = result.plan->jobs[id];
    const auto mean = [&](const std::string& name) { return result.figure(job.figure(name)).mean; };
    rows.push_back({"  " + shortened(job.given->name, longest_job_name),
                    job.given->borrows ? "borrows" : kind_of(*job.given).name(),
                    with_commas(result.plan->layout.gpus_of(id)), percent(mean("goodput")),
                    readable(mean("interruptions")), percent(mean("hardware_short_share"))});
  }
  return rows;
}

std::string jobs_table(const Result& result) {
  return result.scenario().job_names().empty() ? ""
                                               : "\n" + columns(job_rows(result), "llrrrr", "");
}

std::string workload_sections(const Result& result) {
  std::string text;
  for (const JobPlan& job : result.plan->jobs)
    text += kind_of(*job.given).text_section(result, job);
  return text;
}

}  // namespace racksim
