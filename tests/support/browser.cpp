#include "support/browser.hpp"

#include <gtest/gtest.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

// Chromium refuses to start as root with its sandbox.
constexpr const char* browse = R"sh(
  sandbox=; if [ "$(id -u)" = 0 ]; then sandbox=--no-sandbox; fi
  chromium --headless $sandbox --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile" \
    --enable-logging=stderr --window-size=920,600 --virtual-time-budget=5000 --dump-dom page.html)sh";

// The exception ends the test from within a helper, and GoogleTest takes it as already reported.
void skip_without_browser() {
  if (Scratch().shell("chromium --version").status == 0) return;
  [] { GTEST_SKIP() << "needs the browser chromium"; }();
  throw ::testing::AssertionException({::testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
}

}  // namespace

nlohmann::json LoadedPage::values(const std::string& id, int index, const char* part) const {
  nlohmann::json parts = nlohmann::json::array();
  for (const nlohmann::json& point : dataset(id, index).at("data")) parts.push_back(point.at(part));
  return parts;
}

LoadedPage load_page(const std::string& html) {
  const std::string charset = R"(<meta charset="utf-8">)";
  std::string probed = html;
  probed.insert(html.find(charset) + charset.size(),
                "<script>" + read_file(source_path("tests/support/probe.js")) + "</script>");
  const Scratch scratch;
  skip_without_browser();
  scratch.write("page.html", probed);
  const Outcome outcome = scratch.shell(browse);

  const auto from = outcome.out.find(R"({"requests")");
  if (from == std::string::npos) throw std::runtime_error("the page did not load:\n" + outcome.err);
  LoadedPage page;
  page.found = nlohmann::json::parse(outcome.out.substr(from, outcome.out.rfind('}') + 1 - from));
  for (const std::string& line : split(outcome.err, '\n')) {
    if (const auto at = line.find("CONSOLE"); at != std::string::npos)
      page.problems.push_back(line.substr(at));
  }
  for (const std::string address : page.found.at("requests"))
    page.problems.push_back("request for " + address);
  for (const auto& [id, chart] : page.found.at("charts").items()) {
    if (chart.at("hasColour") == false) page.problems.push_back("blank chart " + id);
    if (chart.at("x").at("title").get<std::string>().empty())
      page.problems.push_back("no axis title in " + id);
  }
  return page;
}

}  // namespace racksim::testing
