#include "measures.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>
#include <cstring>
#include <thread>

#include "base/text.hpp"
#include "io/child_process.hpp"
#include "io/program_call.hpp"
#include "run/worker_pool.hpp"
#include "study/sweep/sweep.hpp"

namespace racksim {

Usage usage_of(const std::function<Usage()>& body) {
  const auto run = [&](Outbox& outbox) {
    const auto began = std::chrono::steady_clock::now();
    Usage usage = body();
    usage.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    rusage workers{};
    ::getrusage(RUSAGE_CHILDREN, &workers);
    usage.megabytes = static_cast<double>(workers.ru_maxrss) * 1024 / 1e6;
    const auto seconds = [](const timeval& time) {
      return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    usage.cpu_seconds = seconds(workers.ru_utime) + seconds(workers.ru_stime);
    outbox.send(0, {reinterpret_cast<const char*>(&usage), sizeof usage});
  };
  Usage usage;
  ChildProcess child(
      run, [&](int, std::string_view bytes) { std::memcpy(&usage, bytes.data(), sizeof usage); });
  while (!child.finished()) ChildProcess::receive(std::array{&child});
  return usage;
}

Usage usage_of_run(const SharedScenario& scenario) {
  return usage_of([&] {
    const Result result = run_scenario(scenario, {.execution = {.processes = 1}});
    Usage usage{.replications = static_cast<double>(result.replications())};
    usage.interruptions = result.figure("interruptions").mean * usage.replications;
    for (const CauseResult& cause : result.causes())
      usage.faults += cause.faults * usage.replications;
    return usage;
  });
}

double seconds_to_cancel(const SharedScenario& scenario, double after) {
  using Seconds = std::chrono::duration<double>;
  std::stop_source source;
  std::chrono::steady_clock::time_point requested;
  std::jthread user([&] {
    std::this_thread::sleep_for(Seconds(after));
    requested = std::chrono::steady_clock::now();
    source.request_stop();
  });
  try {
    run_scenario(scenario, {.execution = {.processes = 1, .stop = source.get_token()}});
  } catch (const Cancelled&) {
    user.join();
    return Seconds(std::chrono::steady_clock::now() - requested).count();
  }
  throw std::runtime_error("the run ended before it was cancelled");
}

double seconds_for_sweep(int points, int cores) {
  const Sweep sweep{Draft("prometheus-32k", {{"replications=10"}}),
                    Grid({parse_axis(fmt::format("seed=1:{}:1", points), {})}, false),
                    {.execution = {.processes = cores}}};
  const auto run = [&] {
    run_sweep(sweep);
    return Usage{};
  };
  return usage_of(run).seconds;
}

Usage usage_of_program(const std::vector<std::string>& words) {
  return usage_of([&] {
    const ProgramOutcome outcome = call_program(words);
    if (!outcome.succeeded) throw std::runtime_error(words.front() + " failed: " + outcome.errors);
    return Usage{};
  });
}

double seconds_told_by(const std::string& command) {
  const ProgramOutcome outcome = call_program({"sh", "-c", command});
  if (!outcome.succeeded) throw std::runtime_error("the peer's command failed: " + outcome.output);
  return parse_quantity(split(trim(outcome.output), '\n').back(), Dimension::number);
}

}  // namespace racksim
