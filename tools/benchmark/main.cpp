// Times racksim on one core. Each ratio is of two measurements from one round, so
// that a busy machine slows both alike. docs/performance.md has the method.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>

#include "base/statistics.hpp"
#include "io/child_process.hpp"
#include "large_fit.hpp"
#include "measures.hpp"
#include "served_page.hpp"
#include "wake_up.hpp"

namespace racksim {
namespace {

constexpr int rounds = 7;
constexpr int sweep_points = 8;

struct Case {
  std::string name;
  std::string scenario;
  std::vector<Setting> settings;
};

// Leaves eight of the 32 jobs in many-jobs.yaml.
std::vector<Setting> eight_jobs() {
  std::vector<Setting> settings;
  for (int job = 8; job < 32; ++job) settings.push_back({fmt::format("jobs.j{}=null", job)});
  return settings;
}

const std::vector<Case>& cases() {
  const std::string own = RACKSIM_SOURCE_DIR "/tools/benchmark/scenarios/";
  // Faults in a warm-up are simulated and not counted, so the cases on growth have none.
  const auto grown = [](const char* name, const char* setting) {
    return Case{name, "prometheus-32k", {{"warmup=0s"}, {"replications=20"}, {setting}}};
  };
  // With copies of 384 GPUs, each of 61 learners spills into the leased hall, where all rings meet.
  const auto restarting = [](const char* name, const char* count, const char* copy) {
    return Case{name,
                "prometheus-1m",
                {{"replications=1"}, {"job.recovery.replica=null"}, {count}, {copy}}};
  };
  static const std::vector<Case> all = {
      {"exact-restart", RACKSIM_SOURCE_DIR "/tests/cases/exact-restart.yaml", {}},
      {"1m", "prometheus-1m", {{"replications=1"}}},
      {"1m-elastic",
       "prometheus-1m",
       {{"replications=1"}, {"job.recovery.preset=elastic"}, {"job.recovery.replica.grow=5s"}}},
      {"1m-degraded",
       "prometheus-1m",
       {{"replications=1"},
        {"job.recovery.preset=elastic-degraded"},
        {"job.model.gpus=2304"},
        {"cluster.spares={gpus_per_domain: 0, domains: 0}"}}},
      {"1m-learners", "prometheus-1m", {{"replications=1"}, {"job.learners.count=8"}}},
      {"1m-61-learners", "prometheus-1m", {{"replications=1"}, {"job.learners.count=61"}}},
      restarting("1m-12-restarting", "job.learners.count=12", "job.model.gpus=2048"),
      restarting("1m-61-restarting", "job.learners.count=61", "job.model.gpus=384"),
      {"32k", "prometheus-32k", {}},
      {"step-1ms", "prometheus-32k", {{"job.step=1ms"}}},
      {"checkpoint-10s", "prometheus-32k", {{"job.checkpoint.interval=10s"}}},
      {"checkpoint-1ms",
       "prometheus-32k",
       {{"job.step=1ms"},
        {"job.checkpoint.interval=1ms"},
        {"job.checkpoint.stall=1us"},
        {"job.checkpoint.size=1GB"}}},
      {"1048576-gpus", "prometheus-32k", {{"job.gpus=1048576"}, {"replications=4"}}},
      grown("once", "duration=90d"),
      grown("10x-duration", "duration=900d"),
      grown("10x-gpus", "job.gpus=327680"),
      grown("10x-replications", "replications=200"),
      {"8-jobs", own + "many-jobs.yaml", eight_jobs()},
      {"32-jobs", own + "many-jobs.yaml", {}},
      {"100-buildings", own + "many-buildings.yaml", {}},
      {"1000-buildings", own + "many-buildings.yaml", {{"cluster.buildings.0.count=1000"}}},
      {"stragglers", own + "stragglers.yaml", {}},
      {"8x-stragglers", own + "stragglers.yaml", {{"job.gpus=1048576"}}},
      {"airesim-32k", RACKSIM_SOURCE_DIR "/tests/cases/airesim-32k.yaml", {}}};
  return all;
}

struct Target {
  std::string claim;
  std::string measured;
  std::string against;  // What it is divided by, if anything.
  double at_most;
  double at_least = 0;
};

const std::vector<Target>& targets() {
  static const std::vector<Target> all = {
      {"times as fast as the peer on airesim-32k", "peer/each", "airesim-32k/each", HUGE_VAL, 750},
      {"times the CPU time of release 0.1.0 on prometheus-32k", "present/cpu", "release/cpu", 1.3},
      {"wake-ups an interruption in exact-restart", "exact-restart/wake-ups", "", 6},
      {"wake-ups an interruption in prometheus-32k", "32k/wake-ups", "", 3.5},
      {"wake-ups an interruption in prometheus-1m", "1m/wake-ups", "", 7},
      {"times the cost of an interruption in prometheus-32k, with steps of 1 ms",
       "step-1ms/interruption", "32k/interruption", 1.15},
      {"with a checkpoint every 10 s", "checkpoint-10s/interruption", "32k/interruption", 1.15},
      {"with a checkpoint every 1 ms", "checkpoint-1ms/interruption", "32k/interruption", 1.15},
      {"with 1,048,576 GPUs", "1048576-gpus/interruption", "32k/interruption", 2},
      {"times the cost of a fault in prometheus-1m, as an elastic job", "1m-elastic/fault",
       "1m/fault", 2},
      {"with degraded domains and no spares", "1m-degraded/fault", "1m/fault", 2},
      {"with eight learners", "1m-learners/fault", "1m/fault", 2},
      {"with 61 learners", "1m-61-learners/fault", "1m/fault", 2},
      {"with 12 that restart", "1m-12-restarting/fault", "1m/fault", 2},
      {"with 61 that restart and share a building", "1m-61-restarting/fault", "1m/fault", 2},
      {"MB with eight learners", "1m-learners/megabytes", "", 300},
      {"times a plain replication, one of the outlook", "outlook/cpu", "present/cpu", 1.5},
      {"times the run of its scenario, a calibration", "calibrate/cpu", "run/cpu", 30},
      {"of the whole grid's CPU time, to optimize two keys", "optimize-2/search",
       "optimize-2/whole", 0.2},
      {"to optimize three keys under a requirement", "optimize-3/search", "optimize-3/whole", 0.2},
      {"to provision", "provision/search", "provision/whole", 0.2},
      {"of a run, until the page's first figures", "page/first", "page/run", 0.2},
      {"times a run, until they have settled", "page/settled", "page/run", 2},
      {"workers left after 200 quick moves", "page/workers", "", 0},
      {"times the server's memory before them", "page/megabytes", "page/megabytes-before", 1.1},
      {"times the command, a run from Python", "python/run", "command/run", 1.1},
      {"times the command, a sweep from Python", "python/sweep", "command/sweep", 1.1},
      {"times as fast, a sweep on two cores", "sweep/one-core", "sweep/two-cores", HUGE_VAL, 1.7},
      {"time for a fault at ten times the duration", "10x-duration/fault", "once/fault", 1.2},
      {"at ten times the GPUs", "10x-gpus/fault", "once/fault", 1.2},
      {"at ten times the replications", "10x-replications/fault", "once/fault", 1.2},
      {"at ten times the sweep points", "sweep/one-core", "sweep/few-points", 1.2},
      {"at four times the jobs", "32-jobs/fault", "8-jobs/fault", 2},
      {"at ten times the buildings", "1000-buildings/fault", "100-buildings/fault", 2},
      {"at eight times the GPUs with stragglers", "8x-stragglers/fault", "stragglers/fault", 2},
      {"of a run of prometheus-1m to cancel it", "cancel", "1m/each", 0.05},
      {"memory at ten times the duration", "10x-duration/megabytes", "once/megabytes", 1.1},
      {"seconds for a year of prometheus-1m", "1m/each", "", 10},
      {"MB that this takes", "1m/megabytes", "", 300},
      {"times the time of 0.1.0 to fit a million rows", "fit/seconds", "release-fit/seconds", 1},
      {"times its memory", "fit/megabytes", "release-fit/megabytes", 1}};
  return all;
}

// A value for each round.
using Measured = std::map<std::string, std::vector<double>>;

// `measure` returns the seconds that it took.
void add(const std::string& name, const std::function<double()>& measure) {
  const auto timed = [measure](benchmark::State& state) {
    while (state.KeepRunning()) state.SetIterationTime(measure());
  };
  benchmark::RegisterBenchmark(name.c_str(), timed)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

double time_case(const Case& timed, Measured& costs) {
  const SharedScenario scenario = load_scenario(timed.scenario, timed.settings);
  const double wake_up = seconds_per_bare_wake_up();
  const Usage usage = usage_of_run(scenario);
  costs["wake-up"].push_back(wake_up);
  costs[timed.name + "/wake-ups"].push_back(usage.seconds / usage.interruptions / wake_up);
  costs[timed.name + "/interruption"].push_back(usage.seconds / usage.interruptions);
  costs[timed.name + "/fault"].push_back(usage.seconds / usage.faults);
  costs[timed.name + "/each"].push_back(usage.seconds / usage.replications);
  costs[timed.name + "/megabytes"].push_back(usage.megabytes);
  return usage.seconds;
}

double cpu_seconds_of(const std::string& program, const std::string& command,
                      std::vector<std::string> words = {}) {
  words.insert(words.begin(), {program, command, "prometheus-32k", "--jobs", "1"});
  return usage_of_program(words).cpu_seconds;
}

// Each grid has at least 200 points. They take long, and so are timed once.
void add_searches(Measured& costs) {
  const std::vector<std::string> brief{"--set", "duration=20d", "--replications",
                                       "40",    "--format",     "json"};
  const std::map<std::string, std::vector<std::string>> searches{
      {"optimize-2",
       {"--set", "job.recovery.replica=null", "--vary", "job.checkpoint.interval=1min:15min:1min",
        "--vary", "cluster.spares.domains=0:14:1", "--maximize", "fleet_goodput"}},
      {"optimize-3",
       {"--set", "platforms.clemente.price=3", "--vary", "cluster.spares.domains=0:10:2", "--vary",
        "faults.shop.crews=34:44:2", "--vary", "job.checkpoint.interval=5min:30min:5min",
        "--minimize", "cost.total", "--require", "goodput>=95%"}},
      {"provision", {"--require", "goodput>=95.5%"}}};
  for (const auto& [name, own] : searches) {
    for (const bool is_whole : {false, true}) {
      std::vector<std::string> words = own;
      words.insert(words.end(), brief.begin(), brief.end());
      if (is_whole) words.emplace_back("--whole-grid");
      const std::string command = name.substr(0, name.find('-'));
      const std::string key = name + (is_whole ? "/whole" : "/search");
      add(key, [=, &costs] {
        return costs[key].emplace_back(cpu_seconds_of(RACKSIM_PROGRAM, command, words));
      });
    }
  }
}

// The fastest of so many tries each, in turn, and on all cores. Each call is the first of its
// process, and so has to load what it needs.
void add_python_call(const std::string& command, const std::string& scenario, int tries,
                     Measured& costs) {
  const std::string call = fmt::format(
      "cd '{}' && cmake --install . --component python --prefix \"$PWD/python\" && cd python && "
      "/usr/bin/python3 -W ignore -c 'import racksim, time; began = time.monotonic(); "
      "racksim.{}(\"{}\"); print(time.monotonic() - began)'",
      std::filesystem::path(RACKSIM_PROGRAM).parent_path().string(), command, scenario);
  add("python/" + command, [=, &costs] {
    double& by_command = costs["command/" + command].emplace_back(HUGE_VAL);
    double& by_call = costs["python/" + command].emplace_back(HUGE_VAL);
    for (int each = 0; each < tries; ++each) {
      by_command =
          std::min(by_command, usage_of_program({RACKSIM_PROGRAM, command, scenario}).seconds);
      by_call = std::min(by_call, seconds_told_by(call));
    }
    return by_call;
  });
}

// The first moves let each of the server's threads take its memory.
void add_page(Measured& costs) {
  add("page", [&costs] {
    constexpr const char* first_figures = R"({"figures")";
    const ServedPage page;
    const auto move_quickly = [&](int moves) {
      for (int move = 1; move <= moves; ++move)
        page.move(move, move % 10 == 0 ? first_figures : "controls");
    };
    move_quickly(50);
    costs["page/megabytes-before"].push_back(page.megabytes());
    move_quickly(200);
    costs["page/workers"].push_back(page.workers());
    costs["page/megabytes"].push_back(page.megabytes());
    costs["page/run"].push_back(
        usage_of_program({RACKSIM_PROGRAM, "run", "prometheus-32k"}).seconds);
    costs["page/settled"].push_back(page.move(60, R"("isSettled":true)"));
    return costs["page/first"].emplace_back(page.move(60, first_figures));
  });
}

void add_fit(const std::string& name, const std::string& program, std::optional<LargeLog>& log,
             Measured& costs) {
  add(name, [=, &log, &costs] {
    const Usage usage = (log ? *log : log.emplace()).usage_of_fit(program);
    costs[name + "/megabytes"].push_back(usage.megabytes);
    return costs[name + "/seconds"].emplace_back(usage.seconds);
  });
}

void add_round(Measured& costs) {
  for (const Case& timed : cases()) add(timed.name, [&] { return time_case(timed, costs); });
  add("cancel", [&costs] {
    const SharedScenario scenario = load_scenario("prometheus-1m", {{"replications=1"}});
    const std::vector<double>& runs = costs["1m/each"];
    return costs["cancel"].emplace_back(
        seconds_to_cancel(scenario, runs.empty() ? 0.2 : runs.back() / 2));
  });
  if (const char* const peer = std::getenv("RACKSIM_PEER"))
    add("peer", [&costs, peer] { return costs["peer/each"].emplace_back(seconds_told_by(peer)); });
  if (const char* const release = std::getenv("RACKSIM_RELEASE")) {
    add("release", [&costs, release] {
      return costs["release/cpu"].emplace_back(cpu_seconds_of(release, "run"));
    });
  }
  add("present", [&costs] {
    return costs["present/cpu"].emplace_back(
        cpu_seconds_of(RACKSIM_PROGRAM, "run", {"--set", "uncertain=null"}));
  });
  add("outlook", [&costs] {
    const double both = costs["run/cpu"].emplace_back(cpu_seconds_of(RACKSIM_PROGRAM, "run"));
    const std::vector<double>& plain = costs["present/cpu"];
    return costs["outlook/cpu"].emplace_back(both - (plain.empty() ? unknown : plain.back()));
  });
  add("calibrate", [&costs] {
    return costs["calibrate/cpu"].emplace_back(
        cpu_seconds_of(RACKSIM_PROGRAM, "calibrate",
                       {"--observed", "goodput=88%", "--observed", "mtbi_gpu_hours=31000"}));
  });
  add_page(costs);
  add_python_call("run", "prometheus-32k", 3, costs);
  add_python_call("sweep", "spare-ratio", 1, costs);
  const auto add_sweep = [&](const std::string& name, int points, int cores) {
    add(name, [=, &costs] {
      return points * costs[name].emplace_back(seconds_for_sweep(points, cores) / points);
    });
  };
  add_sweep("sweep/few-points", sweep_points, 1);
  add_sweep("sweep/one-core", 10 * sweep_points, 1);
  if (usable_cores() > 1) add_sweep("sweep/two-cores", 10 * sweep_points, 2);
}

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return percentile(values, 0.5);
}

// Unknown if it was not measured.
double value_for(const Target& target, Measured& costs) {
  std::vector<double> values = costs[target.measured];
  if (target.against.empty()) return median_of(values);
  const std::vector<double>& divisors = costs[target.against];
  if (divisors.size() != values.size()) return unknown;
  for (std::size_t round = 0; round < values.size(); ++round) values[round] /= divisors[round];
  return median_of(values);
}

bool report(Measured& costs) {
  fmt::print("\nMedians of {} rounds. A bare wake-up took {:.2f} us.\n", rounds,
             median_of(costs["wake-up"]) * 1e6);
  bool all_met = true;
  for (const Target& target : targets()) {
    const double value = value_for(target, costs);
    const bool missed = value > target.at_most || value < target.at_least;
    const std::string bound = target.at_least > 0 ? fmt::format("at least {}", target.at_least)
                                                  : fmt::format("at most {}", target.at_most);
    const char* const verdict = std::isnan(value) ? "not run" : missed ? "MISSED" : "met";
    fmt::print("  {:7} {:7.3g}  {:13} {}\n", verdict, value, bound, target.claim);
    all_met = all_met && !missed;
  }
  return all_met;
}

}  // namespace
}  // namespace racksim

int main(int argc, char** argv) {
  using namespace racksim;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  Measured costs;
  for (int round = 0; round < rounds; ++round) add_round(costs);
  add_searches(costs);
  std::optional<LargeLog> log;
  add_fit("fit", RACKSIM_PROGRAM, log, costs);
  if (const char* const release = std::getenv("RACKSIM_RELEASE"))
    add_fit("release-fit", release, log, costs);
  benchmark::RunSpecifiedBenchmarks();
  return report(costs) ? 0 : 1;
}
