#include "study/sweep/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "base/random.hpp"
#include "base/text.hpp"
#include "io/output_file.hpp"
#include "racksim/input_error.hpp"
#include "study/sweep/sbatch_options.hpp"
#include "study/sweep/slurm_commands.hpp"

namespace racksim {
namespace {

namespace fs = std::filesystem;

constexpr int attempts = 3;

// By default NFS may show a folder as it was up to 60 s ago.
constexpr Duration longest_store_lag = std::chrono::seconds{90};

constexpr Duration first_pause = std::chrono::milliseconds{200};

// Short sweeps end promptly, and long ones spare the controller.
Duration next_pause(Duration pause) {
  return std::min<Duration>(pause * 5 / 4, std::chrono::seconds{10});
}

// Keeps the signals that end a program waiting, so that the array can be cancelled first.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction action {};
      ::sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
    }
    ::sigprocmask(SIG_BLOCK, &held_, &before_);
  }
  ~HeldSignals() {
    if (caught_ > 0) (void)std::raise(caught_);
    ::sigprocmask(SIG_SETMASK, &before_, nullptr);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  // False if a signal came.
  bool sleep(Duration length) {
    const timespec wait{length.count() / 1'000'000, length.count() % 1'000'000 * 1000};
    caught_ = ::sigtimedwait(&held_, nullptr, &wait);
    return caught_ < 0;
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
  int caught_ = 0;
};

// The state in which each task of an array was last seen.
using TaskStates = std::map<int, std::string>;

class JobArray {
 public:
  JobArray(const Sweep& sweep, const SlurmOptions& options)
      : sweep_(sweep),
        options_(options),
        sbatch_(read_sbatch_options(options.sbatch)),
        logs_(fs::absolute(sweep.store.value().folder()) / "slurm") {
    for (int point = 0; point < sweep.grid.size(); ++point) {
      try {
        missing_[point] = point_key(*sweep.plan(point)->scenario, sweep.options);
      } catch (const InputError&) {
        continue;  // The point's row will say why.
      }
    }
    look_into_store();
  }

  void run() {
    if (missing_.empty()) return;
    shards_ = std::min({sweep_.grid.size(), options_.most_tasks, slurm_array_limit(sbatch_)});
    if (shards_ < 1)
      refuse(Origin::in("--slurm"), "", "this cluster allows no job arrays. Use --shard I/N");
    write_script();
    adopt_live_array();
    for (int attempt = 0; attempt < attempts && !missing_.empty(); ++attempt) submit(attempt);
    if (missing_.empty()) return;
    throw std::runtime_error(fmt::format(
        "{} still missing after {} attempts. See the logs in {}; the same command carries on",
        counted(std::ssize(missing_), "point"), attempts, printable(logs_.string())));
  }

 private:
  void look_into_store() {
    const Store& store = sweep_.store.value();
    const std::set<std::string> listed = store.keys();
    std::erase_if(missing_, [&](const auto& entry) {
      return listed.contains(entry.second) && store.find(entry.second).has_value();
    });
    const auto& on_progress = sweep_.options.execution.on_progress;
    const int done = sweep_.grid.size() - static_cast<int>(missing_.size());
    if (on_progress && done > 0) on_progress(done, sweep_.grid.size());
  }

  // Whether a point is missing whose task was last seen in this state.
  bool lacks_point_of(const TaskStates& states, std::string_view state) const {
    return std::any_of(missing_.begin(), missing_.end(), [&](const auto& entry) {
      const auto task = states.find(entry.first % shards_);
      return task != states.end() && task->second == state;
    });
  }

  // The script is named for all that the command asks, so only the same command finds its array.
  void write_script() {
    std::string text = "#!/bin/sh\n#SBATCH --job-name=racksim\n#SBATCH --output=%A_%a.log\n";
    text += "cd " + shell_word(fs::current_path().string()) + " || exit\nexec";
    for (const std::string& word : options_.command) text += " " + shell_word(word);
    text += fmt::format(
        " --jobs \"${{SLURM_CPUS_ON_NODE:-1}}\" --shard \"$SLURM_ARRAY_TASK_ID/{}\" >/dev/null\n",
        shards_);
    const std::string request = fmt::format("{}\n{}\n{}", ::getuid(), join(sbatch_, "\n"), text);
    script_ = logs_ / fmt::format("{:016x}.sh", stream_named(request));
    fs::create_directories(logs_);
    OutputFile file(script_);
    file.write(text);
    file.commit();
  }

  // This file names the array while it is live, and outlasts a racksim that is killed.
  std::string job_record() const { return fs::path(script_).replace_extension(".job"); }

  void adopt_live_array() {
    std::string recorded;
    std::getline(std::ifstream(job_record()), recorded);
    const std::optional<SlurmJob> job = SlurmJob::parse(recorded, script_);
    if (!job) return;
    HeldSignals signals;
    TaskStates states;
    try {
      for (const SlurmTask& task : tasks_of(*job)) {
        if (!task.has_ended()) states[task.index] = task.state;
      }
    } catch (const SlurmSilence& silence) {
      throw std::runtime_error(fmt::format("{}. Try again, or if that job is gone, remove {}",
                                           silence.what(), printable(job_record())));
    }
    if (states.empty()) return;
    options_.tell(
        fmt::format("waiting for {}, which this command submitted before", job->describe()));
    follow(*job, std::move(states), signals);
  }

  void submit(int attempt) {
    std::set<int> tasks;
    for (const auto& [point, key] : missing_) tasks.insert(point % shards_);
    HeldSignals signals;
    const SlurmJob job = submit_array(script_, sbatch_, tasks);
    try {
      OutputFile record(job_record());
      record.write(job.spell() + "\n");
      record.commit();
    } catch (const std::runtime_error&) {
      // No rerun could find this array, and its tasks could not write to the store either.
      cancel_if_ours(job);
      throw;
    }
    options_.tell(fmt::format("{} {} as {}", attempt == 0 ? "submitted" : "resubmitted",
                              counted(std::ssize(tasks), "task"), job.describe()));
    TaskStates states;
    for (const int task : tasks) states[task] = "PENDING";
    follow(job, std::move(states), signals);
  }

  // Returns if whatever is still missing is worth another attempt.
  void follow(const SlurmJob& job, TaskStates states, HeldSignals& signals) {
    wait_for(job, states, signals);
    std::error_code ignored;
    fs::remove(job_record(), ignored);
    // A task that is cancelled while it is pending can leave the queue without a trace.
    if (lacks_point_of(states, "CANCELLED") || lacks_point_of(states, "PENDING")) {
      throw std::runtime_error(fmt::format(
          "tasks of {} were cancelled, with {} still missing. The same command carries on",
          job.describe(), counted(std::ssize(missing_), "point")));
    }
    wait_for_store(states, signals);
  }

  void wait_for(const SlurmJob& job, TaskStates& states, HeldSignals& signals) {
    constexpr int most_silences = 20;
    std::set<std::string> reasons_told{"None"};
    int silences = 0;
    for (Duration pause = first_pause; signals.sleep(pause); pause = next_pause(pause)) {
      std::vector<SlurmTask> tasks;
      try {
        tasks = tasks_of(job);
        silences = 0;
      } catch (const SlurmSilence& silence) {
        if (++silences < most_silences) continue;
        throw std::runtime_error(
            fmt::format("{}. The same command waits for that job again", silence.what()));
      }
      for (const SlurmTask& task : tasks) {
        states[task.index] = task.state;
        if (task.state == "PENDING" && reasons_told.insert(task.reason).second)
          options_.tell(fmt::format("tasks of {} are pending: {}", job.describe(), task.reason));
      }
      look_into_store();
      if (!any_is_live(tasks)) return;
    }
    try {
      if (cancel_if_ours(job)) options_.tell("cancelled " + job.describe());
    } catch (const SlurmSilence& silence) {
      options_.tell(fmt::format("{}. Cancel it with scancel", silence.what()));
    }
    throw std::runtime_error("interrupted");
  }

  // A task that ended well has written its points, so to run it again would not bring them sooner.
  void wait_for_store(const TaskStates& states, HeldSignals& signals) {
    Duration waited = no_time;
    for (Duration pause = first_pause; lacks_point_of(states, "COMPLETED");
         pause = next_pause(pause)) {
      if (waited == no_time) options_.tell("waiting for the store to show the finished points");
      if (waited > longest_store_lag) {
        throw std::runtime_error(fmt::format(
            "the tasks ended well, but the store lacks {}. Check that the nodes see the same store "
            "and scenario as this machine, and see the logs in {}",
            counted(std::ssize(missing_), "point"), printable(logs_.string())));
      }
      if (!signals.sleep(pause)) throw std::runtime_error("interrupted");
      waited += pause;
      look_into_store();
    }
  }

  const Sweep& sweep_;
  const SlurmOptions& options_;
  std::vector<std::string> sbatch_;
  fs::path logs_;
  std::map<int, std::string> missing_;  // The key of each point.
  int shards_ = 1;
  std::string script_;
};

}  // namespace

void fill_store_on_slurm(const Sweep& sweep, const SlurmOptions& options) {
  JobArray(sweep, options).run();
}

}  // namespace racksim
