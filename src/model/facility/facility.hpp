// The site's power: what its jobs draw, the caps that slow them, and when the load is dropped.
#pragma once

#include <optional>
#include <vector>

#include "model/facility/breakers.hpp"
#include "model/facility/dimmer.hpp"
#include "model/facility/load.hpp"
#include "model/facility/meter.hpp"
#include "model/facility/ramps.hpp"
#include "model/facility/reserves.hpp"
#include "model/facility/utility_grid.hpp"
#include "model/fleet/fleet.hpp"
#include "plan/plan.hpp"

namespace racksim {

// Before any call that takes the time, each job has to be settled up to it.
class Facility {
 public:
  Facility(const Plan& plan, const Random& random, FaultProcesses& processes, const Fleet& fleet,
           CauseTallies& causes);

  // Goes through the grid's events before time 0, under the jobs' usual loads. Returns a fault for
  // the rest of an outage if the site is then dark.
  std::optional<Fault> pass_warm_up();
  void open_books(Observer observer);

  // `trained` is the job's own count of its time on steps, and has to outlive the facility's use.
  void connect(HolderId job, const Duration& trained) { jobs_[job].trained = &trained; }
  void disconnect(HolderId job, Instant now) { set_load(job, no_load(), now); }
  void set_load(HolderId job, const Load& load, Instant now);
  // For a load that has come about gradually, and so makes no ramp.
  void drift_to(HolderId job, const Load& load, Instant now);
  // Before the books close, all the GPU time that rollout workers waited for room in the queue.
  void set_stalled(HolderId job, GpuTime time) { jobs_[job].stalled = time; }

  // What the caps leave of the job's speed.
  double pace(HolderId job) const { return jobs_[job].meter.draw().pace; }
  Ramps& ramps() { return ramps_; }

  // Follows buildings that went dark or came up.
  void follow_fleet(Instant now);

  // When act() is next due. That may change paces, and returns a fault if load is dropped.
  Instant due() const { return due_; }
  std::optional<Fault> act(Instant now);

  PowerTally close_books(Instant now, const Table<HolderId, Ledger>& ledgers);

 private:
  struct Consumer {
    const Duration* trained = nullptr;
    Load load;
    JobMeter meter;
    GpuTime stalled = 0;
  };

  // The draws of so many holders are added up together, so that a change need not visit all.
  static constexpr int jobs_in_group = 8;

  Load no_load() const {
    return {.held = GpusByBuilding(halls_.size()), .live = GpusByBuilding(halls_.size())};
  }
  void count_gpus(const Load& load, int sign);
  void measure(Consumer& job, Instant now);
  void measure_all(Instant now);
  void add_up_group(int group);
  void review(Instant now);
  void step_dimmer(Instant now);
  void follow_grid(Instant now);
  void tell_of(const UtilityGrid::Event& event, Instant now) const;
  Fault darkness_in(BuildingId building, CauseId cause, Duration until_supplied) const;

  const Plan& plan_;
  const PowerRules& rules_;
  const Fleet& fleet_;
  CauseTallies& causes_;
  Observer observer_;
  Halls halls_;
  Ramps ramps_;
  double idle_watts_ = 0;  // Of the site with no job.
  Table<HolderId, Consumer> jobs_;
  std::vector<SiteDraw> groups_;
  SiteMeter meter_;
  std::optional<Dimmer> dimmer_;
  Breakers breakers_;
  UtilityGrid grid_;
  Reserves reserves_;
  std::optional<Fault> dark_at_start_;
  bool carried_ = true;
  Instant due_ = never;
  std::int64_t drops_ = 0;
  std::int64_t trips_ = 0;
};

}  // namespace racksim
