// A fixture that makes reports as a user does, and opens them.
#pragma once

#include <gmock/gmock.h>

#include "results/figures.hpp"
#include "support/browser.hpp"
#include "support/program.hpp"

namespace racksim::testing {

class Reporting : public ::testing::Test {
 protected:
  using Json = nlohmann::json;

  Reporting() {
    scratch.write("small.yaml", "extends: prometheus-32k\nduration: 5d\nreplications: 8\n");
    for (const std::string name : {"rollback.yaml", "replica-recovery.yaml", "spare-domain.yaml"})
      scratch.write(name, read_file(source_path("tests/cases/" + name)));
  }

  std::string output_of(const std::string& script, int status = 0) const {
    const Outcome outcome = scratch.shell(script);
    EXPECT_EQ(outcome.status, status) << script << "\n" << outcome.err;
    return outcome.out;
  }

  // Sets `result` and `page` from one command. The page must be free of problems, and framed as
  // every report is.
  void open(const std::string& arguments, int status = 0) {
    result =
        Json::parse(output_of("racksim " + arguments + " --format json --html r.html", status));
    page = load_page(scratch.read("r.html"));
    EXPECT_THAT(page.problems, ::testing::IsEmpty());
    EXPECT_EQ(page.found.at("title"), page.found.at("answer"));
    const std::vector<std::string> headings = page.found.at("headings");
    ASSERT_GE(headings.size(), 2);
    EXPECT_EQ(headings.end()[-2], "Assumptions and their sources");
    EXPECT_EQ(headings.back(), "To make this again");
  }

  static std::string bucket_labelled(const std::string& label) {
    const auto found = std::ranges::find(ledger_figures(), label, &Figure::label);
    return found == ledger_figures().end() ? label : found->name;
  }

  std::string shown(const char* part) const { return page.found.at(part); }

  void expect_its_command_makes_it_again() const {
    const std::string first = scratch.read("r.html");
    output_of("rm r.html && " + shown("command"));
    EXPECT_TRUE(scratch.read("r.html") == first) << shown("command");
  }

  Scratch scratch;
  Json result;
  LoadedPage page;
};

}  // namespace racksim::testing
