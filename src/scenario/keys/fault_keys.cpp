// The keys under `faults`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Type<double> idle_factor() {
  return type::number("0", "100");
}

Type<double> gpu_hours_between_faults() {
  return type::quantity(Dimension::gpu_time, "0.001 gpu-h", "1e15 gpu-h");
}

Type<FaultClass> class_keys() {
  Record<FaultClass> record;
  record
      .key("component", &FaultClass::component, type::choice<Component>(component_names()),
           "The kind of component that this class of faults occurs in.")
      .required();
  record
      .key("mtbf", &FaultClass::mtbf_seconds, type::quantity(Dimension::time, "1ms", "1e12y"),
           "The mean time between faults of this class in one component, counted while that "
           "component is up.")
      .otherwise("required, or `share`; an `optic` has its kind's")
      .labelled("Time between faults of a part");
  record
      .key("share", &FaultClass::share, type::share("1e-9%"),
           "This class's share of the faults that `faults.mtbi` counts. It is another way to set "
           "the class's rate, and the one that presets use.")
      .labelled("Share of faults");
  record.alternatives({"mtbf", "share"});
  record
      .key("mtbi", &FaultClass::mtbi, gpu_hours_between_faults(),
           "The GPU-hours between faults that this class's `share` refers to, in place of "
           "`faults.mtbi`.")
      .otherwise("`faults.mtbi`");
  record.alternatives({"mtbf", "mtbi"});
  record
      .key("scale", &FaultClass::scale, type::number("0", "1e6"),
           "A factor on the fault rate of this class alone. 2 makes its faults twice as frequent.")
      .by_default("1", no_basis)
      .labelled("Factor on the fault rate");
  record
      .key("repair", &FaultClass::repair, type::distribution(),
           "How long a component is out of service after a fault of this class. With `0s`, the "
           "fault interrupts the job but takes nothing out.")
      .required()
      .labelled("Repair time");
  record
      .key("detect", &FaultClass::detect, type::distribution(),
           "The time to detect a fault of this class, in place of `job.recovery.detect`.")
      .labelled("Time to detect");
  record
      .key("detect_factor", &FaultClass::detect_factor, type::number("0", "1000"),
           "The time to detect a fault of this class, as a multiple of `job.recovery.detect`.")
      .by_default("1", no_basis)
      .labelled("Factor on the time to detect");
  record.alternatives({"detect", "detect_factor"});
  record
      .key("restart_factor", &FaultClass::restart_factor, type::number("0.001", "1000"),
           "A factor on the time of a restart, and on that of a replica's rejoin, after a fault of "
           "this class. Below 1, it suits faults that are mended inside the process.")
      .otherwise("1")
      .beyond_formulas();
  record
      .key("idle_factor", &FaultClass::idle_factor, idle_factor(),
           "A factor on this class's fault rate in hardware that no job is using.")
      .otherwise("`faults.idle_factor`");
  record
      .key("rerouted", &FaultClass::rerouted, type::share(),
           "For a class of faults in the network or in NVLink switches, the share that traffic is "
           "routed around without interrupting the job. Rerouting needs a path that is left.")
      .otherwise("the fabric's, or `cluster.bag.rerouted`; 0% for an NVLink switch")
      .beyond_formulas();
  record.key("lifetime", &FaultClass::lifetime, lifetime_keys(),
             "Makes the fault rate of this class depend on each component's age.");
  record
      .key("burst", &FaultClass::burst, burst_keys(),
           "Makes the faults of this class come in groups that have a common cause.")
      .beyond_formulas();
  record
      .key("timeline", &FaultClass::timeline, timeline_keys(),
           "A list of times at which the fault rate of this class changes.")
      .beyond_formulas();
  record
      .key("straggler", &FaultClass::straggler, straggler_keys(),
           "Makes a fault of this class slow the job unnoticed. It interrupts the job only when "
           "it is found.")
      .beyond_formulas();
  record
      .key("corruption", &FaultClass::corruption, corruption_keys(),
           "Makes a fault of this class silently spoil the job's work until it is found.")
      .beyond_formulas();
  record.alternatives({"straggler", "corruption"});
  Type<FaultClass> type = record.type();
  type.shape.keeps_null = true;
  return type;
}

