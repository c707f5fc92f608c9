// The site, and the beginning of its first replication as events to play.
#include <nlohmann/json.hpp>

#include "base/invariant.hpp"
#include "run/auto_interval.hpp"
#include "run/worker_pool.hpp"
#include "serve/replies.hpp"
#include "topology/parts.hpp"

namespace racksim {
namespace {

// The page plays from the beginning again at each step back, which has to fit into a frame.
constexpr std::size_t most_floor_events = 40'000;

// Replicas and places are numbered through all holders.
class FloorRecorder {
 public:
  explicit FloorRecorder(const Plan& plan) : plan_(plan), layout_(plan.layout) {
    int replicas = 0;
    for (const Holding& holding : layout_.holdings) {
      first_place_.add(static_cast<int>(places_.size()));
      first_replica_.add(replicas);
      for (const Place& place : holding.places) {
        const IdRange<ReplicaId> own = holding.replicas_of(place.ranks);
        places_.push_back({number(place.usual), replicas + own.first, replicas + own.past});
      }
      replicas += holding.replicas();
    }
  }

  void note(const Observation& seen) {
    if (is_full()) return;
    hours_ = to_hours(seen.at - time_zero);
    if (const auto* const part = seen.as<observed::PartEvent>()) return note_part(seen, *part);
    if (const auto* const move = seen.as<observed::DomainMove>())
      return add(seen.name(), first_place_[seen.holder] + number(move->place),
                 number(move->domain));
    const auto replica = [&](ReplicaId id) { return first_replica_[seen.holder] + number(id); };
    std::visit(
        Overloaded{
            [&](const observed::ReplicaOut& out) { add(out.name, replica(out.replica)); },
            [&](const observed::ReplicaBack& back) { add(back.name, replica(back.replica)); },
            [&](const observed::BuildingOut& out) { add(out.name, number(out.building)); },
            [&](const observed::BuildingIn& in) { add(in.name, number(in.building)); },
            [&](const observed::JobRestart& restart) { add(restart.name, 0); },
            [&](const observed::Spares& spares) { add(spares.name, spares.free_domains); },
            [](const auto&) {}},
        seen.event);
  }

  bool is_full() const { return events_.size() >= most_floor_events; }

  Json json() const {
    Json buildings = Json::array();
    for (const Building& building : layout_.buildings) {
      buildings.push_back({{"name", building.name},
                           {"firstRack", building.domains.first},
                           {"racks", building.domains.size()},
                           {"isOpen", building.in_service <= time_zero}});
    }
    Json links = Json::array();
    for (const BagLink& link : layout_.network.links)
      links.push_back({{"fromHub", number(link.from)}, {"hub", number(link.hub)}});
    return {{"buildings", buildings},
            {"hubs", std::vector(layout_.network.hubs.begin(), layout_.network.hubs.end())},
            {"links", links},
            {"causes", std::vector(plan_.faults.causes.begin(), plan_.faults.causes.end())},
            {"places", places_},
            {"events", events_},
            {"hours", hours_},
            {"isWhole", !is_full()}};
  }

 private:
  // A fault within a building's network shows as one of the building.
  void note_part(const Observation& seen, const observed::PartEvent& event) {
    const bool is_repair = seen.is<observed::Repair>();
    if (!is_repair && !seen.is<observed::Fault>() && !seen.is<observed::Drain>()) return;
    const Part part = part_numbered(layout_, event.component, event.index);
    const bool is_on_link = part.link != no_id<BagLinkId>;
    if (!is_on_link && part.domain == no_id<DomainId>) return;
    const bool is_in_rack = event.component <= Component::pod;
    const std::string where = is_on_link ? "link" : is_in_rack ? "rack" : "building";
    const int index = is_on_link   ? number(part.link)
                      : is_in_rack ? number(part.domain)
                                   : number(layout_.domains[part.domain].building);
    const char* const what = is_repair ? "_repair" : event.takes_out ? "_outage" : "_fault";
    add(where + what, index, number(event.cause));
  }

  void add(std::string_view kind, int index, int detail = 0) {
    events_.push_back({hours_, kind, index, detail});
  }

  const Plan& plan_;
  const Layout& layout_;
  Table<HolderId, int> first_place_;
  Table<HolderId, int> first_replica_;
  Json places_ = Json::array();
  Json events_ = Json::array();
  double hours_ = 0;
};

}  // namespace

void reply_with_floor(const Start& start, const Json& request, ReplyStream& reply) {
  const std::shared_ptr<Plan> plan = WhatIf(start, request.at("design")).plan();
  choose_intervals(*plan, start.options.execution);
  FloorRecorder recorder(*plan);
  std::stop_source enough;
  const Listener listener = [&](const Observation& seen) {
    recorder.note(seen);
    if (recorder.is_full()) enough.request_stop();
  };
  try {
    // Who asks for samples is also told which domains are in the places at time 0.
    run_replications(*plan, {static_cast<std::uint64_t>(plan->scenario->seed), 0, 1},
                     {.stop = enough.get_token(),
                      .listener = listener,
                      .sample_every = plan->scenario->duration});
  } catch (const Cancelled&) {
    invariant(recorder.is_full(), "only a full record stops the run");
  }
  reply.send({{"floor", recorder.json()}});
}

}  // namespace racksim
