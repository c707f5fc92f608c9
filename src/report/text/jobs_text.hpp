// The parts of a run's report on its single jobs.
#pragma once

#include <string>

#include "report/text/text_layout.hpp"
#include "results/result.hpp"

namespace racksim {

// Opens a job's own section.
std::string heading_for(const JobPlan& job, const std::string& kind);

Rows job_rows(const Result& result);
// Nothing for the one job under `job`.
std::string jobs_table(const Result& result);

// A section for each job whose kind has one.
std::string workload_sections(const Result& result);

}  // namespace racksim
