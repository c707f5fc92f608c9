// The keys under `job` and `jobs`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Type<double> size(const std::string& least) {
  return type::quantity(Dimension::bytes, least, "1000PB");
}

Type<SliceSpeed> slice_speed() {
  return type::converted<SliceSpeed>(
      type::number("0.001", "1000"), [](double factor, const Node& node, const Reading& reading) {
        if (node.name.find_first_not_of("0123456789") != std::string::npos ||
            node.name.starts_with('0')) {
          reading.complain(node, "expected the GPUs of a slice as its name, as in `64: 0.99`");
        }
        return SliceSpeed{"", factor};
      });
}

Type<MemoryTier> memory_keys() {
  Record<MemoryTier> record;
  record
      .key("interval", &MemoryTier::interval, type::duration("1us"),
           "The training time between copies of the job's state in host memory, rounded up to "
           "whole steps.")
      .by_default("1min", assumed);
  record
      .key("stall", &MemoryTier::stall, type::duration(),
           "How long training stops for each copy in host memory.")
      .by_default("40ms", "assumed, as in ByteRobust");
  record
      .key("restore", &MemoryTier::restore, type::duration(),
           "The time to restore from the copy in host memory, in place of reading storage. It adds "
           "to `job.recovery.restart`.")
      .by_default("0s", assumed);
  record
      .key("peer", &MemoryTier::peer, type::choice<MemoryPeer>({"none", "host", "domain", "pod"}),
           "How far from a host, within its replica, the second copy of that host's state is kept. "
           "With `none`, a host's own memory has the only copy.")
      .by_default("domain", assumed);
  return record.type();
}

Type<Deltas> delta_keys() {
  Record<Deltas> record;
  record
      .key("share", &Deltas::share, type::share("0.0001%"),
           "The size of a delta checkpoint, as a share of a full checkpoint's size.")
      .required();
  record
      .key("full_every", &Deltas::full_every, type::count(1, 1'000'000),
           "One checkpoint in this many is a full one, and those between are deltas.")
      .by_default("10", assumed);
  return record.type();
}

Type<Checkpoints> checkpoint_keys() {
  Record<Checkpoints> record;
  record
      .key("interval", &Checkpoints::interval, type::or_word(type::duration("1us"), "auto"),
           "The training time between checkpoints, rounded up to whole steps. `auto` picks the "
           "interval that loses least.")
      .by_default("10min", assumed)
      .labelled("Checkpoint interval");
  record
      .key("stall", &Checkpoints::stall, type::duration(),
           "How long training stops to take each checkpoint.")
      .by_default("2s", assumed)
      .labelled("Checkpoint stall");
  record
      .key("persist", &Checkpoints::persist, type::duration(),
           "How long a checkpoint's upload takes, while training goes on. The job can restore the "
           "checkpoint only after that.")
      .otherwise(std::string("`") + usual_persist +
                 "` (assumed), or the size of `job.model`'s state")
      .labelled("Checkpoint upload time");
  record
      .key("size", &Checkpoints::size, size("1B"),
           "The size of a checkpoint. The time of uploads and restores then follows from the "
           "bandwidth of the network and of storage.")
      .labelled("Checkpoint size");
  record.alternatives({"persist", "size"});
  record
      .key("bad", &Checkpoints::bad, type::share(),
           "The share of checkpoints that prove unreadable in a restore. The job then restores the "
           "one before.")
      .by_default("0%", no_basis)
      .brings_chance()
      .beyond_formulas();
  record
      .key("memory", &Checkpoints::memory, memory_keys(),
           "Copies of the job's state in host memory, made between checkpoints so that a restart "
           "loses less work.")
      .beyond_formulas()
      .labelled("Copy in memory");
  record
      .key("delta", &Checkpoints::delta, delta_keys(),
           "Delta checkpoints, which upload less but make a restore read each delta since the "
           "last full checkpoint. They need a checkpoint `size` or a `job.model`.")
      .beyond_formulas();
  return record.type();
}

Type<Borrowing> borrowing_keys() {
  Record<Borrowing> record;
  record
      .key("notice", &Borrowing::notice, type::duration(),
           "How long a borrowing job may keep a spare domain once another job needs it.")
      .by_default("2min", assumed);
  return record.type();
}

Type<WorkDone> work_done() {
  Shape shape = type::duration().shape;
  shape.accepts = "a duration, or a share such as 45%";
  shape.read = [time = shape.read, share = type::share().shape.read](const Node& node, void* target,
                                                                     const Reading& reading) {
    WorkDone& done = *static_cast<WorkDone*>(target);
    if (node.text != "0" && node.text.find_first_not_of("0123456789.") == std::string::npos)
      return mismatch(node, "a duration such as 38d, or a share such as 45%", reading);
    if (!node.text.ends_with('%')) return time(node, &done.time, reading);
    const Node checked = share(node, &done.share, reading);
    return checked.text.ends_with('%') ? checked : Node::of(checked.kind, node.text);
  };
  return {std::move(shape)};
}

