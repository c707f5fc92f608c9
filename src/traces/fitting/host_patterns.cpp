#include "traces/fitting/host_patterns.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racksim {
namespace {

constexpr double one_second = 1.0 / 3600;

// What a history is expected to hold, if its host has a given rate.
struct ExpectedCounts {
  double log_likelihood = 0;
  double hosts = 0;
  double own_faults = 0;
  double up_hours = 0;
  double repairs = 0;
  double unsound_repairs = 0;  // A repair is unsound if it relapsed or was still going to.
  double unsound_hours = 0;
  double relapses = 0;

  void add(const ExpectedCounts& other, double weight) {
    for (const auto sum :
         {&ExpectedCounts::hosts, &ExpectedCounts::own_faults, &ExpectedCounts::up_hours,
          &ExpectedCounts::repairs, &ExpectedCounts::unsound_repairs,
          &ExpectedCounts::unsound_hours, &ExpectedCounts::relapses}) {
      this->*sum += weight * other.*sum;
    }
  }
};

ExpectedCounts expected_counts_in(const HostHistory& history, const HostPatterns& model,
                                  double rate) {
  ExpectedCounts sums{.hosts = 1};
  const double log_rate = std::log(rate);
  for (const UpSpell& spell : history.spells) {
    const double hours = spell.hours();
    const double fails = spell.fails ? 1 : 0;
    sums.up_hours += hours;
    sums.own_faults += fails;
    sums.log_likelihood += fails * log_rate - rate * hours;
    if (!spell.after_repair || model.relapse_share == 0) continue;
    const double pending = model.relapse_share * std::exp(-hours / model.relapse_hours);
    const double holding = 1 - model.relapse_share + pending;
    const double odds = fails * pending / model.relapse_hours / (rate * holding);
    const double relapsed = odds / (1 + odds);
    const double unsound = relapsed + (1 - relapsed) * pending / holding;
    sums.log_likelihood += std::log(holding * (1 + odds));
    sums.own_faults -= relapsed;
    sums.repairs += 1;
    sums.relapses += relapsed;
    sums.unsound_repairs += unsound;
    sums.unsound_hours += unsound * hours;
  }
  return sums;
}

// EM is expectation-maximisation. Returns the log-likelihood from before the step.
double take_em_step(HostPatterns& model, const UpSpells& spells) {
  ExpectedCounts sound;
  ExpectedCounts lemons;
  double log_likelihood = 0;
  for (const HostHistory& history : spells.histories) {
    const ExpectedCounts as_sound = expected_counts_in(history, model, model.per_hour);
    double chance = 0;
    double mixed = as_sound.log_likelihood;
    if (model.lemon_share > 0) {
      const ExpectedCounts as_lemon =
          expected_counts_in(history, model, model.per_hour * model.lemon_factor);
      const double if_lemon = std::log(model.lemon_share) + as_lemon.log_likelihood;
      const double if_sound = std::log1p(-model.lemon_share) + as_sound.log_likelihood;
      mixed = std::max(if_lemon, if_sound) + std::log1p(std::exp(-std::abs(if_lemon - if_sound)));
      chance = std::exp(if_lemon - mixed);
      lemons.add(as_lemon, history.hosts * chance);
    }
    sound.add(as_sound, history.hosts * (1 - chance));
    log_likelihood += history.hosts * mixed;
  }

  // A part of a fault keeps each rate above zero.
  const auto rate_of = [](const ExpectedCounts& sums) {
    return std::max(sums.own_faults, 0.1) / std::max(sums.up_hours, one_second);
  };
  model.per_hour = rate_of(sound);
  if (model.lemon_share > 0) {
    model.lemon_share = std::clamp(lemons.hosts / (lemons.hosts + sound.hosts), 1e-7, 0.999);
    model.lemon_factor = std::clamp(rate_of(lemons) / model.per_hour, 1.0, 1e6);
  }
  sound.add(lemons, 1);
  if (sound.relapses > 0) {
    constexpr double longest_delay = 14 * 24;
    model.relapse_share = std::clamp(sound.unsound_repairs / sound.repairs, 1e-7, 0.9);
    model.relapse_hours = std::clamp(sound.unsound_hours / sound.relapses, 1.0 / 60, longest_delay);
  }
  return log_likelihood;
}

double run_em(HostPatterns& model, const UpSpells& spells) {
  constexpr int most_steps = 100;
  double reached = take_em_step(model, spells);
  for (int step = 1; step < most_steps; ++step) {
    const double before = std::exchange(reached, take_em_step(model, spells));
    if (reached - before < 0.005) break;
  }
  return reached;
}

// Unless its hosts are new as the log begins, the first spell of each is the rest of a lifetime.
Lengths lifetimes_in(const UpSpells& spells, bool starts_new) {
  using Bound = Lengths::Bound;
  Lengths lengths;
  for (const HostHistory& history : spells.histories) {
    for (const UpSpell& spell : history.spells) {
      // A fault at the very beginning only marks where the log was cut.
      if (!spell.after_repair && spell.hours() == 0) continue;
      const Bound whole = spell.fails ? Bound::exact : Bound::at_least;
      const Bound rest = spell.fails ? Bound::rest_exact : Bound::rest_at_least;
      lengths.add(std::max(spell.hours(), one_second),
                  starts_new || spell.after_repair ? whole : rest, history.hosts);
    }
  }
  return lengths;
}

}  // namespace

