// The bill for the fleet, and its split over the spares and the ledger's buckets.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "results/awaited_places.hpp"
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

using ByBucket = std::array<double, bucket_count>;

double price_in(const Layout& layout, BuildingId id) {
  return layout.platforms[layout.buildings[id].platform].price.value_or(unknown);
}

double hours_in_service(const Building& building, Duration elapsed) {
  return std::max(0.0, to_hours(time_zero + elapsed - building.in_service));
}

// Unknown without a price.
double total_bill(const Subject& subject) {
  const Layout& layout = subject.plan.layout;
  double bill = 0;
  for (const BuildingId id : layout.buildings.ids()) {
    bill += price_in(layout, id) * hours_in_service(layout.buildings[id], subject.tally.elapsed) *
            layout.gpus_in(id);
  }
  return bill;
}

// They are booked as `replica_out`, or else as `waiting`, but for their share of stops.
void deduct_awaited(double awaited, ByBucket& hours) {
  for (const Bucket bucket : {Bucket::replica_out, Bucket::waiting, Bucket::restart, Bucket::detect,
                              Bucket::checkpoint, Bucket::maintenance}) {
    double& booked = hours[static_cast<std::size_t>(bucket)];
    const double part = std::min(booked, awaited);
    booked -= part;
    awaited -= part;
  }
}

// Each bucket has the holder's mean price.
ByBucket bills_of(const Plan& plan, HolderId holder, const Tally& tally) {
  const Layout& layout = plan.layout;
  const Holding& holding = layout.holdings[holder];
  const JobTally& job = tally.jobs[holding.job];
  const AwaitedPlaces awaited = places_awaiting_buildings(plan, holder, job);
  double bill = 0;
  for (const BuildingId id : layout.buildings.ids()) {
    const double hours = hours_in_service(layout.buildings[id], job.elapsed);
    const double on_spares =
        holding.grows ? 0 : (to_hours(job.elapsed) - hours) * (1 - awaited.share_empty);
    bill += price_in(layout, id) * holding.gpus_in[id] * (hours + on_spares);
  }
  const Ledger& ledger = tally.ledgers[holder];
  ByBucket parts{};
  for (std::size_t index = 0; index < bucket_count; ++index)
    parts[index] = to_gpu_hours(ledger[static_cast<Bucket>(index)]);
  deduct_awaited(awaited.ledger_hours, parts);
  const double all = std::accumulate(parts.begin(), parts.end(), 0.0);
  for (double& part : parts) part = all > 0 ? bill * part / all : 0;
  return parts;
}

ByBucket owners_bills(const Subject& subject) {
  const Layout& layout = subject.plan.layout;
  ByBucket sums{};
  for (const HolderId holder : layout.holdings.ids()) {
    if (layout.holdings[holder].borrows) continue;
    const ByBucket bills = bills_of(subject.plan, holder, subject.tally);
    for (std::size_t index = 0; index < bucket_count; ++index) sums[index] += bills[index];
  }
  return sums;
}

}  // namespace

FigureSection cost_figures() {
  FigureSection section{"Costs", "cost.", false};
  section.condition = "These figures are null unless each platform has a `price`.";
  const auto add = [&](const std::string& name, const std::string& label, const std::string& help,
                       auto bill, Estimation estimation = Estimation::total_of_a_run) {
    const auto measure = [bill](const Subject& run) {
      const double total = total_bill(run);
      return std::isnan(total) ? not_measured : bill(run, total);
    };
    section.figures.push_back({name, label, "currency", Better::lower, help, measure, estimation});
  };
  add("total", "Total cost", "The cost of all GPU-hours in service, at their platforms' `price`.",
      [](const Subject&, double total) { return Term{total}; });
  add("spares", "Cost of spares", "The cost of the GPUs outside the job.",
      [](const Subject& run, double total) {
        const ByBucket bills = owners_bills(run);
        // Rounding must not leave a fleet without spares a negative bill for them.
        return Term{std::max(0.0, total - std::accumulate(bills.begin(), bills.end(), 0.0))};
      });
  add(
      "per_effective_gpu_hour", "Cost of an effective GPU-hour",
      "The total cost divided by `effective_gpus` and by the elapsed hours.",
      [](const Subject& run, double total) {
        return ratio_of(total, effective_gpus(run) * to_hours(run.elapsed()));
      },
      Estimation::mean);
  std::size_t index = 0;
  for (const Figure& bucket : bucket_figures().figures) {
    add(bucket.name, "Cost: " + lower_case(bucket.label),
        "The cost of the job's time in `ledger." + bucket.name + "`.",
        [index](const Subject& run, double) { return Term{owners_bills(run)[index]}; });
    ++index;
  }
  return section;
}

}  // namespace racksim
