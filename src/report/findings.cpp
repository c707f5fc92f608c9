#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace racksim {
namespace {

std::string show(double value, bool as_share, int digits) {
  if (std::isnan(value)) return "none";
  return as_share ? fmt::format("{:.{}g}%", value * 100, digits)
                  : fmt::format("{:.{}g}", value, digits);
}

// A miss gets as many digits as it takes to see it.
std::string show_found(const Verdict& verdict) {
  const bool as_share = is_share(split_statistic(verdict.expected.name).figure);
  int digits = 7;
  if (verdict.lower_bound) return show(*verdict.lower_bound, as_share, digits) + " or more";
  while (
      !verdict.passed && !verdict.unproven && digits < 17 &&
      meets(verdict.expected, std::strtod(show(verdict.found, false, digits).c_str(), nullptr)) &&
      !std::isnan(verdict.found)) {
    ++digits;
  }
  return show(verdict.found, as_share, digits);
}

// "at least 85%", "47000 within 4%".
std::string describe(const Expectation& expected) {
  constexpr int digits = 12;
  const bool as_share = is_share(split_statistic(expected.name).figure);
  std::vector<std::string> parts;
  if (expected.value) {
    std::string text = show(*expected.value, as_share, digits);
    if (expected.abs) text += " +- " + show(*expected.abs, as_share, digits);
    if (expected.rel) text += " within " + show(*expected.rel, true, digits);
    parts.push_back(expected.abs || expected.rel ? text : "exactly " + text);
  }
  if (expected.min) parts.push_back("at least " + show(*expected.min, as_share, digits));
  if (expected.max) parts.push_back("at most " + show(*expected.max, as_share, digits));
  return join(parts, " and ");
}

std::string what_is_unproven(const Verdict& verdict) {
  if (!verdict.unproven) return "";
  const Statistic statistic = split_statistic(verdict.expected.name);
  const auto [low, high] = *verdict.unproven;
  if (!std::isfinite(high - low)) {
    return fmt::format(", which takes {} or more replications to show",
                       runs_to_bound(statistic.share().value()));
  }
  const bool as_share = is_share(statistic.figure);
  return fmt::format(", but the runs show only {} to {}. Raise `replications`",
                     show(low, as_share, 4), show(high, as_share, 4));
}

}  // namespace

std::vector<Finding> CheckedScenario::findings() const {
  std::vector<Finding> all;
  all.reserve(verdicts.size() + shifts.size());
  for (const Verdict& verdict : verdicts) {
    all.push_back({"expect", verdict.expected.name, verdict.passed, verdict.found,
                   show_found(verdict), describe(verdict.expected) + what_is_unproven(verdict)});
  }
  for (const Shift& shift : shifts) {
    const bool as_share = is_share(shift.figure);
    std::string found = show(shift.after, as_share, 7);
    if (shift.before != 0 && !std::isnan(shift.after))
      found += fmt::format(" ({:+.3g}%)", (shift.after / shift.before - 1) * 100);
    all.push_back({"baseline", shift.figure, shift.passed(), shift.after, found,
                   show(shift.before, as_share, 7) + " +- " + show(shift.allowed, as_share, 3)});
  }
  if (lacks_baseline)
    all.push_back({"baseline", "entry", false, std::nan(""), "none",
                   "one in the baseline; add it with --update"});
  return all;
}

bool CheckedScenario::passed() const {
  const std::vector<Finding> all = findings();
  return std::all_of(all.begin(), all.end(), [](const Finding& finding) { return finding.passed; });
}

}  // namespace racksim
