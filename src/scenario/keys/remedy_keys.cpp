// The keys under `faults.shop`, `faults.screening`, `faults.prediction` and `maintenance`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Type<AutomaticRepair> automatic_keys() {
  Record<AutomaticRepair> record;
  record
      .key("time", &AutomaticRepair::time, type::distribution(),
           "How long an automatic attempt at repair takes. It needs no crew.")
      .required();
  record
      .key("success", &AutomaticRepair::success, type::share(),
           "The share of faults that the automatic attempt mends. The others go on to their "
           "class's `repair`.")
      .required();
  return record.type();
}

Type<Diagnosis> diagnosis_keys() {
  Record<Diagnosis> record;
  record
      .key("missed", &Diagnosis::missed, type::share("0%", "90%"),
           "The share of host and GPU faults that are traced to no host, so that the faulty part "
           "stays in service.")
      .by_default("0%", no_basis);
  record
      .key("wrong", &Diagnosis::wrong, type::share("0%", "90%"),
           "The share of diagnoses that blame a neighbouring host, which is taken out in place of "
           "the faulty one. Faults that are `missed` do not count here.")
      .by_default("0%", no_basis);
  record
      .key("recurs", &Diagnosis::recurs, type::distribution(),
           "The time until a faulty part that diagnosis left in service fails again.")
      .by_default("1h", assumed);
  return record.type();
}

Type<Relapse> relapse_keys() {
  Record<Relapse> record;
  record
      .key("share", &Relapse::share, type::share("0%", "90%"),
           "The share of repairs that do not hold, so that the part fails again. These faults add "
           "to the classes' rates.")
      .required();
  record
      .key("after", &Relapse::after, type::distribution(),
           "The time from a part's return until it fails again, when its repair does not hold.")
      .required();
  return record.type();
}

Type<Retirement> retirement_keys() {
  Record<Retirement> record;
  record
      .key("faults", &Retirement::faults, type::count(1, 1000),
           "The number of repairs, during the time `within`, at which a host is replaced by a new "
           "and sound one.")
      .required();
  record
      .key("within", &Retirement::within, type::duration("1us"),
           "The span of time over which a host's repairs are counted towards retiring it.")
      .by_default("30d", assumed);
  record
      .key("replacement", &Retirement::replacement, type::distribution(),
           "How long it takes to replace a retired host, in place of repairing it.")
      .by_default("7d", assumed);
  return record.type();
}

Type<PlannedStop> stop_keys() {
  Record<PlannedStop> record;
  record.key("at", &PlannedStop::at, type::moment(), "When the planned stop first begins.")
      .required();
  record
      .key("every", &PlannedStop::every, type::duration("1min"),
           "The time from one beginning of the planned stop to the next, if it recurs.")
      .otherwise("once");
  record
      .key("length", &PlannedStop::length, type::duration("1us"),
           "How long the job stands still for the planned stop, including the time to start up "
           "again.")
      .required();
  return record.type();
}

Type<FirmwareRollout> rollout_keys() {
  Record<FirmwareRollout> record;
  record
      .key("name", &FirmwareRollout::name, type::text(),
           "The name under which the firmware update appears among the result's causes.")
      .by_default("firmware", no_basis);
  record.key("at", &FirmwareRollout::at, type::moment(), "When the firmware update begins.")
      .required();
  record
      .key("pod_time", &FirmwareRollout::pod_time, type::distribution(),
           "How long each pod is out of service for its firmware update.")
      .by_default("2h", "Prometheus, where it is the P90");
  record
      .key("pods_at_once", &FirmwareRollout::pods_at_once, type::count(1, most_gpus_in_building),
           "The number of pods in each building that are updated at the same time, as far as "
           "spares can stand in for them.")
      .by_default("1", assumed);
  record
      .key("stop", &FirmwareRollout::stop, type::duration(),
           "How long the job stands still to move off a pod that is about to be updated.")
      .by_default("1min", assumed);
  record
      .key("scale", &FirmwareRollout::scale, type::number("0", "1"),
           "A factor on the fault rates of a pod once it has the new firmware.")
      .by_default("1", no_basis);
  record
      .key("classes", &FirmwareRollout::classes, type::list(type::text(), 256),
           "The names of the fault classes whose rates the new firmware changes by `scale`.")
      .otherwise("all outside the network");
  return record.type();
}

Type<CrewShift> shift_keys() {
  Record<CrewShift> record;
  record
      .key("from", &CrewShift::from, type::duration("0s", "24h"),
           "The time after midnight at which the shift begins. A run begins at midnight.")
      .by_default("8h", assumed);
  record
      .key("length", &CrewShift::length, type::duration("1min", "24h"),
           "How long the crews work on each of their days.")
      .by_default("8h", assumed);
  record
      .key(
          "days", &CrewShift::days, type::count(1, 7),
          "The number of days in a week that have a shift, from Monday on. A run without a `start` "
          "begins on a Monday.")
      .by_default("5", assumed);
  return record.type();
}

