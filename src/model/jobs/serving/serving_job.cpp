#include "model/jobs/serving/serving_job.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

ServingJob::ServingJob(const Surroundings& around)
    : rules_(around.job.serving.value()),
      holder_(around.job.holder),
      draws_power_(around.facility != nullptr),
      boxes_(around, {.holder = holder_,
                      .restart = around.job.given->recovery.restart.at(0),
                      .compute_headroom = rules_.limits.front() / rules_.box_rate}) {
  if (draws_power_ && !rules_.demand.is_flat()) next_hour_ = time_zero + one_hour;
}

void ServingJob::start() {
  boxes_.start();
  review(time_zero);
}

JobTally ServingJob::finish(Instant now) {
  serve_until(now);
  boxes_.finish(now);
  tally_.demanded = rules_.demand.above(0, time_zero, now).ads;
  tally_.boxes_lost = boxes_.times_lost();
  JobTally tally;
  tally.ledger = boxes_.books().ledger();
  tally.serving = tally_;
  return tally;
}

void ServingJob::act(Instant now) {
  if (boxes_.due() == now) boxes_.act(now);
  review(now);
}

void ServingJob::react(const Impacts& impacts, Instant now) {
  boxes_.react(impacts[holder_], now);
  review(now);
}

void ServingJob::take_delivery(const Transfer& done, Instant now) {
  boxes_.take_delivery(done, now);
  review(now);
}

void ServingJob::review(Instant now) {
  if (next_hour_ == now) {
    hour_began_ = std::exchange(next_hour_, now + one_hour);
    boxes_.drift_to(busy(), now);
  }
  boxes_.review(now);
  due_ = std::min(boxes_.due(), next_hour_);
  const Capacity capacity{boxes_.up(), boxes_.speed(), boxes_.undetected()};
  if (capacity != capacity_) {
    serve_until(now);
    capacity_ = capacity;
  }
  if (draws_power_) boxes_.set_busy(busy(), now);
}

// In the present hour, with the boxes as they are.
Busy ServingJob::busy() const {
  return rules_.busy_in_hour(capacity_.speed + capacity_.undetected, hour_began_);
}

void ServingJob::serve_until(Instant now) {
  const auto above = [&](double boxes) {
    return rules_.demand.above(boxes * rules_.box_rate, since_, now);
  };
  const double seconds = to_seconds(now - since_);
  const double routed = capacity_.speed + capacity_.undetected;
  const double arrives = capacity_.speed > 0 ? capacity_.speed / routed : 0;
  tally_.unserved += arrives * above(routed).ads + (arrives < 1 ? (1 - arrives) * above(0).ads : 0);
  tally_.short_seconds += above(capacity_.speed).seconds;

  // Slow boxes get less of the load, and still need longer for each request.
  const double most_load =
      capacity_.speed > 0 ? 1 - (1 - rules_.most_load) * capacity_.up / capacity_.speed : 0;
  tally_.late_seconds += most_load > 0 ? above(routed * most_load).seconds : seconds;
  tally_.box_seconds += capacity_.up * seconds;
  since_ = now;
}

}  // namespace racksim
