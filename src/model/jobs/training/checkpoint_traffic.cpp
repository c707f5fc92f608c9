#include "model/jobs/training/checkpoint_traffic.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

CheckpointTraffic::CheckpointTraffic(const Plan& plan, const JobPlan& job, Traffic& traffic,
                                     Progress& progress)
    : plan_(plan),
      job_(job),
      traffic_(traffic),
      progress_(progress),
      full_bytes_(job.training.checkpoint_bytes),
      restore_bytes_(job.training.restore_bytes),
      healthy_routes_(plan.layout.buildings.size()),
      shares_(plan.site.links().size()) {
  const Checkpoints& given = job.given->checkpoint;
  if (given.delta) delta_bytes_ = full_bytes_ * given.delta->share;
  if (restore_bytes_ > 0) choose_carriers();
  if (const auto& persist = job.training.persist) {
    times_alone_ = {*persist, *persist};
  } else {
    time_uploads();
  }
  usual_times_ = times_alone_;
}

void CheckpointTraffic::review(Instant now) {
  const bool undisturbed =
      store_is_up() && (full_bytes_ == 0 || (may_be_arithmetic() && !meets_exchange() &&
                                             !traffic_.would_compete(alone_.peak_load)));
  progress_.set_upload_times(undisturbed ? std::optional(times_alone_) : std::nullopt);
  if (!undisturbed) pin_upload(now);
}

// The pace then changes with the end of each flow, or the upload's rate with each stop of the job.
// A cycle's arithmetic follows neither.
bool CheckpointTraffic::meets_exchange() const {
  // Measured rates are exact to about twelve digits.
  return alone_.is_slowed ||
         alone_.exchange_seconds > traffic_.idle_exchange_times(job_.holder).across * (1 + 1e-9);
}

// Makes a transfer of an upload that was arithmetic so far.
void CheckpointTraffic::pin_upload(Instant now) {
  const auto age = progress_.timed_upload_age();
  if (!age) return;
  progress_.hand_over_upload();
  if (full_bytes_ == 0) {
    start_timed(upload_tag, times_alone_.full - *age, now);
    return;
  }
  const TransferForecast so_far =
      forecast_transfer(traffic_.lanes(), job_.holder, flows(upload_tag, upload_bytes()), *age);
  under_way_ = {
      traffic_.start(so_far.unsent, {job_.holder, upload_tag}, now, now - *age + so_far.arrival),
      upload_tag};
}

void CheckpointTraffic::follow_bag(Instant now) {
  fetch_alone_.reset();
  const bool under_way = under_way_.id != no_id<TransferId>;
  if (restore_bytes_ > 0) {
    // The other buildings take over from one that the job has lost.
    if (choose_carriers() && under_way)
      start_sized(under_way_.tag, traffic_.cancel(under_way_.id, now), now);
    // Without shortcuts the engine may be busy with flows.
    if (full_bytes_ > 0 && may_be_arithmetic() && store_is_up()) time_uploads();
  } else if (under_way) {
    traffic_.cancel(under_way_.id, now);
    start_timed(under_way_.tag, timed_ends_ - now, now);
  } else if (paused_) {
    start_timed(under_way_.tag, *paused_, now);
  }
}

void CheckpointTraffic::start_upload(Instant now) {
  full_bytes_ > 0 ? start_sized(upload_tag, upload_bytes(), now)
                  : start_timed(upload_tag, times_alone_.full, now);
}

std::optional<Duration> CheckpointTraffic::brief_fetch(Duration restart) {
  if (!job_.training.syncs || restore_bytes_ == 0) return std::nullopt;
  if (!fetch_alone_) {
    Lanes& lanes = traffic_.lanes();
    Duration delay = no_time;
    for (const Carrier& carrier : carriers_) delay = std::max(delay, lanes.delay(carrier.down));
    const double seconds =
        restore_bytes_ *
        seconds_for_each_byte(lanes.bandwidths(bag_zone),
                              [&](const Carrier& carrier) { return lanes.route(carrier.down); });
    fetch_alone_ = seconds == HUGE_VAL ? forever : from_seconds(seconds) + delay;
  }
  return *fetch_alone_ < restart / 1000 ? fetch_alone_ : std::nullopt;
}

