#include "report/text/check_text.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/text/text_layout.hpp"

namespace racksim {

std::string check_text(const std::vector<CheckedScenario>& scenarios) {
  struct Count {
    std::int64_t passed = 0;
    std::int64_t all = 0;
  } expectations, guarded;
  std::string text;
  for (const CheckedScenario& scenario : scenarios) {
    const std::vector<Finding> findings = scenario.findings();
    if (findings.empty()) {
      text += fmt::format("skip {} (no expect block)\n", printable(scenario.name));
      continue;
    }
    text += fmt::format("{} {}\n", scenario.passed() ? "pass" : "FAIL", printable(scenario.name));
    std::vector<std::vector<std::string>> rows;
    for (const Finding& finding : findings) {
      const bool is_expected = finding.against == "expect";
      Count& count = is_expected ? expectations : guarded;
      count.passed += finding.passed ? 1 : 0;
      ++count.all;
      if (finding.passed && !is_expected) continue;
      const char* const failure = is_expected ? "MISSED" : "MOVED";
      rows.push_back({finding.passed ? "ok" : failure, finding.figure, finding.shown,
                      "expected " + finding.expected});
    }
    text += columns(rows, "llrl");
  }
  if (guarded.all > 0)
    text += fmt::format("{} of {} within the noise of the baseline\n", with_commas(guarded.passed),
                        counted(guarded.all, "figure"));
  if (expectations.all > 0)
    text += fmt::format("{} of {} met\n", with_commas(expectations.passed),
                        counted(expectations.all, "expectation"));
  return text;
}

}  // namespace racksim
