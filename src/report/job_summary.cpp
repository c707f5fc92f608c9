#include "report/job_summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace racksim {
namespace {

// Only within code does GitHub leave addresses, mentions and emoji alone. The entities keep
// Markdown from reading anything between the tags.
std::string as_code(const std::string& text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool is_markup =
        std::string_view("&<>|`*_~[]\\$!").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return "<code>" + escaped + "</code>";
}

}  // namespace

std::string check_summary(const std::vector<CheckedScenario>& scenarios, const std::string& error) {
  const bool passed = error.empty() && std::ranges::all_of(scenarios, &CheckedScenario::passed);
  std::string text = fmt::format("### racksim check {}\n\n", passed ? "passed" : "failed");
  for (const std::string& line : error.empty() ? std::vector<std::string>{} : split(error, '\n'))
    text += as_code(line) + "\n\n";
  std::string rows;
  for (const CheckedScenario& scenario : scenarios) {
    std::int64_t steady = 0;
    for (const Finding& finding : scenario.findings()) {
      const bool is_expected = finding.against == "expect";
      if (finding.passed && !is_expected) {
        ++steady;
        continue;
      }
      const char* const failure = is_expected ? "**missed**" : "**moved**";
      rows += fmt::format("| {} | {} | {} | {} | {} |\n", finding.passed ? "met" : failure,
                          as_code(scenario.name), as_code(finding.figure), as_code(finding.shown),
                          as_code(finding.expected));
    }
    if (steady > 0)
      rows += fmt::format("| steady | {} | {} | | the baseline |\n", as_code(scenario.name),
                          counted(steady, "figure"));
  }
  if (rows.empty()) return text;
  return text + "| verdict | scenario | figure | found | expected |\n|---|---|---|--:|---|\n" +
         rows + "\n";
}

}  // namespace racksim
