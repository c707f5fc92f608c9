#include "results/drivers.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/regression.hpp"

namespace racksim {
namespace {

struct Factor {
  Driver driver;
  Column scores;
};

// Ranges of one group rise and fall as one, but `values` in a group need not.
std::vector<Factor> factors_of(const Result& result) {
  std::vector<Factor> factors;
  std::map<std::string, std::size_t> places;
  const std::vector<UncertainInput>& inputs = result.scenario().uncertain;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const UncertainInput& own = inputs[input];
    const auto [place, is_new] =
        places.try_emplace(own.values.empty() ? own.stream() : own.name, factors.size());
    if (is_new)
      factors.push_back({{}, centred(normal_scores(amounts_of(result.outlook->draws, input)))});
    factors[place->second].driver.keys.push_back(own.name);
  }
  return factors;
}

// The variance of each factor's own part in `effects`: a parabola in its score, or a line where the
// draws are few.
std::vector<double> main_effects(const std::vector<Factor>& factors, const Column& effects) {
  const std::size_t powers = effects.size() >= 6 * factors.size() ? 2 : 1;
  std::vector<Column> columns;
  for (const Factor& factor : factors) {
    columns.push_back(factor.scores);
    if (powers == 1) continue;
    Column squares = factor.scores;
    for (double& score : squares) score *= score;
    columns.push_back(centred(squares));
  }
  const std::vector<double> weights = least_squares(columns, centred(effects));
  std::vector<double> variances;
  for (std::size_t first = 0; first < columns.size(); first += powers) {
    Column part(effects.size());
    for (std::size_t column = first; column < first + powers; ++column) {
      for (std::size_t run = 0; run < part.size(); ++run)
        part[run] += weights[column] * columns[column][run];
    }
    variances.push_back(variance_of(part));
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
