#include "report/events/trainer_account.hpp"

#include <algorithm>

namespace racksim::testing {
namespace {

const std::string& bucket_of_stop(const std::string& activity) {
  static const std::map<std::string, std::string> buckets{{"memory_stall", "checkpoint"},
                                                          {"upload_wait", "checkpoint"},
                                                          {"checkpoint_stall", "checkpoint"},
                                                          {"detect", "detect"},
                                                          {"waiting", "waiting"},
                                                          {"ramp", "waiting"},
                                                          {"quorum_wait", "waiting"},
                                                          {"growth", "restart"},
                                                          {"replica_stall", "restart"},
                                                          {"restart", "restart"},
                                                          {"restore", "restart"},
                                                          {"maintenance", "maintenance"}};
  require_of_log(buckets.contains(activity), "time passes without a known activity");
  return buckets.at(activity);
}

// In microseconds: what rounding may leave between two positions that are the same.
constexpr double position_slack = 2;

}  // namespace

TrainerAccount::TrainerAccount(const LogLine& start)
    : step_(microseconds_in(start, "step")),
      job_gpus_(start.at("job_gpus").get<double>()),
      live_gpus_(job_gpus_) {}

void TrainerAccount::read(const LogLine& line) {
  const std::string& event = word_in(line, "event");
  const double time = microseconds_in(line, "time");
  if (event == "activity") {
    follow({time, word_in(line, "activity")});
  } else if (event == "memory_copy" || event == "checkpoint_taken" ||
             event == "checkpoint_durable") {
    follow({time, event});
  } else if (event == "repeat") {
    repeat(microseconds_in(line, "period"), line.at("times").get<int>());
  } else if (event == "rate") {
    pass_until(time);
    job_gpus_ = line.at("job_gpus").get<double>();
    live_gpus_ = line.at("live_gpus").get<double>();
    pace_ = line.at("pace").get<double>();
    speed_ = line.value("speed", 1.0);
  } else if (event == "replica_out") {
    require_of_log(replicas_out_.insert(line.at("replica").get<int>()).second,
                   "a replica goes out twice");
  } else if (event == "replica_back") {
    require_of_log(replicas_out_.erase(line.at("replica").get<int>()) == 1,
                   "a replica is back that was not out");
  } else if (event == "step_lost" || event == "job_restart" || event == "memory_lost" ||
             event == "rolled_back") {
    pass_until(time);
    follow_setback(event, line);
  }
}

ReadLedger TrainerAccount::close(double time) {
  pass_until(time);
  ledger_["productive"] = reached_.work;
  return ledger_;
}

void TrainerAccount::pass_until(double time) {
  require_of_log(time >= now_, "a line lies within repeated cycles");
  const double length = time - now_;
  now_ = time;
  if (length == 0) return;
  if (activity_ == "training") {
    train(length);
  } else {
    ledger_[bucket_of_stop(activity_)] += job_gpus_ * length / microseconds_a_second;
    if (activity_ == "upload_wait") upload_waits_ += job_gpus_ * length / microseconds_a_second;
  }
}

void TrainerAccount::train(double length) {
  const double worked = std::round(length * pace_);
  const double gained = std::round(length * (pace_ * speed_));
  const double live = live_gpus_ / microseconds_a_second;
  ledger_["replica_out"] += (job_gpus_ - live_gpus_) * length / microseconds_a_second;
  ledger_["slowdown"] += live * (length - worked);
  reached_.position += gained;
  reached_.work += live * worked;
  reached_.output += live * gained;
  const double into_step = std::fmod(reached_.position, step_);
  if (into_step <= gained)
    step_began_ = {reached_.position - into_step, reached_.work - live * into_step / speed_,
                   reached_.output - live * into_step};
}

void TrainerAccount::follow(const Beat& beat) {
  pass_until(beat.time);
  beats_.push_back(beat);
  if (beat.what == "checkpoint_durable") {
    require_of_log(uploading_.has_value(), "a checkpoint is durable that was not taken");
    stored_.push_back(uploading_.value());
    uploading_.reset();
  } else if (beat.what == "memory_copy") {
    in_memory_ = reached_;
  } else if (beat.what == "checkpoint_taken") {
    require_of_log(!uploading_, "two uploads run at once");
    uploading_ = in_memory_ = reached_;
  } else {
    activity_ = beat.what;
    if (activity_ == "training" || bucket_of_stop(activity_) != "checkpoint") return;
    const double astray = std::remainder(reached_.position, step_);
    require_of_log(std::abs(astray) <= position_slack, "a checkpoint is taken within a step");
    reached_.position -= astray;
    step_began_ = reached_;
  }
}

void TrainerAccount::repeat(double period, int times) {
  const auto twin = std::find_if(beats_.rbegin(), beats_.rend(), [&](const Beat& beat) {
    return beat.time == now_ - period && beat.what == beats_.back().what;
  });
  require_of_log(twin != beats_.rend(), "what repeats is no cycle");
  const std::vector<Beat> cycle(twin.base(), beats_.end());
  for (int lap = 1; lap <= times; ++lap) {
    for (const Beat& beat : cycle) follow({beat.time + lap * period, beat.what});
  }
}

void TrainerAccount::follow_setback(const std::string& event, const LogLine& line) {
  if (event == "step_lost") {
    fall_back_to(step_began_);
  } else if (event == "job_restart" && word_in(line, "from") == "memory") {
    uploading_.reset();
    fall_back_to(in_memory_);
  } else if (event == "rolled_back") {
    const double position = reached_.position - microseconds_in(line, "training_lost");
    std::erase_if(stored_, [&](const Progress& stored) {
      return stored.position > position + position_slack;
    });
    require_of_log(!stored_.empty() && stored_.back().position >= position - position_slack,
                   "the job rolls back to where no checkpoint is");
    fall_back_to_storage();
  } else {
    fall_back_to_storage();
  }
}

void TrainerAccount::fall_back_to(const Progress& kept) {
  ledger_["lost_work"] += reached_.work - kept.work;
  lost_output_ += reached_.output - kept.output;
  reached_ = kept;
  step_began_ = reached_;
}

void TrainerAccount::fall_back_to_storage() {
  uploading_.reset();
  in_memory_ = stored_.back();
  fall_back_to(in_memory_);
}

}  // namespace racksim::testing