bool CheckpointTraffic::start_restore(Instant now) {
  if (restore_bytes_ > 0) {
    start_sized(restore_tag, restore_bytes_ + delta_bytes_ * progress_.durable_deltas(), now);
  } else if (!store_is_up()) {
    start_timed(restore_tag, no_time, now);
  }
  return restore_bytes_ > 0 || paused_;
}

void CheckpointTraffic::transfer_done(int tag) {
  under_way_ = {};
  if (tag == upload_tag) progress_.finish_upload();
}

void CheckpointTraffic::cancel(Instant now) {
  if (under_way_.id != no_id<TransferId>) traffic_.cancel(under_way_.id, now);
  under_way_ = {};
  paused_.reset();
}

// An upload lasts as long as its busiest link needs. This asks no engine, which may be busy with
// flows.
template <class RouteOf>
double CheckpointTraffic::seconds_for_each_byte(const Bandwidths& bandwidths, RouteOf route_of) {
  std::fill(shares_.begin(), shares_.end(), 0);
  double seconds = 0;
  for (const Carrier& carrier : carriers_) {
    const Route* const route = route_of(carrier);
    if (route == nullptr) return HUGE_VAL;
    for (const LinkId link : route->links) {
      shares_[link] += carrier.share;
      seconds = std::max(seconds, shares_[link] / bandwidths[link]);
    }
  }
  return seconds;
}

double CheckpointTraffic::pace() {
  if (!store_is_up()) return 0;
  const Site& site = plan_.site;
  const Bandwidths& present = traffic_.health().bandwidths();
  if (full_bytes_ == 0 || std::equal(present.begin(), present.end(), site.healthy().begin()))
    return 1;
  const double healthy = seconds_for_each_byte(site.healthy(), [&](const Carrier& carrier) {
    std::optional<Route>& route = healthy_routes_[carrier.building];
    if (!route) route = site.route(site.node_of(carrier.building), site.storage(), site.healthy());
    return &route.value();
  });
  const double degraded = seconds_for_each_byte(
      present, [&](const Carrier& carrier) { return traffic_.lanes().route(carrier.up); });
  return degraded > healthy ? healthy / degraded : 1;
}

// Returns whether they changed.
bool CheckpointTraffic::choose_carriers() {
  const auto& gpus_in = traffic_.lanes().building_shares().of(job_.holder);
  const NodeId store = job_.training.syncs ? plan_.site.node_of(HubId{0}) : plan_.site.storage();
  std::vector<Carrier> carriers;
  double gpus = 0;
  for (const BuildingId id : gpus_in.ids()) {
    if (gpus_in[id] == 0) continue;
    carriers.push_back({id, traffic_.lanes().between(plan_.site.node_of(id), store),
                        traffic_.lanes().between(store, plan_.site.node_of(id)),
                        static_cast<double>(gpus_in[id])});
    gpus += gpus_in[id];
  }
  for (Carrier& carrier : carriers) carrier.share /= gpus;
  return std::exchange(carriers_, carriers) != carriers;
}

void CheckpointTraffic::time_uploads() {
  alone_ = forecast_transfer(traffic_.lanes(), job_.holder, flows(upload_tag, full_bytes_));
  times_alone_ = {alone_.arrival, alone_.arrival};
  if (delta_bytes_ > 0)
    times_alone_.delta =
        forecast_transfer(traffic_.lanes(), job_.holder, flows(upload_tag, delta_bytes_)).arrival;
}

const std::vector<Flow>& CheckpointTraffic::flows(int tag, double bytes) {
  flows_.clear();
  for (const Carrier& carrier : carriers_) {
    flows_.push_back({tag == upload_tag ? carrier.up : carrier.down, carrier.share * bytes});
  }
  return flows_;
}

void CheckpointTraffic::start_sized(int tag, double bytes, Instant now) {
  under_way_ = {traffic_.start(flows(tag, bytes), {job_.holder, tag}, now), tag};
}

void CheckpointTraffic::start_timed(int tag, Duration length, Instant now) {
  const bool runs = store_is_up();
  timed_ends_ = now + length;
  paused_ = runs ? std::nullopt : std::optional(length);
  under_way_ = {runs ? traffic_.start({}, {job_.holder, tag}, now, timed_ends_) : no_id<TransferId>,
                tag};
}

}  // namespace racksim
