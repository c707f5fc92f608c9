// The keys under `job.recovery` and `job.learners`.
#include <map>

#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

struct SizedDuration {
  std::string name;  // The job's GPUs.
  Duration length{};
};

DurationBySize table_of(const std::vector<SizedDuration>& entries, const Node& node,
                        const Reading& reading) {
  std::map<int, Duration> by_gpus;
  const std::size_t problems_before = reading.problems.count();
  for (const auto& [name, length] : entries) {
    int gpus = 0;
    type::count(1, most_gpus)
        .shape.read(Node::of(Node::Kind::text, name, node.origin), &gpus, reading);
    if (gpus > 0 && !by_gpus.emplace(gpus, length).second)
      reading.below(name).complain(node, "this size is in the table twice. Keep one");
  }
  if (by_gpus.size() < 2 && reading.problems.count() == problems_before) {
    reading.complain(node,
                     "a table needs two sizes or more, as in `{16384: 200s, 98304: 900s}`. Add "
                     "one, or give a plain duration");
  }
  return DurationBySize(std::move(by_gpus));
}

Type<DurationBySize> duration_by_size() {
  const auto sized = [](Duration length, const Node&, const Reading&) {
    return SizedDuration{"", length};
  };
  const auto fixed = [](Duration length, const Node&, const Reading&) {
    return DurationBySize(length);
  };
  const auto entries =
      type::named(type::converted<SizedDuration>(type::duration("1us"), sized), 64);
  Shape shape = type::converted<DurationBySize>(entries, table_of).shape;
  shape.shorthand =
      std::make_shared<const Shape>(type::converted<DurationBySize>(type::duration(), fixed).shape);
  shape.replaced_by_several = true;
  shape.accepts = "a duration, or a table from the job's GPUs to durations";
  shape.read = [read = shape.read, shorthand = shape.shorthand](const Node& node, void* target,
                                                                const Reading& reading) {
    const bool is_a_table = node.is_map() && node.find("low") == nullptr;
    return is_a_table ? read(node, target, reading) : shorthand->read(node, target, reading);
  };
  return {std::move(shape)};
}

Type<ReplicaRecovery> replica_keys() {
  Record<ReplicaRecovery> record;
  record
      .key("gpus", &ReplicaRecovery::gpus, type::count(1, most_gpus),
           "The number of GPUs in one data-parallel replica, the part of the job that a fault "
           "takes out.")
      .required()
      .labelled("GPUs of a replica");
  record
      .key("stall", &ReplicaRecovery::stall, duration_by_size(),
           "How long the other replicas stay stopped after a fault in one replica has been "
           "detected. A table follows a power law between and beyond its sizes.")
      .by_default("2min", "assumed: with detection, FT-HSDP's 3 min")
      .labelled("Stall when a replica drops");
  record
      .key("rejoin", &ReplicaRecovery::rejoin, type::duration(),
           "How long a dropped replica takes to rejoin the job. It counts from the fault's "
           "detection, or from when the replica has hardware again if that is later.")
      .by_default("7min", "assumed, as in FT-HSDP")
      .labelled("Time for a replica to rejoin");
  record
      .key("min", &ReplicaRecovery::min, type::count_or_share(1, most_gpus),
           "The fewest live replicas with which the job trains on, as a count or a share. With "
           "fewer, the whole job restarts.")
      .by_default("50%", assumed);
  record
      .key("state", &ReplicaRecovery::state, type::quantity(Dimension::bytes, "0B", "1000PB"),
           "The size of the state that a rejoining replica fetches from a live one. The transfer "
           "adds to `rejoin`.")
      .otherwise("`job.model`'s state, `job.checkpoint.size`, or nothing");
  record
      .key("reach", &ReplicaRecovery::reach, type::or_word(type::count(1, most_gpus), "all"),
           "The most live replicas that one fault may take without a restart of the job. With "
           "small replicas, `all` makes the job elastic.")
      .by_default("1", source::prometheus)
      .labelled("Replicas that one fault may take");
  record
      .key("grow", &ReplicaRecovery::grow, type::duration(),
           "How long the job stops to take a returning replica in. It loses no work by that, and "
           "returns during a stop share one.")
      .by_default("0s", assumed)
      .beyond_formulas()
      .labelled("Stop when a replica returns");
  record
      .key("fails", &ReplicaRecovery::fails, type::share(),
           "The share of replica recoveries that fail at the end of their stall, and become a "
           "restart of the job.")
      .by_default("0%", assumed)
      .brings_chance()
      .beyond_formulas()
      .labelled("Replica recoveries that fail");
  record
      .key("stall_again", &ReplicaRecovery::stall_again, type::flag(),
           "Whether a fault during the stall is a new interruption. With `false` it joins the one "
           "under way, and does not lengthen the stop.")
      .by_default("true", "assumed: nobody has published which holds");
  return record.type();
}