double HostPatterns::cumulative_hazard(const UpSpell& spell, double hours) const {
  if (lifetime) {
    return starts_new || spell.after_repair ? lifetime->cumulative_hazard(hours)
                                            : lifetime->cumulative_hazard_of_rest(hours);
  }
  const double own = per_hour * (1 + lemon_share * (lemon_factor - 1)) * hours;
  if (!spell.after_repair || relapse_share == 0) return own;
  return own - std::log1p(relapse_share * std::expm1(-hours / relapse_hours));
}

HostPatterns fit_host_patterns(const UpSpells& all, double burst_size) {
  constexpr std::size_t most_spells = 100'000;
  const UpSpells spells = subsample_of(all, most_spells);
  const double rate = spells.faults() / spells.up_hours();
  HostPatterns best{rate};
  double best_gain = 0;
  const auto consider = [&](const HostPatterns& model, double gain, double needed) {
    if (!(gain - needed * burst_size > best_gain)) return;
    best_gain = gain - needed * burst_size;
    best = model;
  };

  for (const bool starts_new : {false, true}) {
    const Lengths lifetimes = lifetimes_in(spells, starts_new);
    const double ageless = lifetimes.fit(Family::exponential).log_likelihood;
    for (const Family family : {Family::weibull, Family::lognormal}) {
      const LengthFit fit = lifetimes.fit(family);
      // Most fleets are not new, so that takes evidence of its own.
      consider({1 / fit.mean_hours(), fit, starts_new}, fit.log_likelihood - ageless,
               starts_new ? least_gain_for_two_parameters : least_gain_for_one_parameter);
    }
  }

  const double plain = spells.faults() * (std::log(rate) - 1);
  for (const auto& [has_lemons, has_relapse] :
       {std::pair(true, false), {false, true}, {true, true}}) {
    HostPatterns model{.per_hour = rate * 0.8,
                       .lemon_share = has_lemons ? 0.05 : 0,
                       .lemon_factor = has_lemons ? 5.0 : 1.0,
                       .relapse_share = has_relapse ? 0.1 : 0,
                       .relapse_hours = has_relapse ? std::min(12.0, 0.1 / rate) : 0};
    const double gain = run_em(model, spells) - plain;
    consider(model, gain, least_gain_for_two_parameters * (has_lemons && has_relapse ? 2 : 1));
  }
  if (!best.lifetime) best.per_hour *= all.faults() / all.up_hours() / rate;
  return best;
}

}  // namespace racksim
