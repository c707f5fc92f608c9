// The site's draw, and its energy by where the time went.
#include "base/text.hpp"
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

constexpr double joules_in_a_mwh = 3.6e9;
constexpr const char* needs_power = "These figures are null unless the scenario has `power`.";

// `measure` takes the tally.
template <class OfTally>
Measure where_power_is_modelled(OfTally measure) {
  return
      [measure](const Subject& run) { return run.plan.power ? measure(run.tally) : not_measured; };
}

template <class Value>
Measure power_field(Value PowerTally::*member, double unit = 1) {
  return where_power_is_modelled(
      [=](const Tally& tally) { return Term{static_cast<double>(tally.power.*member) / unit}; });
}

}  // namespace

FigureSection power_figures() {
  return {
      "Power",
      "power.",
      false,
      {{"mean_watts", "Mean draw", "W", Better::lower, "The site's draw on average.",
        where_power_is_modelled([](const Tally& tally) {
          return over_time(tally.power.total_joules() / to_seconds(tally.elapsed), tally.elapsed);
        })},
       {"peak_watts", "Peak draw", "W", Better::lower,
        "The highest draw in a run, at the top of a step and however brief. It can pass a limit "
        "until Dimmer or a breaker acts.",
        power_field(&PowerTally::peak)},
       {"swing_watts", "Swing of the draw", "W", Better::lower,
        "The draw's largest swing within a step.", power_field(&PowerTally::swing)},
       {"largest_ramp_watts", "Largest ramp", "W", Better::lower,
        "The draw's largest sudden change in either direction, as when a job stops.",
        power_field(&PowerTally::largest_ramp)},
       {"largest_rise_watts", "Largest rise", "W", Better::lower,
        "The draw's largest sudden rise. A rise under a ramp limit is not sudden.",
        power_field(&PowerTally::largest_rise)},
       {"overload_seconds", "Time over a limit", "seconds", Better::lower,
        "How long the peak of a building or the site was over its limit.",
        power_field(&PowerTally::overload_seconds)},
       {"drops", "Blackouts", "count", Better::lower,
        "Times that a building or the site went dark, by a trip or for lack of supply.",
        power_field(&PowerTally::drops)}},
      needs_power};
}

FigureSection energy_figures() {
  FigureSection section{"Energy", "energy.", false, {}, needs_power};
  const auto add = [&](const std::string& name, const std::string& label, const std::string& help,
                       const Measure& measure) {
    section.figures.push_back(
        {name, label, "MWh", Better::lower, help, measure, Estimation::total_of_a_run});
  };
  add("total", "Total energy", "The energy that the site used.",
      where_power_is_modelled(
          [](const Tally& tally) { return Term{tally.power.total_joules() / joules_in_a_mwh}; }));
  add("spares", "Energy of spares", "The energy of the GPUs outside the job.",
      power_field(&PowerTally::spare_joules, joules_in_a_mwh));
  add("floor", "Energy for the power floor", "The energy that only `power.floor` took.",
      power_field(&PowerTally::floor_joules, joules_in_a_mwh));
  add("backup", "Energy from stores",
      "The energy that came from the site's storage, batteries and capacitors.",
      power_field(&PowerTally::backup_joules, joules_in_a_mwh));
  section.figures.push_back({"kwh_per_productive_gpu_hour", "Energy of a productive GPU-hour",
                             "kWh", Better::lower,
                             "The site's energy divided by the productive GPU-hours.",
                             where_power_is_modelled([](const Tally& tally) {
                               return ratio_of(tally.power.total_joules() / joules_in_a_mwh * 1000,
                                               to_gpu_hours(tally.work.ledger[Bucket::productive]));
                             })});
  std::size_t index = 0;
  for (const Figure& bucket : bucket_figures().figures) {
    add(bucket.name, "Energy of " + lower_case(bucket.label),
        "The energy of the job's time in `ledger." + bucket.name + "`.",
        where_power_is_modelled([index](const Tally& tally) {
          return Term{tally.power.joules[index] / joules_in_a_mwh};
        }));
    ++index;
  }
  return section;
}

}  // namespace racksim
