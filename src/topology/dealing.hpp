// How many domains a job takes of each offer, and what it uses of each domain.
#pragma once

#include <optional>
#include <vector>

#include "scenario/amount.hpp"

namespace racksim {

struct Demand {
  std::optional<int> gpus;  // Absent: all that fits.
  std::optional<int> replica_gpus;
  // It fills one building before it begins another, which leaves whole ones to those after it.
  bool packs = false;
  bool shuns_siblings = false;  // A learner then goes where its job has the fewest so far.
};

// For each offer, the GPUs that the job uses of each domain that it takes, in the job's order.
using Deal = std::vector<std::vector<int>>;

int gpus_in(const Deal& deal);

struct SizedBuilding {
  std::vector<int> active_domains;  // For each demand.
  int spare_domains = 0;

  int domains() const;
};

// The fewest buildings that hold the demands, one after the other, and their spares. Empty if that
// is over the limit.
std::vector<SizedBuilding> size_buildings(const std::vector<Demand>& demands, const Amount& spares,
                                          int slice, int building_limit);

// Of a pool that keeps its spares.
int most_active_domains(int domains, const Amount& spares);

// Whole parts by the weights, with the largest remainders rounded up. Without any weight the first
// gets all.
std::vector<int> apportion(int count, const std::vector<int>& weights);

// Deals `count` things a round at a time, lowest first, to those that still have room.
std::vector<int> deal_evenly(int count, const std::vector<int>& room);

struct Offer {
  int domains = 0;
  int slice = 0;
};

// On average, since a replica leaves the rest of its last domain spare.
double gpus_used_of_domain(const Demand& demand, int slice);

// Takes exactly the domains offered, or fewer once the job is complete.
Deal fill_domains(const Demand& demand, const std::vector<Offer>& active);

// Spreads the job over the offers, evenly unless it packs, and in whole replicas unless it fits
// only in single domains. If the job does not fit, the deal holds the largest one that does.
Deal deal_over_offers(const Demand& demand, const std::vector<Offer>& offers);

}  // namespace racksim
