// Other programs, as racksim runs them.
#include "io/program_call.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

namespace racksim {
namespace {

TEST(ProgramCall, PassesEachWordAsItIs) {
  EXPECT_EQ(call_program({"printf", "[%s]", "a b", "", "\"c\"", "$HOME", "\xff"}).output,
            "[a b][][\"c\"][$HOME][\xff]");
}

TEST(ProgramCall, GivesNoStandardInput) {
  EXPECT_EQ(call_program({"readlink", "/proc/self/fd/0"}).output, "/dev/null\n");
}

TEST(ProgramCall, CapturesMoreOfBothOutputsThanAPipeHolds) {
  const ProgramOutcome outcome =
      call_program({"/bin/sh", "-c", "head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero"});
  EXPECT_TRUE(outcome.succeeded);
  EXPECT_EQ(outcome.output.size(), 200'000U);
  EXPECT_EQ(outcome.errors.size(), 300'000U);
}

TEST(ProgramCall, TellsAMissingProgramFromOneThatFails) {
  EXPECT_FALSE(call_program({"no-such-program"}).found);
  EXPECT_FALSE(call_program({"/no/such/program"}).found);
  for (const char* script : {"exit 127", "kill -KILL $$"}) {
    const ProgramOutcome outcome = call_program({"sh", "-c", script});
    EXPECT_TRUE(outcome.found) << script;
    EXPECT_FALSE(outcome.succeeded) << script;
  }
}

TEST(ProgramCall, WithholdsVariablesByTheBeginningsOfTheirNames) {
  const auto names = {"CALL_A_1", "CALL_A_2", "CALL_B", "CALL_B_1"};
  for (const char* name : names) ::setenv(name, "x=y", 1);
  EXPECT_EQ(call_program({"sh", "-c", "env | grep ^CALL_"}, {"CALL_A_", "CALL_B="}).output,
            "CALL_B_1=x=y\n");
  for (const char* name : names) ::unsetenv(name);
}

}  // namespace
}  // namespace racksim
