// How fast a training job's steps are, under stragglers, degraded domains, the network, power caps
// and a lack of rollouts.
#pragma once

#include "model/jobs/training/corruptions.hpp"
#include "model/jobs/training/replicas.hpp"
#include "model/jobs/training/slowdown_causes.hpp"

namespace racksim {

class TrainingPace {
 public:
  TrainingPace(const Surroundings& around, Progress& progress, const Replicas& replicas,
               Corruptions& corruptions);

  // Sets the rate of the progress, and the job's load on the facility. The weights are those of
  // its open places and of its live replicas.
  void update(int weight, int live_weight, Load::State state, Bucket bucket, Instant now);
  // `repaired` is the cause of the network's fault that has just ended, if one has.
  void follow_network(CauseId repaired);
  void close_books() { slowdown_.charge_until(progress_.odometer().slowdown); }

  // If the job never lacked rollouts.
  double free_steps_per_second() const { return rules_.steps_per_second(free_pace_, full_speed()); }
  // The most steps a second that there are rollouts for. Returns whether that changes anything.
  bool feed(double steps_per_second);

 private:
  const ExchangeTimes& times_at_full_rate() const;
  double full_speed() const;
  void follow_eras();
  double follow_hidden_faults(bool is_training);
  double pace_under_caps(double pace, Instant now);

  const TrainingRules& rules_;
  HolderId holder_;
  const Fleet& fleet_;
  const Placement& placement_;
  Traffic& traffic_;
  Facility* facility_;
  Progress& progress_;
  const Replicas& replicas_;
  Corruptions& corruptions_;
  SlowdownCauses slowdown_;
  Load load_;  // Kept to spare allocations.

  std::size_t eras_begun_ = 0;
  double era_speed_ = 1;
  const Exchange* exchange_;  // Of the present era, and null without a model.
  double with_overhead_;
  bool has_own_parts_;  // Of the slowdown, beside those of stragglers and of the network.
  double free_pace_ = 1;
  double fed_pace_ = 1;
};

}  // namespace racksim
