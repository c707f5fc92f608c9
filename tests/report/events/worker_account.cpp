#include "report/events/worker_account.hpp"

#include <algorithm>

namespace racksim::testing {

WorkerAccount::WorkerAccount(const LogLine& start)
    : gpus_each_(start.at("worker_gpus").get<double>()),
      batch_seconds_(start.at("batch").get<double>()),
      states_(start.at("workers").get<std::size_t>(), "up") {}

void WorkerAccount::read(const LogLine& line) {
  const std::string& event = word_in(line, "event");
  if (event == "queue") {
    queue_ = {microseconds_in(line, "time"), line.at("batches").get<double>(),
              line.at("per_second").get<double>()};
  }
  if (event != "worker" && event != "workers") return;
  pass_until(microseconds_in(line, "time"));
  if (event == "worker") {
    states_.at(line.at("worker").get<std::size_t>()) = word_in(line, "state");
    return;
  }
  up_ = line.at("up").get<int>();
  stopped_ = line.at("stopped").get<bool>();
  productive_ = line.at("productive").get<double>();
  stalled_ = line.at("stalled").get<double>();
  corrupting_ = line.value("corrupting", 0.0);
}

ReadLedger WorkerAccount::close(double time, double lost_steps) {
  pass_until(time);
  const double queued =
      queue_.batches + queue_.per_second * (time - queue_.since) / microseconds_a_second;
  const double in_vain =
      std::min(ledger_["productive"], (lost_steps + queued) * batch_seconds_ * gpus_each_);
  ledger_["productive"] -= in_vain;
  ledger_["lost_work"] += in_vain;
  return ledger_;
}

void WorkerAccount::pass_until(double time) {
  static const std::map<std::string, std::string> buckets{
      {"detect", "detect"}, {"waiting", "waiting"}, {"restart", "restart"},
      {"fetch", "restart"}, {"redo", "lost_work"},  {"moving", "maintenance"}};
  if (time == now_) return;
  const double of_each = gpus_each_ * (time - now_) / microseconds_a_second;
  now_ = time;
  require_of_log(std::count(states_.begin(), states_.end(), "up") == up_,
                 "the workers' states and their count disagree");
  for (const std::string& state : states_) {
    if (state != "up") ledger_[buckets.at(state)] += of_each;
  }
  ledger_["productive"] += productive_ * of_each;
  ledger_["waiting"] += stalled_ * of_each;
  ledger_["lost_work"] += corrupting_ * of_each;
  ledger_[stopped_ ? "maintenance" : "slowdown"] +=
      (up_ - productive_ - stalled_ - corrupting_) * of_each;
}

}  // namespace racksim::testing