Record<Job> job_keys() {
  Record<Job> record;
  record
      .key("gpus", &Job::gpus, type::or_word(type::count(1, most_gpus), "fill"),
           "The number of GPUs that the job trains on. `fill` takes all the room that is left in "
           "`cluster.buildings`, or all spare domains if the job borrows.")
      .required()
      .labelled("GPUs of the job");
  record
      .key("platform", &Job::platform, type::name_in(builtin::platforms),
           "The platform, or kind of GPU hardware, that the job runs on.")
      .otherwise(
          "`cluster.platform`. A job that trains in `cluster.buildings` or borrows uses all "
          "platforms that no job serves on, or any if there are none");
  record
      .key("buildings", &Job::buildings, type::list(type::text(), most_buildings),
           "The names of the entries of `cluster.buildings` that the job is spread evenly over.")
      .otherwise("the fewest that hold it, open, fast and near ones first; for `fill`, all");
  record
      .key("work", &Job::work, type::duration("1us"),
           "The training that the job has to do, as time at its full rate (at its final size, if "
           "it grows). The run ends early once that is done.")
      .otherwise("it runs for all of `duration`")
      .labelled("Work to do");
  record.key("tokens", &Job::tokens, type::quantity(Dimension::amount, "1", "1e21"),
             "The training that the job has to do, as a number of tokens. It needs a `model`, and "
             "the run ends early once it is done.");
  record.alternatives({"work", "tokens"});
  record
      .key("work_done", &Job::work_done, work_done(),
           "The part of the job's `work` or `tokens` that is done and saved as the run starts.")
      .otherwise("none");
  record
      .key("deadline", &Job::deadline, type::moment(),
           "When the job's `work` or `tokens` have to be done, for the figure `finish.on_time`. A "
           "date stands for the beginning of its day.")
      .labelled("Deadline");
  record.key("step", &Job::step, type::duration("1us"), "The time that one training step takes.")
      .by_default("10s", assumed)
      .labelled("Step time");
  record
      .key("reference_platform", &Job::reference_platform, type::name_in(builtin::platforms),
           "The platform on which the job's `step` and `work` were measured. On another platform "
           "they are scaled by its speed.")
      .otherwise("no scaling");
  record.key("model", &Job::model, model_keys(),
             "The neural network that the job trains. racksim works out the step time from its "
             "compute and its exchange of gradients.");
  record.alternatives({"step", "model"});
  record.alternatives({"reference_platform", "model"});
  record
      .key("balance", &Job::balance, type::choice<Balance>({"even", "speed"}),
           "How each batch is split over a mix of platforms. With `even` the slowest sets the "
           "pace, and with `speed` faster ones take more.")
      .by_default("even", assumed)
      .labelled("Balance between platforms");
  record
      .key("slice_speed", &Job::slice_speed, type::named(slice_speed(), 1000),
           "A factor on the job's speed for each number of GPUs that it may use in a domain, as in "
           "`{72: 0.95}`. It says how well the job maps to that slice.")
      .otherwise("1 for each (assumed)");
  record.key("checkpoint", &Job::checkpoint, checkpoint_keys(), "How the job saves its progress.");
  record.key("recovery", &Job::recovery, recovery_keys(),
             "How the job recovers from a fault, and how long that takes.");
  record
      .key("learners", &Job::learners, learner_keys(),
           "Splits the job into decoupled learners, which train and recover on their own and hand "
           "their work to a syncer now and then.")
      .otherwise("all of the job's GPUs take each step together")
      .beyond_formulas();
  record
      .key("rl", &Job::rl, reinforcement_keys(),
           "Makes the job one of reinforcement learning, with rollout workers that feed it. The "
           "job's other keys then describe the trainer.")
      .beyond_formulas()
      .labelled("Reinforcement learning");
  record
      .key("serving", &Job::serving, serving_keys(),
           "Makes the job a fleet of hosts that score ads, in place of training.")
      .beyond_formulas();
  for (const char* key :
       {"gpus", "work", "tokens", "work_done", "deadline", "step", "reference_platform", "model",
        "balance", "slice_speed", "checkpoint", "learners", "rl"}) {
    record.alternatives({"serving", key});
  }
  return record;
}

}  // namespace

Type<std::vector<Job>> sole_job_keys() {
  Shape shape = job_keys().type().shape;
  shape.read = [read = shape.read](const Node& node, void* target, const Reading& reading) {
    Node own = node;
    for (const char* name : {"priority", "borrows"}) {
      if (const Node* const entry = node.find(name)) {
        reading.below(name).complain(
            *entry, "this is for jobs that share a fleet. Write them under `jobs`, or remove it");
        own.erase(name);
      }
    }
    return read(own, &static_cast<std::vector<Job>*>(target)->emplace_back(), reading);
  };
  return {std::move(shape)};
}

Type<std::vector<Job>> shared_job_keys() {
  Record<Job> record = job_keys();
  record
      .key("priority", &Job::priority, type::count(-1000, 1000),
           "The job's rank when several jobs need a domain. The highest gets a free one first, and "
           "among equals the job that is written first.")
      .by_default("0", no_basis);
  record
      .key("borrows", &Job::borrows, borrowing_keys(),
           "Makes the job run on idle spare domains, with none of its own, until another job needs "
           "them. `{}` turns it on.")
      .otherwise("it has its own, and is never evicted");
  Type<Job> each = record.type();
  each.shape.adds_to = "job";
  return type::named(std::move(each), most_jobs);
}

}  // namespace racksim
