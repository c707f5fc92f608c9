#include "results/drivers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/regression.hpp"

namespace racksim {
namespace {

struct Factor {
  Driver driver;
  std::string stream;  // Factors with the same one are not independent.
  std::vector<Column> terms;
};

bool rise_as_one(const Column& scores, const Column& others) {
  Column apart(scores.size());
  std::ranges::transform(scores, others, apart.begin(), std::minus{});
  return variance_of(apart) <= 0.05 * variance_of(scores);
}

// Ranges of one group rise and fall as one, but `values` in a group need not.
std::vector<Factor> factors_of(const Result& result) {
  std::vector<Factor> factors;
  const std::vector<UncertainInput>& inputs = result.scenario().uncertain;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const UncertainInput& own = inputs[input];
    const Column scores = centred(normal_scores(amounts_of(result.outlook->draws, input)));
    auto factor = std::ranges::find_if(factors, [&](const Factor& known) {
      return known.stream == own.stream() &&
             (own.values.empty() || rise_as_one(scores, known.terms.front()));
    });
    if (factor == factors.end()) factor = factors.insert(factor, {{}, own.stream(), {scores}});
    factor->driver.keys.push_back(own.name);
  }
  // Each effect is a parabola in the score, or a line where the draws are few.
  if (result.outlook->draws.size() < 6 * factors.size()) return factors;
  for (Factor& factor : factors) {
    Column squares = factor.terms.front();
    for (double& score : squares) score *= score;
    factor.terms.push_back(centred(squares));
  }
  return factors;
}

void add_terms(Column& sum, const std::vector<Column>& terms, std::span<const double> weights) {
  for (std::size_t term = 0; term < terms.size(); ++term) {
    for (std::size_t run = 0; run < sum.size(); ++run) sum[run] += weights[term] * terms[term][run];
  }
}

// The variance in `effects` that knowing each factor would remove. One of a calibrated group also
// tells of the others, and so is held against their effect together.
std::vector<double> main_effects(const std::vector<Factor>& factors, const Column& effects) {
  std::vector<Column> all_terms;
  for (const Factor& factor : factors) std::ranges::copy(factor.terms, back_inserter(all_terms));
  const std::vector<double> weights = least_squares(all_terms, centred(effects));
  std::map<std::string, Column> of_stream;
  for (std::span rest(weights); const Factor& factor : factors) {
    add_terms(of_stream.try_emplace(factor.stream, effects.size()).first->second, factor.terms,
              rest);
    rest = rest.subspan(factor.terms.size());
  }
  std::vector<double> variances;
  for (const Factor& factor : factors) {
    Column told(effects.size());
    add_terms(told, factor.terms, least_squares(factor.terms, of_stream.at(factor.stream)));
    variances.push_back(variance_of(told));
  }
  return variances;
}

}  // namespace

// Chance has the variance of the replications. Each draw met the faults of one of them, so their
// difference is the inputs' doing. What inputs do only together is shared as their own effects are.
std::vector<Driver> drivers_of(const Result& result, const std::string& figure) {
  if (!result.has_draws()) return {};
  const std::vector<Factor> factors = factors_of(result);
  const Column stated = result.values(as_stated(figure));
  Column effects = result.values(in_outlook(figure));
  const double variance = variance_of(effects);
  if (effects.size() < factors.size() + 3 || !(variance > 0) || !std::isfinite(variance_of(stated)))
    return {};
  for (std::size_t run = 0; run < effects.size(); ++run) effects[run] -= stated[run];

  const std::vector<double> variances = main_effects(factors, effects);
  double of_inputs = 0;
  for (const double own : variances) of_inputs += own;
  const double of_chance = variance_of(stated) / (variance_of(stated) + variance_of(effects));
  std::vector<Driver> drivers{{{}, of_inputs > 0 ? of_chance : 1}};
  for (std::size_t index = 0; index < factors.size(); ++index)
    drivers.push_back({factors[index].driver.keys,
                       of_inputs > 0 ? (1 - of_chance) * variances[index] / of_inputs : 0});
  std::ranges::stable_sort(drivers, std::greater{}, &Driver::share);
  return drivers;
}

}  // namespace racksim
