// The help, the man page, the completion and colour.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::StartsWith;

std::vector<std::string> lines_from(const Scratch& scratch, const std::string& script) {
  const std::string text(trim(scratch.succeed(script)));
  return text.empty() ? std::vector<std::string>{} : split(text, '\n');
}

// From the help, so that a new command is tested without being named here.
std::vector<std::string> listed_commands() {
  auto names = lines_from(
      Scratch(), R"(racksim --help | sed -n '/^Subcommands:/I,$s/^  \([a-z]\+\) .*/\1/p')");
  EXPECT_THAT(names, IsSupersetOf({"run", "sensitivity", "schema"}));
  return names;
}

std::vector<std::string> listed_flags(const std::string& command) {
  return lines_from(
      Scratch(), "racksim " + command + R"( --help | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')");
}

std::string example_of(const std::string& command) {
  return std::string(
      trim(Scratch().succeed("racksim " + command + " --help | sed -n 's/^Example: //p'")));
}

TEST(Help, EachCommandHasAnExampleThatWorks) {
  // The files that the examples name.
  const std::string files = R"(
    mkdir scenarios
    echo '{extends: prometheus-32k, expect: null, duration: 2d, warmup: 0s, replications: 5}' |
      tee what-if.yaml > scenarios/site.yaml
    racksim check scenarios --baseline baseline.json --update
    racksim run what-if.yaml --set job.gpus=2048 --set duration=30d --outages outages.csv
  )";
  const Scratch scratch;
  scratch.succeed(files);
  for (const std::string& command : listed_commands()) {
    const std::string example = example_of(command);
    ASSERT_THAT(example, StartsWith("racksim " + command));
    std::string script = "dot() { grep graph; }\n";
    // To keep this quick, the built-in scenarios are cut as short as those files.
    if (::testing::Value(listed_flags(command), Contains("--replications")))
      script +=
          R"(racksim() { command racksim "$@" --set duration=2d --set warmup=0s --replications 5; }; )";
    // It has to be still serving when its time is up.
    if (command == "serve")
      script += R"(racksim() { timeout 1 racksim "$@" --no-open; [ $? = 124 ] || exit 2; }; )";
    if (command == "init") script += "mkdir empty; cd empty; ";
    // So short a run may miss a target, which is status 1.
    const Outcome outcome = scratch.shell(script + example);
    EXPECT_LE(outcome.status, 1) << example << "\n" << outcome.err;
  }
}

TEST(Help, IsAlsoACommand) {
  const Scratch scratch;
  EXPECT_EQ(scratch.succeed("racksim help fit"), scratch.succeed("racksim fit --help"));
}

TEST(ManPage, HasEachFlagAndExampleAsAShellTakesThem) {
  const Scratch scratch;
  if (scratch.shell("command -v groff").status != 0) GTEST_SKIP() << "needs groff";
  const Outcome page = scratch.shell("zcat '" + build_path("racksim.1.gz") +
                                     "' | groff -man -ww -Tutf8 -P-cbou -rLL=300n");
  EXPECT_EQ(page.err, "");
  for (const std::string& command : listed_commands()) {
    const auto begin = page.out.find("\n   " + command + "\n");
    const auto end = page.out.find(example_of(command) + "\n", page.out.find("Example:", begin));
    ASSERT_NE(end, std::string::npos) << command;
    for (const std::string& flag : listed_flags(command))
      EXPECT_THAT(page.out.substr(begin, end - begin) + " --help", HasSubstr(" " + flag));
  }
}

class Completion : public ::testing::Test {
 protected:
  // For the last of the words, which are split as bash splits them.
  std::vector<std::string> offers(const std::string& words) const {
    return lines_from(
        scratch, "source '" + build_path("racksim.bash") + "'; COMP_WORDS=(racksim " + words + R"()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _racksim racksim "${COMP_WORDS[-1]#=}" "${COMP_WORDS[-2]}" || true
      printf '%s\n' "${COMPREPLY[@]}")");
  }

  Scratch scratch;
};

TEST_F(Completion, OffersEachCommandAndItsFlags) {
  EXPECT_THAT(offers("''"), IsSupersetOf(listed_commands()));
  EXPECT_THAT(offers("help sw"), ElementsAre("sweep"));
  for (const std::string& command : listed_commands())
    EXPECT_THAT(offers(command + " --"),
                ::testing::UnorderedElementsAreArray(listed_flags(command)));
  EXPECT_THAT(offers("nonsense ''"), IsEmpty());
}

TEST_F(Completion, OffersScenariosFilesAndValues) {
  scratch.write("llama plan.yaml", "");
  scratch.write("llamas/a.yaml", "");
  EXPECT_THAT(offers("run --no-shortcuts lla"),
              ::testing::UnorderedElementsAre("llama plan.yaml", "llamas", "llama3-16k"));
  EXPECT_THAT(offers("run -o llama"),
              AllOf(Contains("llama plan.yaml"), Not(Contains("llama3-16k"))));
  EXPECT_THAT(offers("sweep --store lla"), ElementsAre("llamas"));
  EXPECT_THAT(offers("topology --format ''"), ElementsAre("text", "json", "csv", "dot"));
  EXPECT_THAT(offers("run --format = j"), ElementsAre("json"));
  EXPECT_THAT(offers("run --format ="), ElementsAre("text", "json", "csv", "xlsx"));
  EXPECT_THAT(offers("size --platform san"), ElementsAre("san-miguel"));
  EXPECT_THAT(offers("run --seed ''"), IsEmpty());
  EXPECT_THAT(offers("run --set name = lla"), IsEmpty());
}

TEST(Colour, IsOnlyOnATerminalAndNeverUnderNoColor) {
  const auto shown = [](const std::string& variables, const std::string& command) {
    return Scratch()
        .shell("unset NO_COLOR COLORTERM; TERM=xterm " + variables + " script -qec '" + command +
               "' /dev/null")
        .out;
  };
  const auto is_coloured = AllOf(StartsWith("\x1b[31m"), HasSubstr("unknown command"));
  const auto is_plain = AllOf(StartsWith("error: unknown command"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(shown("", "racksim rnu"), is_coloured);
  EXPECT_THAT(shown("NO_COLOR=", "racksim rnu"), is_coloured);
  EXPECT_THAT(shown("NO_COLOR=1", "racksim rnu"), is_plain);
  EXPECT_THAT(shown("NO_COLOR=1 COLORTERM=truecolor", "racksim rnu"), is_plain);
  EXPECT_THAT(shown("TERM=dumb", "racksim rnu"), is_plain);
  EXPECT_THAT(shown("", "racksim rnu 2> log; cat log"), is_plain);
  EXPECT_THAT(
      shown("NO_COLOR=1", "racksim check llama3-16k --replications 2"),
      AllOf(HasSubstr("expectations met"), Not(::testing::ContainsRegex("\x1b\\[[0-9;]*m"))));
}

}  // namespace
}  // namespace racksim::testing
