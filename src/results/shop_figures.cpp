// What the repair shop's parts and crews did.
#include "results/shop_figures.hpp"

#include <algorithm>

#include "results/figure_sections.hpp"
#include "results/pooling.hpp"

namespace racksim {
namespace {

Term parts_awaited(const SparePartTally& parts, const Tally& tally) {
  return over_time(parts.hours_awaited / to_hours(tally.elapsed), tally.elapsed);
}

Term parts_found(const SparePartTally& parts, const Tally& /*tally*/) {
  return ratio_of(static_cast<double>(parts.found), static_cast<double>(parts.used));
}

Term parts_used(const SparePartTally& parts, const Tally& /*tally*/) {
  return {static_cast<double>(parts.used)};
}

using OfParts = Term (*)(const SparePartTally&, const Tally&);

Measure of_all_parts(OfParts measure) {
  return [measure](const Subject& run) {
    SparePartTally all;
    for (const SparePartTally& part : run.tally.spare_parts)
      all = {all.used + part.used, all.found + part.found, all.hours_awaited + part.hours_awaited};
    return run.tally.spare_parts.size() == 0 ? not_measured : measure(all, run.tally);
  };
}

template <class OfRun>
Measure where_shop_is_watched(OfRun measure) {
  return [measure](const Subject& run) {
    return run.plan.watches_shop() ? measure(run) : not_measured;
  };
}

Term mean_count(double hours, const Subject& run) {
  return over_time(hours / to_hours(run.tally.elapsed), run.tally.elapsed);
}

Term hardware_in_reserve(const Subject& run) {
  const Layout& layout = run.plan.layout;
  double gpus = layout.gpus - layout.active_gpus;
  for (const SparePart& part : run.plan.scenario->faults.shop.parts)
    gpus += part.stock * gpus_worth_of(part, run.plan);
  return {gpus / layout.active_gpus};
}

}  // namespace

double gpus_worth_of(const SparePart& part, const Plan& plan) {
  const Platform& platform = plan.layout.platforms[PlatformId{0}];
  double gpus = 1;
  for (const std::string& name : part.classes) {
    const auto& classes = plan.scenario->faults.classes;
    const auto given = std::ranges::find(classes, name, &FaultClass::name);
    const Component component = given == classes.end() ? Component::host : given->component;
    if (component == Component::domain) gpus = platform.gpus_per_domain();
    if (component == Component::host ||
        (component == Component::gpu && plan.layout.spare_unit == SpareUnit::host))
      gpus = std::max<double>(gpus, platform.gpus_per_host);
  }
  return gpus;
}

std::vector<SparePartResult> spare_parts_of(const Result& result) {
  std::vector<SparePartResult> all;
  for (const SparePart& part : result.scenario().faults.shop.parts) {
    const SparePartId id{static_cast<int>(all.size())};
    const auto mean = [&](OfParts measure) {
      return pool_runs(result,
                       [&](const Tally& tally) { return measure(tally.spare_parts[id], tally); })
          .mean;
    };
    all.push_back({&part, mean(parts_awaited), mean(parts_found), mean(parts_used)});
  }
  return all;
}

FigureSection shop_figures() {
  return {
      "The repair shop",
      "shop.",
      false,
      {{"reserve", "Share of spares and stock", percent_unit, Better::lower,
        "The spare GPUs and the stock of parts, as a share of the GPUs that the job uses. A part "
        "counts as the GPUs of the host or domain that it mends, and else as one.",
        hardware_in_reserve, Estimation::fixed},
       {"open_repairs", "Open repairs", "repairs", Better::lower,
        "The mean number of repairs that are under way or waiting.",
        where_shop_is_watched(
            [](const Subject& run) { return mean_count(run.tally.shop.repair_hours, run); })},
       {"awaiting_parts", "Repairs waiting for a part", "repairs", Better::lower,
        "The mean number of repairs that wait for a spare part.", of_all_parts(parts_awaited)},
       {"found_part", "Repairs that found a part", percent_unit, Better::higher,
        "Of the repairs that take a spare part, the share that found one on the shelf.",
        of_all_parts(parts_found)},
       {"parts_used", "Parts used", "count", Better::lower,
        "The spare parts that repairs took or waited for, each of which was ordered anew.",
        of_all_parts(parts_used)},
       {"awaiting_crews", "Repairs waiting for a crew", "repairs", Better::lower,
        "The mean number of repairs that wait for a crew or for its shift.",
        where_shop_is_watched([](const Subject& run) {
          return mean_count(run.tally.shop.hours_awaiting_crews, run);
        })},
       {"crew_wait_hours", "Wait for a crew", "hours", Better::lower,
        "How long a repair waits for a crew or for its shift, on average.",
        where_shop_is_watched([](const Subject& run) {
          return ratio_of(run.tally.shop.hours_awaiting_crews,
                          static_cast<double>(run.tally.shop.crew_calls));
        })},
       {"crews_at_work", "Crews at work", "crews", Better::lower,
        "The mean number of crews that are at work during a shift.",
        where_shop_is_watched([](const Subject& run) {
          return ratio_of(run.tally.shop.crew_hours, run.tally.shop.shift_hours);
        })},
       {"crew_utilisation", "Crews' utilisation", percent_unit, Better::neither,
        "The share of their shifts in which the crews are at work. It is null without `crews`.",
        [](const Subject& run) {
          const std::optional<int> crews = run.plan.scenario->faults.shop.crews;
          return crews ? ratio_of(run.tally.shop.crew_hours, *crews * run.tally.shop.shift_hours)
                       : not_measured;
        }}},
      "But for `reserve`, these figures are null unless `faults.shop` has `crews`, `hands_on`, "
      "`shift` or `parts`."};
}

}  // namespace racksim
