#include "report/junit.hpp"

#include <fmt/format.h>

#include <fstream>

#include "base/text.hpp"

namespace racksim {
namespace {

constexpr std::string_view junit_opening =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"racksim check\"";

// Some readers insist on a time. It is always 0, so that the same input gives the same bytes.
constexpr std::string_view no_test_time = R"(time="0")";

struct CaseCounts {
  int tests = 0;
  int failures = 0;
  int errors = 0;

  std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" {})", tests, failures, errors,
                       no_test_time);
  }
};

// Some readers show only the message, and others, such as GitLab, only the content.
std::string problem_element(std::string_view tag, const std::string& message,
                            std::vector<std::string> lines) {
  for (std::string& line : lines) line = escape_markup(line);
  return fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", tag, escape_markup(message),
                     join(lines, "\n"));
}

std::string case_element(const std::string& suite, const std::string& name,
                         const std::string& problem) {
  return fmt::format(R"(    <testcase classname="{}" name="{}" {}{})", escape_markup(suite),
                     escape_markup(name), no_test_time,
                     problem.empty() ? "/>\n" : ">\n" + problem + "    </testcase>\n");
}

std::string suite_element(const std::string& name, const CaseCounts& counts,
                          const std::string& cases) {
  return fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", escape_markup(name),
                     counts.attributes(), cases);
}

std::string failure_element(const std::string& scenario, const Finding& finding) {
  const std::string message = fmt::format("found {}, expected {}", finding.shown, finding.expected);
  return problem_element("failure", message, {join({scenario, finding.figure, message}, ": ")});
}

}  // namespace

std::string check_junit(const std::vector<CheckedScenario>& scenarios, const std::string& error) {
  std::string suites;
  CaseCounts all;
  for (const CheckedScenario& scenario : scenarios) {
    std::string cases;
    CaseCounts counts;
    for (const Finding& finding : scenario.findings()) {
      cases += case_element(scenario.name, finding.against + " " + finding.figure,
                            finding.passed ? "" : failure_element(scenario.name, finding));
      ++counts.tests;
      counts.failures += finding.passed ? 0 : 1;
    }
    suites += suite_element(scenario.name, counts, cases);
    all.tests += counts.tests;
    all.failures += counts.failures;
  }
  if (!error.empty()) {
    const std::string suite = "racksim check";
    const std::vector<std::string> lines = split(error, '\n');
    suites += suite_element(
        suite, {.tests = 1, .errors = 1},
        case_element(suite, "runs to its end", problem_element("error", lines.front(), lines)));
    ++all.tests;
    ++all.errors;
  }
  return fmt::format("{} {}>\n{}</testsuites>\n", junit_opening, all.attributes(), suites);
}

bool is_junit_report(const std::string& path) {
  std::string opening(junit_opening.size(), ' ');
  std::ifstream(path).read(opening.data(), std::ssize(opening));
  return opening == junit_opening;
}

}  // namespace racksim
