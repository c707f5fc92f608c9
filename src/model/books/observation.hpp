// The one stream of what happens in a replication, for whoever listens.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>
#include <variant>

#include "base/ids.hpp"
#include "base/time.hpp"
#include "scenario/faults.hpp"

namespace racksim {

enum class Activity {
  training,
  memory_stall,
  upload_wait,
  checkpoint_stall,
  detect,
  replica_stall,
  waiting,
  restart,
  restore,
  maintenance,
  ramp,
  growth,
  quorum_wait
};

// In the order of a recovery.
enum class WorkerState { up, detect, waiting, restart, fetch, redo, moving };

enum class StoreKind { site_storage, rack_batteries, capacitors };

// Each has the name that the event log gives it.
namespace observed {

struct PartEvent {
  CauseId cause{};
  Component component{};
  int index = 0;
  bool struck_job = false;
  bool takes_out = false;  // The part is out until its repair.
};

struct DomainMove {
  DomainId domain{};
  PlaceId place{};
};

struct Start {
  static constexpr std::string_view name = "start";
};

struct Fault : PartEvent {
  static constexpr std::string_view name = "fault";
};

// A part begins to slow or corrupt the job, until that is found as a fault.
struct Onset : PartEvent {
  static constexpr std::string_view name = "onset";
};

// A part is taken out by plan.
struct Drain : PartEvent {
  static constexpr std::string_view name = "drain";
};

// A part that slowed the job is mended without being taken out.
struct Eased : PartEvent {
  static constexpr std::string_view name = "eased";
};

struct Eviction {
  static constexpr std::string_view name = "eviction";
  CauseId cause{};
  DomainId domain{};
};

struct Repair : PartEvent {
  static constexpr std::string_view name = "repair";
};

// What there is of a spare part at time 0.
struct Stock {
  static constexpr std::string_view name = "stock";
  SparePartId part{};
  int on_shelf = 0;
  int on_order = 0;
  int awaited = 0;
};

// A repair needs a spare part.
struct PartOrdered {
  static constexpr std::string_view name = "part_ordered";
  CauseId cause{};
  SparePartId part{};
  bool found = false;  // One was on the shelf.
};

struct PartDelivered {
  static constexpr std::string_view name = "part_delivered";
  SparePartId part{};
};

struct Crews {
  static constexpr std::string_view name = "crews";
  int held = 0;
  int awaited = 0;
};

struct DomainLeft : DomainMove {
  static constexpr std::string_view name = "domain_left";
};

struct DomainJoined : DomainMove {
  static constexpr std::string_view name = "domain_joined";
};

// The domain in a place has another number of working GPUs. All of them end its being degraded.
struct Degraded {
  static constexpr std::string_view name = "degraded";
  DomainId domain{};
  PlaceId place{};
  int gpus = 0;
};

struct Spares {
  static constexpr std::string_view name = "spares";
  int free_domains = 0;
};

// A building is cut off.
struct BuildingOut {
  static constexpr std::string_view name = "building_out";
  BuildingId building{};
};

// A building is connected again, or comes into service.
struct BuildingIn {
  static constexpr std::string_view name = "building_in";
  BuildingId building{};
};

struct Rate {
  static constexpr std::string_view name = "rate";
  int job_gpus = 0;
  int live_gpus = 0;
  double pace = 1;
  double speed = 1;
};

struct Interruption {
  static constexpr std::string_view name = "interruption";
  CauseId cause{};
};

struct JobRestart {
  static constexpr std::string_view name = "job_restart";
  CauseId cause{};
  bool from_memory = false;
};

struct NewActivity {
  static constexpr std::string_view name = "activity";
  Activity activity{};
};

struct StepLost {
  static constexpr std::string_view name = "step_lost";
};

struct ReplicaOut {
  static constexpr std::string_view name = "replica_out";
  ReplicaId replica{};
};

struct ReplicaBack {
  static constexpr std::string_view name = "replica_back";
  ReplicaId replica{};
};

struct MemoryCopy {
  static constexpr std::string_view name = "memory_copy";
};

struct CheckpointTaken {
  static constexpr std::string_view name = "checkpoint_taken";
  bool is_delta = false;
};

struct CheckpointDurable {
  static constexpr std::string_view name = "checkpoint_durable";
};

struct MemoryLost {
  static constexpr std::string_view name = "memory_lost";
};

struct RecoveryFailed {
  static constexpr std::string_view name = "recovery_failed";
};

struct RestartFailed {
  static constexpr std::string_view name = "restart_failed";
};

// The job goes back further, past a bad checkpoint or corrupted ones.
struct RolledBack {
  static constexpr std::string_view name = "rolled_back";
  CauseId cause{};
  Duration training_lost{};
};

struct WorkerChange {
  static constexpr std::string_view name = "worker";
  ReplicaId worker{};
  WorkerState state{};
};

struct Workers {
  static constexpr std::string_view name = "workers";
  int up = 0;
  bool stopped = false;   // By plan.
  double productive = 0;  // In workers' worth.
  double stalled = 0;     // In workers' worth.
  int corrupting = 0;     // The workers that are up, and whose results are wrong.
};

struct Queue {
  static constexpr std::string_view name = "queue";
  double batches = 0;
  double net_batches_per_second = 0;
};

struct JobDone {
  static constexpr std::string_view name = "job_done";
};

struct Draw {
  static constexpr std::string_view name = "draw";
  double mean_watts = 0;  // While jobs train.
  double peak_watts = 0;
  double low_watts = 0;
};

struct GridEvent {
  static constexpr std::string_view name = "grid_event";
  CauseId cause{};
  double supply_watts = 0;
  Duration length{};
};

// What one store of energy gives from now on, and what it holds.
struct Backup {
  static constexpr std::string_view name = "backup";
  StoreKind store{};
  BuildingId building{};  // None for the site's store.
  double watts = 0;
  double joules = 0;
};

// It comes only if samples were asked for.
struct Sample {
  static constexpr std::string_view name = "sample";
  double kept_gpu_hours = 0;
  double queued_batches = 0;
};

// The job's events of the last period recur so many more times.
struct Repeat {
  static constexpr std::string_view name = "repeat";
  Duration period{};
  std::int64_t times = 0;
};

struct End {
  static constexpr std::string_view name = "end";
};

using Event =
    std::variant<Start, Fault, Onset, Drain, Eased, Eviction, Repair, Stock, PartOrdered,
                 PartDelivered, Crews, DomainLeft, DomainJoined, Degraded, Spares, BuildingOut,
                 BuildingIn, Rate, Interruption, JobRestart, NewActivity, StepLost, ReplicaOut,
                 ReplicaBack, MemoryCopy, CheckpointTaken, CheckpointDurable, MemoryLost,
                 RecoveryFailed, RestartFailed, RolledBack, WorkerChange, Workers, Queue, JobDone,
                 Draw, GridEvent, Backup, Sample, Repeat, End>;

}  // namespace observed

struct Observation {
  Instant at;
  observed::Event event;
  HolderId holder = no_id<HolderId>;  // Of all that happens to one job.

