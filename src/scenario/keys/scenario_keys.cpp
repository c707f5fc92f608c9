// The top level of a scenario.
#include <limits>

#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Type<Scenario> scenario_keys() {
  Record<Scenario> record;
  record
      .key("version", &Scenario::version, type::count(1, scenario_version),
           "The version of the scenario format that the file is written in.")
      .by_default("1", no_basis);
  record
      .key("name", &Scenario::name, type::text(),
           "The name of the scenario in reports and baselines.")
      .labelled("Scenario");
  record.key("description", &Scenario::description, type::text(),
             "A note about the scenario for people to read. It changes no result.");
  record
      .key("start", &Scenario::start, type::date(),
           "The calendar day on which the run starts. It is needed when other keys are given as "
           "dates.")
      .labelled("First day");
  record
      .key("duration", &Scenario::duration, type::duration("1us"),
           "The simulated time that a run covers. A run ends sooner if its jobs finish their "
           "`work`.")
      .by_default("90d", assumed)
      .labelled("Length of the run");
  record
      .key("warmup", &Scenario::warmup, type::or_word(type::duration(), "auto"),
           "How long a healthy fleet ages before the job starts. `auto` starts from the fleet's "
           "long-run state, and `0s` from a new fleet.")
      .by_default("auto", assumed)
      .labelled("Warm-up");
  record
      .key("today", &Scenario::today, today_keys(),
           "What is under repair as the run starts, in place of a warm-up. It strikes no job, and "
           "has the repair time left of a part that is found under repair.")
      .brings_chance()
      .beyond_formulas();
  record.alternatives({"warmup", "today"});
  record
      .key("seed", &Scenario::seed, type::big_count(0, std::numeric_limits<std::int64_t>::max()),
           "The seed from which the random faults are drawn. The same scenario and seed give the "
           "same result.")
      .by_default("1", no_basis);
  record
      .key("replications", &Scenario::replications, type::count(1, 1'000'000),
           "The number of independent runs that a result is pooled from. Four times as many halve "
           "the confidence intervals.")
      .by_default("100", no_basis);
  record.key("platforms", &Scenario::platforms, type::named(platform_keys(), 64),
             "Your own platforms, or kinds of GPU hardware, by name. An entry with a built-in name "
             "changes that platform.");
  record.key("fabrics", &Scenario::fabrics, type::named(fabric_keys(), 64),
             "Your own fabrics, or kinds of network within a building, by name. An entry with a "
             "built-in name changes that fabric.");
  record.key("optics", &Scenario::optics, type::named(optic_keys(), 64),
             "Your own optics, or kinds of optical transceiver, by name. An entry with a built-in "
             "name changes that optic.");
  record.key("cluster", &Scenario::cluster, cluster_keys(),
             "The hardware that the jobs run on, with its spares, buildings and network.");
  record.key("faults", &Scenario::faults, fault_keys(),
             "Which parts fail, how often, and how they are repaired. Without this section nothing "
             "fails.");
  record.key("maintenance", &Scenario::maintenance, maintenance_keys(),
             "Planned work on the fleet, which is stops of the job and firmware updates.");
  record
      .key("power", &Scenario::power, power_keys(),
           "The site's power draw, electrical limits, grid and backup. `{}` measures draw and "
           "energy, and changes no other figure.")
      .otherwise("not modelled");
  record.key("cooling", &Scenario::cooling, cooling_keys(),
             "The properties of the three kinds of cooling that a building can have.");
  record.key("cost", &Scenario::cost, cost_keys(),
             "Who pays for what, and the prices of crews and energy. Those of GPUs are under "
             "`platforms`, and those of parts under `faults.shop.parts`.");
  record.key("job", &Scenario::jobs, sole_job_keys(),
             "The job that runs on the cluster, in a scenario that has only one.");
  record.key("jobs", &Scenario::jobs, shared_job_keys(),
             "Several jobs that share the cluster and its spares, by name.");
  record.alternatives({"job", "jobs"});
  record.key("uncertain", &Scenario::uncertain, uncertain_keys(),
             "The range of each input that is not known exactly, by its dotted key. The outlook "
             "draws from these, and no other figure depends on them.");
  record.key(
      "expect", &Scenario::expect, expectation_keys(),
      "The limits that `racksim check` holds the result to, by the name of a figure, such "
      "as `goodput`, `goodput.p5`, `outlook.goodput.p5`, `ledger.waiting` or `jobs.NAME.goodput`.");
  record.key("sweep", &Scenario::sweep, sweep_keys(),
             "The values that `racksim sweep` and `racksim optimize` try when they get no "
             "`--vary`. `racksim run` ignores this section.");
  return record.type();
}

}  // namespace

const Shape& scenario_shape() {
  static const Shape shape = scenario_keys().shape;
  return shape;
}

}  // namespace racksim
