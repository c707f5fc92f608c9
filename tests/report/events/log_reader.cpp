#include "report/events/log_reader.hpp"

#include <algorithm>
#include <vector>

#include "report/events/trainer_account.hpp"
#include "report/events/worker_account.hpp"

namespace racksim::testing {
namespace {

class JobAccount {
 public:
  explicit JobAccount(const LogLine& start)
      : trainer_gpus_(start.at("job_gpus").get<double>()),
        gpus_(trainer_gpus_ +
              start.at("workers").get<double>() * start.at("worker_gpus").get<double>()),
        workers_(start) {
    for (const LogLine& own : start.value("learners", LogLine::array({start})))
      trainers_.push_back({own.at("step").get<double>(), TrainerAccount(own)});
  }

  void read(const LogLine& line) {
    if (is_closed_) {
      require_of_log(word_in(line, "event") == "domain_left", "a job goes on that is done");
      return;
    }
    books_.rounding += gpus_ / microseconds_a_second;
    trainers_.at(line.value("learner", 0U)).account.read(line);
    workers_.read(line);
    if (word_in(line, "event") == "job_done") close(microseconds_in(line, "time"));
  }

  const ReadJob& close(double time) {
    if (is_closed_) return books_;
    is_closed_ = true;
    double lost_steps = 0;
    for (auto& [step_seconds, account] : trainers_) {
      if (trainer_gpus_ == 0) break;
      for (const auto& [bucket, seconds] : account.close(time)) books_.trainer[bucket] += seconds;
      lost_steps += account.lost_output() / (trainer_gpus_ * step_seconds);
      books_.upload_waits += account.upload_waits();
    }
    books_.workers = workers_.close(time, lost_steps);
    return books_;
  }

 private:
  struct Trainer {
    double step_seconds;
    TrainerAccount account;
  };

  double trainer_gpus_;
  double gpus_;
  std::vector<Trainer> trainers_;  // One, or one for each learner.
  WorkerAccount workers_;
  bool is_closed_ = false;
  ReadJob books_;
};

class LogReader {
 public:
  void read(const LogLine& line) {
    const std::string& event = word_in(line, "event");
    require_of_log(!has_ended_ && accounts_.empty() == (event == "start"),
                   "a log runs from one start to one end");
    require_of_log(microseconds_in(line, "time") >= now_, "time goes back");
    now_ = microseconds_in(line, "time");
    if (event == "start") {
      open_accounts(line);
    } else if (event == "end") {
      has_ended_ = true;
    } else if (line.contains("job")) {
      accounts_.at(word_in(line, "job")).read(line);
    } else if (accounts_.contains("")) {
      accounts_.at("").read(line);
    }
  }

  std::map<std::string, ReadJob> close() {
    require_of_log(has_ended_, "the log has no end");
    std::map<std::string, ReadJob> jobs;
    for (auto& [name, account] : accounts_) jobs[name] = account.close(now_);
    return jobs;
  }

 private:
  void open_accounts(const LogLine& start) {
    require_of_log(start.at("format") == 1, "the format is unknown");
    if (!start.contains("jobs")) {
      accounts_.emplace("", JobAccount(start));
      return;
    }
    for (const auto& job : start.at("jobs").items())
      accounts_.emplace(job.key(), JobAccount(job.value()));
  }

  std::map<std::string, JobAccount> accounts_;
  double now_ = 0;
  bool has_ended_ = false;
};

}  // namespace

double ReadJob::in(const std::string& bucket) const {
  double sum = 0;
  for (const ReadLedger* side : {&trainer, &workers}) {
    if (side->contains(bucket)) sum += side->at(bucket);
  }
  return sum;
}

double ReadJob::total() const {
  double sum = 0;
  for (const ReadLedger* side : {&trainer, &workers}) {
    for (const auto& [bucket, seconds] : *side) sum += seconds;
  }
  return sum;
}

std::map<std::string, ReadJob> read_event_log(std::string_view text) {
  LogReader reader;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    try {
      reader.read(LogLine::parse(line));
    } catch (const std::exception& error) {
      throw std::runtime_error(error.what() + (": " + std::string(line)));
    }
  }
  return reader.close();
}

}  // namespace racksim::testing