  // Null if it is another event. The kind may also be a base, such as PartEvent.
  template <class Kind>
  const Kind* as() const {
    return std::visit(
        []<class Held>(const Held& held) -> const Kind* {
          if constexpr (std::is_base_of_v<Kind, Held>) return &held;
          return nullptr;
        },
        event);
  }
  template <class Kind>
  bool is() const {
    return std::holds_alternative<Kind>(event);
  }

  std::string_view name() const;
  // None for an event without a cause.
  CauseId cause() const;
};

// For std::visit: one function out of a lambda for each kind.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

using Listener = std::function<void(const Observation&)>;

// Costs one branch when nobody listens.
class Observer {
 public:
  Observer() = default;
  explicit Observer(const Listener* listener) : listener_(listener) {}

  bool listening() const { return listener_ != nullptr; }
  Observer about(HolderId holder) const {
    Observer marked = *this;
    marked.holder_ = holder;
    return marked;
  }

  template <class Kind>
  void note(Instant at, const Kind& event) const {
    if (listener_ != nullptr) pass_on({at, event, holder_});
  }
  void pass_on(const Observation& observation) const { (*listener_)(observation); }

 private:
  const Listener* listener_ = nullptr;
  HolderId holder_ = no_id<HolderId>;
};

}  // namespace racksim
