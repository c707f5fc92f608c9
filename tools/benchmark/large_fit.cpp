#include "large_fit.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>

#include "base/invariant.hpp"
#include "io/output_file.hpp"
#include "report/csv/csv.hpp"
#include "run/run.hpp"
#include "scenario/load.hpp"
#include "traces/fitting/fit.hpp"
#include "traces/outage_recorder.hpp"

namespace racksim {
namespace {

constexpr std::size_t rows = 1'000'000;
constexpr LoggedFleet fleet{20'000, 8};
constexpr Duration span = std::chrono::days{730};

// With patterns, so that every estimator has work to do.
constexpr const char* faults = R"(replications: 1
faults:
  classes:
    host: {component: host, mtbf: 12d, repair: {distribution: lognormal, mean: 8h, sigma: 1.2}}
  drift: {sigma: 0.4, period: 7d}
  lemons: {share: 2%, factor: 8}
  shop: {relapse: {share: 10%, after: {distribution: exponential, mean: 6h}}}
)";

void write_file(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

void generate(const std::string& path) {
  const auto plan = make_plan(parse_scenario(fleet_text(fleet, span) + faults, "the site"), {});
  OutageRecorder recorder(*plan);
  run_plan(plan,
           {.execution = {.listener = [&](const Observation& seen) { recorder.note(seen); }}});
  OutageLog log = recorder.log();
  invariant(log.outages.size() >= rows, "the site has enough outages");
  log.outages.resize(rows);
  write_file(path, outages_csv(log));
}

}  // namespace

LargeLog::LargeLog()
    : stem_(std::filesystem::temp_directory_path() / fmt::format("racksim-fit-{}", ::getpid())) {
  // In a process of its own, so that the programs timed later do not start with its memory.
  usage_of([&] {
    generate(stem_ + ".csv");
    return Usage{};
  });
}

LargeLog::~LargeLog() {
  std::error_code ignored;
  for (const char* ending : {".csv", ".yaml"}) std::filesystem::remove(stem_ + ending, ignored);
}

Usage LargeLog::usage_of_fit(const std::string& program) const {
  return usage_of_program({program, "fit", stem_ + ".csv", "--hosts", std::to_string(fleet.hosts),
                           "--gpus-per-host", std::to_string(fleet.gpus_per_host), "--model",
                           "resample", "--jobs", "1", "-o", stem_ + ".yaml"});
}

}  // namespace racksim
