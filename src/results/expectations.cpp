#include "results/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace racksim {
namespace {

// A `value` states its own tolerance, and asks only that the runs can bound the percentile.
bool is_shown(const Expectation& expected, const Range& range) {
  if (expected.value && !std::isfinite(range.high - range.low)) return false;
  return (!expected.min || (range.low > -HUGE_VAL && meets({.min = expected.min}, range.low))) &&
         (!expected.max || (range.high < HUGE_VAL && meets({.max = expected.max}, range.high)));
}

}  // namespace

void check_expectations(const Scenario& scenario) {
  Problems problems;
  for (const Expectation& expected : scenario.expect) {
    const std::string key = "expect." + expected.name;
    const std::string name = split_statistic(expected.name).figure;
    const Origin& origin = scenario.document.find("expect")->find(expected.name)->origin;
    if (const std::string error = figure_name_error(name, scenario.job_names()); !error.empty())
      problems.add(origin, key, error);
    // There can be more spare GPUs than active ones.
    if (!is_share(name) || as_stated(name) == "cluster.spare_share_of_active") continue;
    // A plain 85 where 85% was meant would make a check that can never fail, or never pass.
    for (const auto& [part, given] : {std::pair("min", expected.min),
                                      {"max", expected.max},
                                      {"value", expected.value},
                                      {"abs", expected.abs}}) {
      if (given.value_or(0) <= 1) continue;
      problems.add(
          origin, fmt::format("{}.{}", key, part),
          fmt::format("found {0}; expected a share of at most 100%. For a percentage, write {0}%",
                      *given));
    }
  }
  problems.throw_if_any();
}

bool expects_of_outlook(const Scenario& scenario) {
  return std::ranges::any_of(scenario.expect, is_of_outlook, &Expectation::name);
}

bool meets(const Expectation& expected, double figure) {
  // Exact means to the last digits that a double holds, which a decimal fraction cannot hit.
  const double rounding = 1e-14 * std::abs(figure);
  if (!(figure + rounding >= expected.min.value_or(-HUGE_VAL))) return false;
  if (!(figure - rounding <= expected.max.value_or(HUGE_VAL))) return false;
  if (!expected.value) return true;
  const double tolerance =
      expected.abs.value_or(expected.rel.value_or(0) * std::abs(*expected.value));
  return std::abs(figure - *expected.value) <= tolerance + rounding;
}

std::vector<Verdict> judge(const Result& result) {
  std::vector<Verdict> verdicts;
  for (const Expectation& expected : result.scenario().expect) {
    const Statistic statistic = split_statistic(expected.name);
    Verdict verdict{expected, result.value(statistic)};
    if (const double least = result.lower_bound(statistic.figure, statistic.share());
        std::isnan(least)) {
      verdict.passed = meets(expected, verdict.found);
    } else {
      verdict.passed = !expected.max && !expected.value && meets(expected, least);
      verdict.lower_bound = least;
    }
    if (verdict.passed && statistic.percentile) {
      const Range range = result.range(statistic);
      verdict.passed = is_shown(expected, range);
      if (!verdict.passed) verdict.unproven = range;
    }
    verdicts.push_back(verdict);
  }
  return verdicts;
}

}  // namespace racksim