Type<ScriptedFault> script_keys() {
  Record<ScriptedFault> record;
  record
      .key("at", &ScriptedFault::at, type::duration(),
           "When the scripted fault occurs, counted from the start of the job.")
      .required();
  record
      .key("component", &ScriptedFault::component, type::choice<Component>(component_names()),
           "The kind of component that the scripted fault occurs in.")
      .required();
  record
      .key("index", &ScriptedFault::index, type::count(0, 2'000'000'000),
           "The number of the component that fails. It counts from 0 through the whole site, or "
           "within what `of` names.")
      .otherwise("required; 0 beside `of`, and for `site` and `storage`");
  record.key("of", &ScriptedFault::of, type::text(),
             "The name of the building, link or hub that the failing component is part of.");
  record
      .key("rerouted", &ScriptedFault::rerouted, type::flag(),
           "For a scripted fault of the network or of an NVLink switch, whether traffic is routed "
           "around it without interrupting the job. Rerouting needs a path that is left.")
      .otherwise("true; false for an NVLink switch");
  record
      .key("repair", &ScriptedFault::repair, type::duration(),
           "How long the component is out of service after the scripted fault.")
      .required();
  record
      .key("detect", &ScriptedFault::detect, type::duration(),
           "The time to detect the scripted fault.")
      .otherwise("`job.recovery.detect`");
  record
      .key("cause", &ScriptedFault::cause, type::text(),
           "The name under which the scripted fault appears among the result's causes.")
      .by_default("script", no_basis);
  return record.type();
}

}  // namespace

Type<Faults> fault_keys() {
  auto classes = type::named(class_keys(), 256);
  classes.shape.keeps_null = true;

  Record<Faults> record;
  record
      .key("preset", &Faults::preset, type::name_in(builtin::presets),
           "The name of a built-in mix of fault classes, with their rates and repair times. "
           "`racksim list` shows the presets.")
      .otherwise("none")
      .labelled("Fault model");
  record
      .key("mtbi", &Faults::mtbi, gpu_hours_between_faults(),
           "The GPU-hours between faults that strike a job, when it leaves its platform's usual "
           "GPUs spare. It sets the rate of each class that has a `share`.")
      .otherwise("the preset's")
      .labelled("GPU-hours between faults");
  record
      .key("idle_factor", &Faults::idle_factor, idle_factor(),
           "A factor on the fault rates of hardware that no job is using, such as spares.")
      .by_default("1", assumed)
      .labelled("Fault rate of idle hardware");
  record
      .key("classes", &Faults::classes, std::move(classes),
           "The causes of random faults, by name. An entry adds a class or changes one of the "
           "preset's, and `null` removes one.")
      .brings_chance();
  record
      .key("inherit_classes", &Faults::inherit_classes, type::flag(),
           "Whether this file keeps the fault classes of the files that it extends. With `false`, "
           "its own `classes` replace them.")
      .otherwise("they are kept")
      .keeps_inherited = "classes";
  record.key("replaces", &Faults::replaces,
             type::list(type::choice<Component>(component_names()), 16),
             "The components for which this file's faults replace the classes of the preset and of "
             "extended files. The classes of other components stay at their rates.");
  record
      .key("script", &Faults::script, type::list(script_keys(), 100'000),
           "A list of faults that occur at given times, and not at random.")
      .beyond_formulas();
  record
      .key("trace", &Faults::trace, trace_keys(),
           "The outages of a real log, which are replayed or resampled as faults. `racksim fit` "
           "writes this section.")
      .brings_chance()
      .beyond_formulas();
  record
      .key("timeline", &Faults::timeline, timeline_keys(),
           "A list of times at which the fault rates of all classes change.")
      .beyond_formulas();
  record
      .key("drift", &Faults::drift, drift_keys(),
           "Makes the fault rates of all classes wander together at random, which gives good and "
           "bad weeks.")
      .beyond_formulas();
  record
      .key("lemons", &Faults::lemons, lemon_keys(),
           "Makes some hosts lemons, which fail far more often than the others.")
      .beyond_formulas();
  record.key(
      "shop", &Faults::shop, shop_keys(),
      "The stages that a failed part passes in the repair shop, and the crews that work there.");
  record.key("screening", &Faults::screening, screening_keys(),
             "Testing that weeds out bad hardware before it enters production.");
  record
      .key("prediction", &Faults::prediction, prediction_keys(),
           "Warnings of coming faults, which let the job move off a host before it fails.")
      .brings_chance()
      .beyond_formulas();
  return record.type();
}

}  // namespace racksim
