#include "results/pooling.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "results/measure.hpp"

namespace racksim {
namespace {

// The number of forced runs is no matter of chance. So what those of one fault have in common adds
// to the error only as far as the replications could have met that fault too.
void discount_forced_runs(const Result& result, std::vector<double>& deviations) {
  // Fewer tell their own spread too roughly.
  constexpr int fewest = 8;
  struct Stratum {
    double deviation = 0;
    double share = 0;
    int runs = 0;
  };
  std::vector<Stratum> strata(result.plan->rare_faults.size());
  std::size_t index = result.tallies.size();
  for (const ForcedRun& run : result.rare.forced) {
    Stratum& own = strata[run.fault];
    own = {own.deviation + deviations[index], own.share + result.shares[index], own.runs + 1};
    ++index;
  }
  index = result.tallies.size();
  for (const ForcedRun& run : result.rare.forced) {
    const Stratum& own = strata[run.fault];
    const double met_for_each = std::min(1.0, result.replications() * own.share / own.runs);
    if (own.runs >= fewest)
      deviations[index] -= (1 - std::sqrt(met_for_each)) * own.deviation / own.runs;
    ++index;
  }
}

Sample pool_evenly(std::span<const Term> terms) {
  return pool_terms(terms, std::vector(terms.size(), 1 / static_cast<double>(terms.size())));
}

template <class Run>
Term time_above(int level, const Run& run) {
  return {share_of(run.hosts_down.time_above(level).count(), run.elapsed.count()),
          to_hours(run.elapsed)};
}

// Its deviations are those of the share of time above it, over the share that one level makes
// there.
Sample level_of_hosts_down(int most, const std::function<Sample(int level)>& share_above) {
  const auto level_within = [&](double share) {
    int within = most;
    for (int below = -1; within - below > 1;) {
      const int level = below + (within - below) / 2;
      (share_above(level).mean <= share * (1 + 1e-12) ? within : below) = level;
    }
    return within;
  };
  const int level = level_within(0.01);
  Sample sample = share_above(level - 1);
  const double levels_for_each_share = (level_within(0.005) - level_within(0.02) + 1) / 0.015;
  const double scale = levels_for_each_share * 0.01 / sample.mean;
  for (double& deviation : sample.deviations) deviation *= scale;
  return {static_cast<double>(level), sample.deviations};
}

}  // namespace

// This is the balance heuristic of multiple importance sampling: a run counts in inverse proportion
// to how often all of the runs together are expected to go as it did.
std::vector<double> shares_of_runs(const std::vector<Tally>& replications,
                                   const std::vector<ForcedRun>& forced) {
  std::vector<double> runs_of_fault(replications.front().odds.size());
  for (const ForcedRun& run : forced) ++runs_of_fault[run.fault];
  std::vector<double> shares;
  const auto add = [&](const Tally& tally) {
    shares.push_back(1 / std::inner_product(runs_of_fault.begin(), runs_of_fault.end(),
                                            tally.odds.begin(),
                                            static_cast<double>(replications.size())));
  };
  for (const Tally& tally : replications) add(tally);
  for (const ForcedRun& run : forced) add(run.tally);
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
  return shares;
}

Sample pool_runs(const Result& result, const std::function<Term(const Tally&)>& measure) {
  std::vector<Term> terms;
  terms.reserve(result.shares.size());
  result.for_each_run([&](const Tally& tally) { terms.push_back(measure(tally)); });
  Sample sample = pool_terms(terms, result.shares);
  if (std::isnan(sample.mean)) return sample;
  discount_forced_runs(result, sample.deviations);

  double weight = 0;
  for (std::size_t index = 0; index < terms.size(); ++index)
    weight += result.shares[index] * terms[index].weight * result.replications();
  struct Moves {
    double sum = 0;
    double squares = 0;
    int count = 0;
  };
  std::map<std::string, Moves> by_mishap;
  for (const Probe& probe : result.rare.probes) {
    const double cost = measure(probe.tally).excess_over(sample.mean) -
                        terms[probe.replication].excess_over(sample.mean);
    const double move = probe.allowance * cost / weight;
    Moves& moves = by_mishap[probe.mishap];
    moves = {moves.sum + move, moves.squares + move * move, moves.count + 1};
  }
  for (const auto& [mishap, moves] : by_mishap)
    sample.unseen[mishap] = std::copysign(std::sqrt(moves.squares / moves.count), moves.sum);
  return sample;
}

// The outlook has no forced runs, and takes over what they and the probes add at the stated values.
Sample pool_draws(std::span<const Term> drawn, std::span<const Term> replications, Sample stated) {
  const Sample plain = pool_evenly(replications);
  Sample sample = pool_evenly(drawn);
  const bool has_forced_runs = stated.deviations.size() > drawn.size();
  sample.deviations.resize(stated.deviations.size());
  sample.unseen = std::move(stated.unseen);
  const double corrected = sample.mean + (stated.mean - plain.mean);
  // A correction that leaves what all runs show says nothing of the draws.
  const auto [least, most] = std::ranges::minmax(drawn, {}, &Term::value);
  const bool is_within = corrected >= std::min(least.value, stated.mean) &&
                         corrected <= std::max(most.value, stated.mean);
  if (!has_forced_runs || !is_within) return sample;
  sample.mean = corrected;
  for (std::size_t run = 0; run < sample.deviations.size(); ++run)
    sample.deviations[run] +=
        stated.deviations[run] - (run < drawn.size() ? plain.deviations[run] : 0);
  return sample;
}

Sample pool_hosts_down(const Result& result) {
  int most = 0;
  result.for_each_run(
      [&](const Tally& tally) { most = std::max(most, tally.hosts_down.highest()); });
  return level_of_hosts_down(most, [&](int level) {
    return pool_runs(result, [&](const Tally& tally) { return time_above(level, tally); });
  });
}

Sample pool_drawn_hosts_down(const Result& result) {
  const std::vector<DrawnRun>& runs = result.outlook->runs;
  int most = 0;
  for (const DrawnRun& run : runs) most = std::max(most, run.hosts_down.highest());
  Sample sample = level_of_hosts_down(most, [&](int level) {
    std::vector<Term> terms(runs.size());
    std::ranges::transform(runs, terms.begin(),
                           [&](const DrawnRun& run) { return time_above(level, run); });
    return pool_evenly(terms);
  });
  sample.deviations.resize(result.shares.size());
  return sample;
}

}  // namespace racksim
