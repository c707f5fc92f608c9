// The bill for the fleet and its upkeep, and its split over the spares and the ledger's buckets.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "plan/shift_clock.hpp"
#include "results/awaited_places.hpp"
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

using ByBucket = std::array<double, bucket_count>;

// Of a GPU-hour.
double price_in(const Plan& plan, BuildingId id) {
  const Platform& platform = plan.layout.platforms[plan.layout.buildings[id].platform];
  if (!platform.purchase_price) return platform.price.value_or(unknown);
  return *platform.purchase_price / platform.gpus_per_domain() /
         to_hours(plan.scenario->cost.lifetime);
}

double hours_in_service(const Building& building, Duration elapsed) {
  return std::max(0.0, to_hours(time_zero + elapsed - building.in_service));
}

double bill_for_fleet(const Subject& subject) {
  const Layout& layout = subject.plan.layout;
  double bill = 0;
  for (const BuildingId id : layout.buildings.ids()) {
    bill += price_in(subject.plan, id) *
            hours_in_service(layout.buildings[id], subject.tally.elapsed) * layout.gpus_in(id);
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
    bill += price_in(plan, id) * holding.gpus_in[id] * (hours + on_spares);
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

double sum_of(const ByBucket& bills) {
  return std::accumulate(bills.begin(), bills.end(), 0.0);
}

bool is_billed_by_job(const Subject& run) {
  return run.plan.scenario->cost.billed == Billed::job;
}

// Under a cloud contract, a job that borrows spares pays for as long as it has them.
double bill_for_spares(const Subject& run) {
  // Rounding must not leave a fleet without spares a negative bill for them.
  if (!is_billed_by_job(run)) return std::max(0.0, bill_for_fleet(run) - sum_of(owners_bills(run)));
  const Layout& layout = run.plan.layout;
  double bill = 0;
  for (const HolderId holder : layout.holdings.ids()) {
    const Holding& holding = layout.holdings[holder];
    const HoldingTally& had = run.tally.jobs[holding.job].holding;
    if (holding.borrows && had.wanted > 0)
      bill += sum_of(bills_of(run.plan, holder, run.tally)) * share_of(had.held, had.wanted);
  }
  return bill;
}

double refund(const Subject& run) {
  const Layout& layout = run.plan.layout;
  double bill = 0;
  for (const HolderId holder :
       is_billed_by_job(run) ? layout.holdings.ids() : IdRange<HolderId>{}) {
    const JobTally& job = run.tally.jobs[layout.holdings[holder].job];
    if (!layout.holdings[holder].borrows && job.elapsed > no_time) {
      bill += sum_of(bills_of(run.plan, holder, run.tally)) *
              share_of(job.holding.short_of_hardware.count(), job.elapsed.count());
    }
  }
  return bill * run.plan.scenario->cost.credit;
}

// `count` takes a part's id and what is given of it.
template <class Count>
double worth_of_parts(const Subject& run, Count count) {
  double worth = 0;
  for (int index = 0; const SparePart& part : run.plan.scenario->faults.shop.parts)
    worth += part.price.value_or(0) * static_cast<double>(count(SparePartId{index++}, part));
  return is_billed_by_job(run) ? 0 : worth;
}

double worth_of_stock(const Subject& run) {
  return worth_of_parts(run, [](SparePartId, const SparePart& part) { return part.stock; });
}

double bill_for_stock(const Subject& run) {
  return worth_of_stock(run) * to_hours(run.tally.elapsed) /
         to_hours(run.plan.scenario->cost.lifetime);
}

double bill_for_parts(const Subject& run) {
  return worth_of_parts(
      run, [&](SparePartId id, const SparePart&) { return run.tally.spare_parts[id].used; });
}

double bill_for_crews(const Subject& run) {
  const Scenario& scenario = *run.plan.scenario;
  const std::optional<int> crews = scenario.faults.shop.crews;
  const double hours = crews ? *crews * to_hours(ShiftClock(scenario).worked_between(
                                            time_zero, time_zero + run.tally.elapsed))
                             : run.tally.shop.crew_hours;
  return is_billed_by_job(run) ? 0 : hours * scenario.cost.crew_hour.value_or(0);
}

double bill_for_energy(const Subject& run) {
  constexpr double joules_in_a_kwh = 3.6e6;
  return is_billed_by_job(run) ? 0
                               : run.tally.power.total_joules() / joules_in_a_kwh *
                                     run.plan.scenario->cost.kwh.value_or(0);
}

double total_bill(const Subject& run) {
  if (is_billed_by_job(run)) return sum_of(owners_bills(run)) + bill_for_spares(run) - refund(run);
  return bill_for_fleet(run) + bill_for_stock(run) + bill_for_parts(run) + bill_for_crews(run) +
         bill_for_energy(run);
}

double purchase(const Subject& run) {
  const Layout& layout = run.plan.layout;
  double bill = worth_of_stock(run);
  for (const Building& building : layout.buildings)
    bill +=
        building.domains.size() * layout.platforms[building.platform].purchase_price.value_or(0);
  return bill;
}

}  // namespace

FigureSection cost_figures() {
  FigureSection section{"Costs", "cost.", false};
  section.condition =
      "These figures are null unless each platform has a `price` or a `purchase_price`.";
  const auto add = [&](const std::string& name, const std::string& label, const std::string& help,
                       auto bill, Estimation estimation = Estimation::total_of_a_run) {
    const auto measure = [bill](const Subject& run) {
      return std::ranges::all_of(run.plan.layout.platforms, &Platform::has_a_price)
                 ? Term{bill(run)}
                 : not_measured;
    };
    section.figures.push_back({name, label, money_unit, Better::lower, help, measure, estimation});
  };
  add("total", "Total cost",
      "The cost of the run: the job's time, the spares, stock, parts, crews and energy, less the "
      "refund.",
      total_bill);
  add("spares", "Cost of spares", "The cost of the GPUs outside the job.", bill_for_spares);
  add(
      "per_effective_gpu_hour", "Cost of an effective GPU-hour",
      "The total cost divided by `effective_gpus` and by the elapsed hours. It compares designs "
      "whose GPUs differ in speed.",
      [](const Subject& run) {
        return ratio_of(total_bill(run), effective_gpus(run) * to_hours(run.elapsed()));
      },
      Estimation::mean);
  std::size_t index = 0;
  for (const Figure& bucket : bucket_figures().figures) {
    add(bucket.name, "Cost of " + lower_case(bucket.label),
        "The cost of the job's time in `ledger." + bucket.name + "`.",
        [index](const Subject& run) { return owners_bills(run)[index]; });
    ++index;
  }
  add(
      "per_productive_gpu_hour", "Cost of a productive GPU-hour",
      "The total cost divided by the GPU-hours of work that was kept.",
      [](const Subject& run) {
        return ratio_of(total_bill(run),
                        fleet_goodput(run) * to_gpu_hours(run.tally.fleet.provisioned));
      },
      Estimation::mean);
  add("stock", "Cost of stock", "What is written off the stock of parts during the run.",
      bill_for_stock);
  add("parts", "Cost of parts", "The price of the parts that repairs used.", bill_for_parts);
  add("crews", "Cost of crews", "The pay of the repair crews.", bill_for_crews);
  add("energy", "Cost of energy", "The price of the site's energy.", bill_for_energy);
  add("refund", "Refund", "The provider's credit for the time that was short of hardware.", refund);
  section.figures.back().better = Better::neither;
  add("purchase", "Purchase price",
      "What the bought domains and the stock cost to buy. The total has only what is written off "
      "that.",
      purchase, Estimation::fixed);
  return section;
}

}  // namespace racksim