Type<Degrading> degrade_keys() {
  Record<Degrading> record;
  record
      .key("min", &Degrading::min, type::count_or_share(1, most_gpus_in_building),
           "The fewest healthy GPUs with which a domain stays in the job, as a count or as a share "
           "of those that the job has there.")
      .required();
  record
      .key("boost", &Degrading::boost, type::share(),
           "How much faster extra power makes the healthy GPUs of a degraded domain. A replica "
           "gets back at most its full rate.")
      .by_default("0%", assumed);
  return record.type();
}

}  // namespace

Type<Recovery> recovery_keys() {
  Record<Recovery> record;
  record
      .key("preset", &Recovery::preset, type::name_in(builtin::recovery_presets),
           "The name of a built-in recovery design, which stands for the keys that it gives. Keys "
           "beside it change the design. `racksim list` shows the presets.")
      .otherwise("none")
      .labelled("Recovery design");
  record
      .key("detect", &Recovery::detect, type::duration(),
           "The time from a fault until it is detected and recovery starts.")
      .by_default("1min", source::sparing)
      .labelled("Time to detect a fault");
  record
      .key("restart", &Recovery::restart, duration_by_size(),
           "The time to bring the whole job up again after a fault. Reading a checkpoint that has "
           "a size adds to it. A table follows a power law between and beyond its sizes.")
      .by_default("6min", source::sparing)
      .labelled("Restart time");
  record
      .key("restart_fails", &Recovery::restart_fails, type::share("0%", "90%"),
           "The share of job restarts that fail at their end and begin again.")
      .by_default("0%", no_basis)
      .brings_chance()
      .beyond_formulas()
      .labelled("Restarts that fail");
  record
      .key("overhead", &Recovery::overhead, type::share("0%", "90%"),
           "The share of its speed that the machinery of recovery costs the job all the time.")
      .by_default("0%", assumed)
      .beyond_formulas()
      .labelled("Overhead of recovery");
  record
      .key("replica", &Recovery::replica, replica_keys(),
           "Turns on replica recovery, in which the job drops the data-parallel replica that a "
           "fault struck and trains on with the others.")
      .otherwise("every interruption restarts the job")
      .labelled("Replica recovery");
  record
      .key("degrade", &Recovery::degrade, degrade_keys(),
           "Lets a domain that has run out of spare hosts stay in the job while there is no spare "
           "domain. Its replica then runs more slowly.")
      .otherwise("such a domain leaves the job")
      .beyond_formulas()
      .labelled("Degraded racks");
  Type<Recovery> type = record.type();
  type.shape.presets = builtin::recovery_presets;
  return type;
}

Type<Learners> learner_keys() {
  Record<Learners> record;
  record
      .key("count", &Learners::count, type::count(1, most_holders),
           "The number of learners, which are all of one size.")
      .required()
      .labelled("Learners");
  record
      .key("sync_every", &Learners::sync_every, type::count(1, 1'000'000),
           "The number of its own steps after which a learner hands its work to the syncer. A "
           "learner that restarts loses the work since then.")
      .by_default("24", "assumed, as in Decoupled DiLoCo")
      .labelled("Steps between syncs");
  record
      .key("quorum", &Learners::quorum, type::count(1, most_holders),
           "The fewest learners that have to be up. While there are fewer, those wait.")
      .by_default("1", assumed)
      .labelled("Quorum of learners");
  record
      .key("efficiency", &Learners::efficiency, type::share("1%"),
           "What a step of the learners is worth beside a synchronous one. It scales "
           "`effective_gpus`, and how fast `work` gets done.")
      .by_default("100%", assumed);
  return record.type();
}

}  // namespace racksim
