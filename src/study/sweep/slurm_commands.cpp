#include "study/sweep/slurm_commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>

#include "base/problems.hpp"
#include "base/text.hpp"
#include "io/program_call.hpp"
#include "study/sweep/sbatch_options.hpp"

namespace racksim {
namespace {

std::string last_line(const std::string& output) {
  return printable(split(trim(output), '\n').back());
}

bool is_whole_number(const std::string& text) {
  return !text.empty() && text.size() < 10 &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

// Runs any of Slurm's commands but sbatch. The variables that it withholds would filter the jobs,
// ask for a confirmation, or choose another cluster.
ProgramOutcome ask_slurm(std::vector<std::string> words, const std::string& cluster) {
  if (!cluster.empty()) words.insert(words.begin() + 1, "--clusters=" + cluster);
  ProgramOutcome outcome =
      call_program(words, {"SQUEUE_", "SCANCEL_", "SCONTROL_", "SLURM_CLUSTERS="});
  if (!outcome.found) {
    refuse(Origin::in("--slurm"), "",
           fmt::format("Slurm's commands are not on the PATH: {} is missing. Run it where sbatch "
                       "is, or use --shard I/N",
                       words.front()));
  }
  return outcome;
}

int array_limit_in(const std::string& configuration) {
  int limit = std::numeric_limits<int>::max();
  for (const std::string& line : split(configuration, '\n')) {
    if (line.starts_with("MaxArraySize"))
      limit = std::min(limit, std::stoi(line.substr(line.find('=') + 1)));
    if (const auto at = line.find("max_array_tasks="); at != std::string::npos) {
      limit = std::min(limit, std::stoi(line.substr(line.find('=', at) + 1)));
    }
  }
  return limit;
}

// "0-3,7".
std::string spell_tasks(const std::set<int>& tasks) {
  std::string text;
  for (const int task : tasks) {
    if (!tasks.contains(task - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ",", task);
    } else if (!tasks.contains(task + 1)) {
      text += fmt::format("-{}", task);
    }
  }
  return text;
}

}  // namespace

std::optional<SlurmJob> SlurmJob::parse(const std::string& text, const std::string& script) {
  const std::vector<std::string> parts = split(trim(text), ';');
  if (parts.size() > 2 || !is_whole_number(parts.front())) return std::nullopt;
  return SlurmJob{parts.front(), parts.size() == 2 ? parts.back() : "", script};
}

std::string SlurmJob::spell() const {
  return cluster.empty() ? id : id + ";" + cluster;
}

std::string SlurmJob::describe() const {
  return "Slurm job " + id + (cluster.empty() ? "" : " on cluster " + printable(cluster));
}

bool SlurmTask::has_ended() const {
  constexpr std::array endings{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                               "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  return std::find(endings.begin(), endings.end(), state) != endings.end();
}

int slurm_array_limit(const std::vector<std::string>& options) {
  std::vector<std::string> clusters = clusters_asked_for(options);
  if (clusters.size() == 1 && lower_case(clusters.front()) == "all") {
    const ProgramOutcome known = ask_slurm(
        {"sacctmgr", "--noheader", "--parsable2", "show", "clusters", "format=cluster"}, "");
    clusters = split(trim(known.output), '\n');
  }
  if (clusters.empty()) clusters.emplace_back();
  std::vector<int> limits;
  std::string complaint;
  for (const std::string& cluster : clusters) {
    // A cluster that does not answer will not get the job either.
    const ProgramOutcome shown = ask_slurm({"scontrol", "show", "config"}, cluster);
    if (shown.succeeded) limits.push_back(array_limit_in(shown.output));
    complaint = shown.output + shown.errors;
  }
  if (limits.empty()) throw SlurmSilence("Slurm does not answer: " + printable(trim(complaint)));
  return *std::min_element(limits.begin(), limits.end());
}

SlurmJob submit_array(const std::string& script, const std::vector<std::string>& options,
                      const std::set<int>& tasks) {
  std::vector<std::string> words{"sbatch", "--parsable"};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), {"--chdir=" + std::filesystem::path(script).parent_path().string(),
                             "--array=" + spell_tasks(tasks), script});
  // Variables that say where and on what account to run still hold, as for any job of this user.
  const ProgramOutcome outcome = call_program(
      words,
      {"SBATCH_WAIT=", "SBATCH_ARRAY_INX=", "SBATCH_INPUT=", "SBATCH_OUTPUT=", "SBATCH_ERROR="});
  if (!outcome.succeeded) {
    throw std::runtime_error(fmt::format(
        "sbatch refused the job: {}. Check the --sbatch options, or lower --slurm-tasks",
        outcome.found ? printable(trim(outcome.errors)) : "it is not on the PATH"));
  }
  // A site's wrapper may print lines of its own around the id.
  std::optional<SlurmJob> job;
  for (const std::string& line : split(outcome.output, '\n')) {
    if (const auto named = SlurmJob::parse(line, script)) job = named;
  }
  if (job) return *job;
  throw std::runtime_error(
      fmt::format("sbatch printed {}, and no job's id. Look with squeue whether it took the job, "
                  "and check the --sbatch options",
                  quote(trim(outcome.output))));
}

std::vector<SlurmTask> tasks_of(const SlurmJob& job) {
  const ProgramOutcome queue =
      ask_slurm({"squeue", "--noheader", "--array", "--states=all", "--format=%K|%T|%r|%o",
                 fmt::format("--user={}", ::getuid()), "--jobs=" + job.id},
                job.cluster);
  // Slurm forgets a job some minutes after its end.
  if (!queue.succeeded && queue.errors.find("Invalid job id") == std::string::npos) {
    throw SlurmSilence(
        fmt::format("Slurm does not answer about {}: {}", job.describe(), last_line(queue.errors)));
  }
  // Rows are found by the script at their end, whose path may hold any character.
  const std::string row_end = "|" + job.script + "\n";
  std::vector<SlurmTask> tasks;
  for (std::size_t from = 0, to = 0; (to = queue.output.find(row_end, from)) != std::string::npos;
       from = to + row_end.size()) {
    const std::vector<std::string> cells =
        split(last_line(queue.output.substr(from, to - from)), '|');
    if (cells.size() >= 3 && is_whole_number(cells[0]))
      tasks.push_back({std::stoi(cells[0]), cells[1], cells[2]});
  }
  return tasks;
}

bool any_is_live(const std::vector<SlurmTask>& tasks) {
  return std::any_of(tasks.begin(), tasks.end(),
                     [](const SlurmTask& task) { return !task.has_ended(); });
}

bool cancel_if_ours(const SlurmJob& job) {
  if (!any_is_live(tasks_of(job))) return false;
  const ProgramOutcome outcome = ask_slurm({"scancel", job.id}, job.cluster);
  if (!outcome.succeeded) {
    throw SlurmSilence(
        fmt::format("cannot cancel {}: {}", job.describe(), last_line(outcome.errors)));
  }
  return true;
}

}  // namespace racksim
