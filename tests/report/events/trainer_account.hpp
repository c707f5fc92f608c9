// The books of a job that trains, from its lines in an event log.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "report/events/log_line.hpp"
#include "report/events/log_reader.hpp"

namespace racksim::testing {

class TrainerAccount {
 public:
  explicit TrainerAccount(const LogLine& start);

  // Passes over what is not about a trainer.
  void read(const LogLine& line);
  ReadLedger close(double time);

  // Both are GPU-seconds, the first at the speed of time 0.
  double lost_output() const { return lost_output_; }
  double upload_waits() const { return upload_waits_; }

 private:
  struct Progress {
    double position = 0;  // In steps at the full pace, as time.
    double work = 0;      // In GPU-seconds.
    double output = 0;    // The same at the speed of time 0.
  };

  // A line of the cycle of steps and checkpoints, which `repeat` can stand for.
  struct Beat {
    double time;
    std::string what;  // The activity, or else the event.
  };

  void pass_until(double time);
  void train(double length);
  void follow(const Beat& beat);
  void repeat(double period, int times);
  void follow_setback(const std::string& event, const LogLine& line);
  void fall_back_to(const Progress& kept);
  void fall_back_to_storage();

  double step_;
  double job_gpus_;
  double live_gpus_;
  double pace_ = 1;
  double speed_ = 1;
  double now_ = 0;
  std::string activity_;
  std::set<int> replicas_out_;
  std::vector<Beat> beats_;

  Progress reached_;
  Progress step_began_;
  Progress in_memory_;
  std::optional<Progress> uploading_;
  std::vector<Progress> stored_{Progress{}};
  ReadLedger ledger_;
  double lost_output_ = 0;
  double upload_waits_ = 0;
};

}  // namespace racksim::testing