Type<SparePart> spare_part_keys() {
  Record<SparePart> record;
  record
      .key("classes", &SparePart::classes, type::list(type::text(), 256),
           "The fault classes whose repairs each take one such part. The causes of a trace or a "
           "script can be named too.")
      .required();
  record
      .key("stock", &SparePart::stock, type::count(0, most_in_stock),
           "The number of parts that were bought for the shelf. Each repair orders a new one at "
           "once, so this is what is on the shelf and on order together.")
      .by_default("0", no_basis)
      .labelled("Parts in stock");
  record
      .key("lead", &SparePart::lead, type::distribution(),
           "The time from the order of a part to its delivery.")
      .required()
      .labelled("Lead time");
  record
      .key("price", &SparePart::price, type::money(),
           "The price of one part, for the stock and for each one that is used.")
      .otherwise("not counted")
      .labelled("Price of a part");
  return record.type();
}

}  // namespace

Type<RepairShop> shop_keys() {
  Record<RepairShop> record;
  record
      .key("crews", &RepairShop::crews, type::count(1, 1'000'000),
           "The number of repairs that crews can work on at once. Further ones wait their turn.")
      .otherwise("no limit")
      .labelled("Repair crews");
  record
      .key("hands_on", &RepairShop::hands_on, type::distribution(),
           "The first part of each repair, which needs a crew. The rest of its time passes without "
           "one.")
      .otherwise("all of it")
      .labelled("Hands-on time");
  record
      .key("shift", &RepairShop::shift, shift_keys(),
           "The hours in which crews work. Outside them, their work rests and new repairs wait.")
      .otherwise("always")
      .labelled("Shift");
  record.key("parts", &RepairShop::parts, type::named(spare_part_keys(), 64),
             "The spare parts that repairs take from a shelf, by name. A repair that finds none "
             "waits for the next delivery.");
  record
      .key("automatic", &RepairShop::automatic, automatic_keys(),
           "An automatic first attempt at each repair, such as a reset. It does not apply to the "
           "network's parts.")
      .brings_chance()
      .labelled("Automatic repair");
  record
      .key("diagnosis", &RepairShop::diagnosis, diagnosis_keys(),
           "Errors in tracing a host or GPU fault to its host, which leave the faulty part in "
           "service.")
      .brings_chance()
      .beyond_formulas();
  record
      .key("quarantine", &RepairShop::quarantine, type::distribution(),
           "How long a repaired part is tested before it returns to service. It does not apply "
           "to the network's parts.")
      .labelled("Quarantine");
  record
      .key("relapse", &RepairShop::relapse, relapse_keys(),
           "Makes some repairs fail to hold, so that the part fails again after its return.")
      .brings_chance()
      .beyond_formulas();
  record.key("retire", &RepairShop::retire, retirement_keys(),
             "Replaces a host that needs repair too often with a new one.");
  return record.type();
}

Type<Screening> screening_keys() {
  Record<Screening> record;
  record.key("catches", &Screening::catches, type::share(),
             "The share of lemons, or hosts that fail far more often than others, that screening "
             "keeps out of the fleet.");
  record.key("burn_in", &Screening::burn_in, type::duration(),
             "The age that a part has survived in testing when it enters service, new or repaired. "
             "It applies to fault classes with a `lifetime`.");
  return record.type();
}

Type<Prediction> prediction_keys() {
  Record<Prediction> record;
  record
      .key("recall", &Prediction::recall, type::share(),
           "The share of faults that a warning comes ahead of, among the host and GPU faults that "
           "need a repair.")
      .required()
      .labelled("Faults warned of");
  record
      .key(
          "precision", &Prediction::precision, type::share("1%"),
          "The share of warnings that are true. A false warning takes a sound host out of service.")
      .required()
      .labelled("Warnings that are true");
  record
      .key("stop", &Prediction::stop, type::duration(),
           "How long the job stands still to move off a host after a warning.")
      .by_default("1min", assumed);
  record
      .key("lead", &Prediction::lead, type::distribution(),
           "The time from a warning to its fault. If the move off the host takes longer, the "
           "warning comes too late and the fault strikes as usual.")
      .otherwise("each warning comes in time");
  return record.type();
}

Type<Maintenance> maintenance_keys() {
  Record<Maintenance> record;
  record
      .key("stops", &Maintenance::stops, type::list(stop_keys(), 1000),
           "Planned stops, during which the whole job stands still.")
      .beyond_formulas();
  record
      .key(
          "rollouts", &Maintenance::rollouts, type::list(rollout_keys(), most_rollouts),
          "Firmware updates, which take the fleet out of service pod by pod while spares stand in.")
      .beyond_formulas();
  return record.type();
}

}  // namespace racksim
