#include "model/jobs/learners/sync_traffic.hpp"

#include <algorithm>
#include <numeric>

namespace racksim {
namespace {

// Calls `visit(link, bytes a second)` for what each of the learner's buildings sends at the full
// pace. As much comes back over the other direction of each link.
template <class Visit>
void for_each_link_of(const JobPlan& learner, double sync_bytes, Lanes& lanes, Visit visit) {
  const Site& site = lanes.site();
  const auto& gpus_in = lanes.building_shares().of(learner.holder);
  const double of_each_gpu = sync_bytes / to_seconds(learner.training.interval) /
                             std::accumulate(gpus_in.begin(), gpus_in.end(), 0);
  for (const BuildingId id : gpus_in.ids()) {
    if (gpus_in[id] == 0) continue;
    const Route* const route = lanes.route(lanes.between(site.node_of(id), site.node_of(HubId{0})));
    if (route == nullptr) continue;  // A building that is cut off does not train.
    for (const LinkId link : route->links) visit(link, of_each_gpu * gpus_in[id]);
  }
}

}  // namespace

std::vector<double> paces_that_syncs_allow(const Plan& plan, const JobPlan& job,
                                           ExchangeSet syncing, Lanes& lanes) {
  const double bytes = job.syncer.value().sync_bytes;
  Bandwidths load(number(lanes.site().storage_link()));
  for (const JobPlan& any : plan.jobs) {
    for (const JobPlan& learner : any.learners) {
      if ((syncing & bit_of(learner.holder)) == 0) continue;
      for_each_link_of(learner, any.syncer.value().sync_bytes, lanes,
                       [&](LinkId link, double rate) { load[link] += rate; });
    }
  }
  const Bandwidths& bandwidths = lanes.bandwidths(bag_zone);
  std::vector<double> paces;
  paces.reserve(job.learners.size());
  for (const JobPlan& learner : job.learners) {
    double& pace = paces.emplace_back(1);
    for_each_link_of(learner, bytes, lanes, [&](LinkId link, double /*rate*/) {
      if (load[link] > 0) pace = std::min(pace, bandwidths[link] / load[link]);
    });
  }
  return paces;
}

}  // namespace racksim
