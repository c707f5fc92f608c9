// What racksim asks of Slurm, through its commands. The user's settings for those commands, such as
// SQUEUE_STATES, change none of the answers.
#pragma once

#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace racksim {

// Slurm reuses ids, and each cluster counts its own. So a job is racksim's only while it also
// belongs to this user and runs this script.
struct SlurmJob {
  std::string id;
  std::string cluster;  // The local cluster has no name.
  std::string script;

  // From ID or ID;CLUSTER, which is how sbatch names a job.
  static std::optional<SlurmJob> parse(const std::string& text, const std::string& script);
  std::string spell() const;

  // "Slurm job 12 on cluster b".
  std::string describe() const;
};

struct SlurmTask {
  int index = 0;
  std::string state;  // In Slurm's words, such as PENDING.
  std::string reason;

  bool has_ended() const;
};

class SlurmSilence : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The most tasks that an array may have on any cluster to which sbatch could send it. Throws
// InputError where Slurm's commands are missing, and SlurmSilence.
int slurm_array_limit(const std::vector<std::string>& options);

// The logs go to the script's folder.
SlurmJob submit_array(const std::string& script, const std::vector<std::string>& options,
                      const std::set<int>& tasks);

// A job has no tasks if Slurm has forgotten it, or has given its id to another. Throws
// SlurmSilence.
std::vector<SlurmTask> tasks_of(const SlurmJob& job);

bool any_is_live(const std::vector<SlurmTask>& tasks);

// Does nothing unless Slurm confirms that the job is live and racksim's, and says whether it was.
// Throws SlurmSilence.
bool cancel_if_ours(const SlurmJob& job);

}  // namespace racksim
