// One replication in the Chrome trace format, which Perfetto opens.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "model/books/observation.hpp"
#include "plan/plan.hpp"

namespace racksim {

// Writes as it hears, so its memory does not grow with the run.
class TimelineWriter {
 public:
  TimelineWriter(const Plan& plan, std::function<void(const std::string&)> write)
      : plan_(plan), write_(std::move(write)) {}

  void note(const Observation& seen);

 private:
  // A process and a thread of the trace.
  using Track = std::pair<int, int>;
  struct Slice {
    std::string name;
    Instant since;
  };

  void note_of_job(const Observation& seen);
  void name_processes();
  void note_repeat(const observed::Repeat& seen, Track job, Track checkpoints, Instant at);
  void begin_repair(const observed::PartEvent& seen, Instant at);
  void end_repair(const observed::PartEvent& seen, Instant at);
  Track free_repair_track();

  void emit(const std::string& fields);
  Track named(Track track, const std::string& name);
  void begin(Track track, std::string name, Instant at);
  void end(Track track, Instant at);
  void end_all(int first_process, int last_process, Instant at);
  void mark(Track track, const std::string& name, Instant at);
  void count(int process, const std::string& name, double value, Instant at);
  std::string name_of_cause(CauseId cause) const;
  std::string describe(const observed::PartEvent& event) const;

  const Plan& plan_;
  std::function<void(const std::string&)> write_;
  bool is_first_ = true;
  std::set<Track> named_;
  std::map<Track, Slice> open_;
  std::multimap<std::tuple<Component, int, CauseId>, Track> repairs_;
  std::set<int> free_repair_threads_;
  int repair_threads_ = 0;
};

}  // namespace racksim
