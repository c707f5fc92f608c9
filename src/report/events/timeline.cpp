#include "report/events/timeline.hpp"

#include <fmt/format.h>

#include <concepts>

#include "report/events/event_log.hpp"
#include "report/json/json.hpp"

namespace racksim {
namespace {

// The jobs are the processes from 1 up.
constexpr int site_process = most_jobs + 1;
constexpr int repairs_process = most_jobs + 2;

// A job's threads. The job, or each of its learners, has one of the first two kinds.
constexpr int first_activity_thread = 1;
constexpr int first_checkpoint_thread = first_activity_thread + most_holders;
constexpr int interruption_thread = first_checkpoint_thread + most_holders;
constexpr int eviction_thread = interruption_thread + 1;
constexpr int degraded_thread = interruption_thread + 2;
constexpr int failure_thread = interruption_thread + 3;
constexpr int first_replica_thread = interruption_thread + 4;
constexpr int first_worker_thread = first_replica_thread + most_gpus;

constexpr int first_building_thread = 10;

bool is_checkpoint_thread(int thread) {
  return thread >= first_checkpoint_thread && thread < interruption_thread;
}

// Viewers take a thread's number to be unique among all processes.
int thread_id(std::pair<int, int> track) {
  return track.second * (repairs_process + 1) + track.first;
}

std::int64_t microseconds_of(Instant at) {
  return (at - time_zero).count();
}

std::string part_named_in(const observed::PartEvent& event) {
  return fmt::format("{} {}", name_of(event.component), event.index);
}

}  // namespace

void TimelineWriter::note(const Observation& seen) {
  if (seen.holder != no_id<HolderId>) return note_of_job(seen);
  const Instant at = seen.at;
  const auto building_track = [](BuildingId id) {
    return Track{site_process, first_building_thread + number(id)};
  };
  std::visit(
      Overloaded{
          [&](const observed::Start&) { name_processes(); },
          [&](const observed::Repair& repair) { end_repair(repair, at); },
          [](const observed::Eased&) {},
          [&](const std::derived_from<observed::PartEvent> auto& fault) {
            if (fault.takes_out) begin_repair(fault, at);
            mark(named({site_process, 1}, "faults"), describe(fault), at);
          },
          [&](const observed::GridEvent& event) {
            mark(named({site_process, 2}, "grid"), name_of_cause(event.cause), at);
          },
          [&](const observed::BuildingOut& out) {
            begin(named(building_track(out.building), plan_.layout.buildings[out.building].name),
                  "cut off", at);
          },
          [&](const observed::BuildingIn& in) { end(building_track(in.building), at); },
          [&](const observed::Spares& spares) {
            count(site_process, "free spare domains", spares.free_domains, at);
          },
          [&](const observed::Draw& draw) { count(site_process, "watts", draw.mean_watts, at); },
          [&](const observed::End&) {
            end_all(1, repairs_process, at);
            write_("\n]}\n");
          },
          [](const auto&) {}},
      seen.event);
}

void TimelineWriter::name_processes() {
  const auto name_process = [&](int process, const std::string& name) {
    emit(fmt::format(R"("ph":"M","pid":{},"name":"process_name","args":{{"name":{}}})", process,
                     json_string(name)));
  };
  write_(R"({"displayTimeUnit":"ms","traceEvents":[)");
  for (const JobId id : plan_.jobs.ids()) {
    const std::string& name = plan_.jobs[id].given->name;
    name_process(number(id) + 1, name.empty() ? "job" : name);
  }
  name_process(site_process, "site");
  name_process(repairs_process, "repairs");
}

void TimelineWriter::note_of_job(const Observation& seen) {
  const Instant at = seen.at;
  const Holding& holding = plan_.layout.holdings[seen.holder];
  const int process = number(holding.job) + 1;
  const int learner = holding.learner.value_or(0);
  const auto label = [&](const std::string& name) {
    return holding.learner ? fmt::format("learner {}: {}", learner, name) : name;
  };
  const Track activities{process, first_activity_thread + learner};
  const Track checkpoints{process, first_checkpoint_thread + learner};
  const auto own_track = [&](int first, const char* noun, ReplicaId id) {
    return named({process, first + learner * holding.replicas() + number(id)},
                 label(fmt::format("{} {}", noun, number(id))));
  };
  std::visit(
      Overloaded{
          [&](const observed::NewActivity& next) {
            begin(named(activities, holding.learner ? label("activity") : "job"),
                  name_of(next.activity), at);
          },
          [&](const observed::Repeat& repeat) { note_repeat(repeat, activities, checkpoints, at); },
          [&](const observed::CheckpointTaken& taken) {
            if (holding.learner) return begin(named(checkpoints, label("syncs")), "sync", at);
            begin(named(checkpoints, "checkpoints"), taken.is_delta ? "delta upload" : "upload",
                  at);
          },
          [&](const observed::JobRestart&) {
            if (const auto upload = open_.find(checkpoints); upload != open_.end())
              upload->second.name += ", dropped";
            end(checkpoints, at);
          },
          [&](const observed::CheckpointDurable&) { end(checkpoints, at); },
          [&](const observed::Interruption& stop) {
            mark(named({process, interruption_thread}, "interruptions"),
                 label(name_of_cause(stop.cause)), at);
          },
          [&](const observed::RecoveryFailed&) {
            mark(named({process, failure_thread}, "failed recoveries"), label("recovery failed"),
                 at);
          },
          [&](const observed::Degraded& degraded) {
            mark(named({process, degraded_thread}, "degraded domains"),
                 fmt::format("domain {}: {} GPUs", number(degraded.domain), degraded.gpus), at);
          },
          [&](const observed::Eviction& eviction) {
            mark(named({process, eviction_thread}, "evictions"),
                 fmt::format("domain {}", number(eviction.domain)), at);
          },
          [&](const observed::ReplicaOut& out) {
            begin(own_track(first_replica_thread, "replica", out.replica), "out", at);
          },
          [&](const observed::ReplicaBack& back) {
            end(own_track(first_replica_thread, "replica", back.replica), at);
          },
          [&](const observed::WorkerChange& change) {
            const Track track = own_track(first_worker_thread, "worker", change.worker);
            change.state == WorkerState::up ? end(track, at)
                                            : begin(track, name_of(change.state), at);
          },
          [&](const observed::Rate& rate) {
            count(process, label("GPUs at full pace"), rate.live_gpus * rate.pace, at);
          },
          [&](const observed::Workers& workers) { count(process, "workers up", workers.up, at); },
          [&](const observed::JobDone&) { end_all(process, process, at); }, [](const auto&) {}},
      seen.event);
}

// Many short cycles are one slice. The upload of the last of them goes on after it.
void TimelineWriter::note_repeat(const observed::Repeat& seen, Track job, Track checkpoints,
                                 Instant at) {
  const bool of_checkpoints = open_.at(job).name != name_of(Activity::memory_stall);
  begin(job, fmt::format("{} cycles of {}", seen.times, of_checkpoints ? "checkpoints" : "copies"),
        at);
  if (of_checkpoints) open_.at(checkpoints).since += seen.period * seen.times;
}

TimelineWriter::Track TimelineWriter::free_repair_track() {
  const int thread = free_repair_threads_.empty()
                         ? ++repair_threads_
                         : free_repair_threads_.extract(free_repair_threads_.begin()).value();
  return named({repairs_process, thread}, fmt::format("repair {}", thread));
}

void TimelineWriter::begin_repair(const observed::PartEvent& seen, Instant at) {
  const Track track = free_repair_track();
  repairs_.emplace(std::tuple(seen.component, seen.index, seen.cause), track);
  begin(track, describe(seen), at);
}

void TimelineWriter::end_repair(const observed::PartEvent& seen, Instant at) {
  const auto [oldest, past] = repairs_.equal_range({seen.component, seen.index, seen.cause});
  Track track{repairs_process, repair_threads_ + 1};
  if (oldest == past) {
    // It began in the warm-up, so it needs a track that nothing has used.
    named(track, fmt::format("repair {}", ++repair_threads_));
    begin(track, describe(seen), time_zero);
  } else {
    track = repairs_.extract(oldest).mapped();
  }
  end(track, at);
  free_repair_threads_.insert(track.second);
}

void TimelineWriter::emit(const std::string& fields) {
  write_((std::exchange(is_first_, false) ? "\n{" : ",\n{") + fields + "}");
}

TimelineWriter::Track TimelineWriter::named(Track track, const std::string& name) {
  if (named_.insert(track).second) {
    emit(fmt::format(R"("ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":{}}})",
                     track.first, thread_id(track), json_string(name)));
  }
  return track;
}

void TimelineWriter::begin(Track track, std::string name, Instant at) {
  end(track, at);
  open_[track] = {std::move(name), at};
}

void TimelineWriter::end(Track track, Instant at) {
  const auto slice = open_.extract(track);
  if (slice.empty()) return;
  const auto& [name, since] = slice.mapped();
  // An upload that takes no time still shows where a checkpoint is.
  if (since == at && track.first < site_process && !is_checkpoint_thread(track.second)) return;
  emit(fmt::format(R"("ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"name":{})", track.first,
                   thread_id(track), microseconds_of(since), (at - since).count(),
                   json_string(name)));
}

void TimelineWriter::end_all(int first_process, int last_process, Instant at) {
  for (auto slice = open_.lower_bound({first_process, 0});
       slice != open_.end() && slice->first.first <= last_process;)
    end(slice++->first, at);
}

void TimelineWriter::mark(Track track, const std::string& name, Instant at) {
  emit(fmt::format(R"("ph":"i","s":"t","pid":{},"tid":{},"ts":{},"name":{})", track.first,
                   thread_id(track), microseconds_of(at), json_string(name)));
}

void TimelineWriter::count(int process, const std::string& name, double value, Instant at) {
  emit(fmt::format(R"("ph":"C","pid":{},"ts":{},"name":"{}","args":{{"now":{}}})", process,
                   microseconds_of(at), name, value));
}

std::string TimelineWriter::name_of_cause(CauseId cause) const {
  return cause == no_id<CauseId> ? "" : plan_.faults.causes[cause];
}

std::string TimelineWriter::describe(const observed::PartEvent& event) const {
  return name_of_cause(event.cause) + ": " + part_named_in(event);
}

}  // namespace racksim
