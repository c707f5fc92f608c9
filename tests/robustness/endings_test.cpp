// However a command is cut short, it says why, returns the right status, and leaves no half-written
// file and no process.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Invocation {
  std::string name;
  std::string command;
  std::vector<std::string> file_flags;
  std::string long_flags;  // They make it last longer than any test.
};

std::ostream& operator<<(std::ostream& out, const Invocation& invocation) {
  return out << invocation.name;
}

// Starts the command in a group of its own, and holds the group still at a moment when it has a
// worker. After `action` it goes on. The script's status is the command's, and its output is what
// is left of the group.
constexpr const char* disturbance = R"(
  setsid env --default-signal {} &
  program=$!
  while kill -0 $program; do
    kill -STOP -- -$program 2>/dev/null
    worker=$(pgrep --oldest --runstates T --parent $program) && break
    kill -CONT -- -$program 2>/dev/null
    sleep 0.01
  done
  {}
  kill -CONT -- -$program 2>/dev/null
  wait $program
  status=$?
  left() {{ pgrep --list-full --runstates D,R,S,T --pgroup $program; }}
  for _ in $(seq 200); do left >/dev/null && sleep 0.05 || break; done
  left && kill -KILL -- -$program
  exit $status)";

class Ending : public ::testing::TestWithParam<Invocation> {
 protected:
  Ending() {
    scratch.write("base.yaml", R"(
duration: 10d
replications: 2
faults: {classes: {tray: {component: host, mtbf: 10d, repair: 1h}}}
job: {gpus: 128}
)");
    scratch.succeed("racksim run base.yaml --outages log.csv; mkdir out");
  }

  // Each file that the command can write already holds something.
  Outcome disturb(const std::string& action) const {
    std::string command = fmt::format("racksim {} {}", GetParam().command, GetParam().long_flags);
    for (const std::string& flag : GetParam().file_flags) {
      scratch.write("out/old" + flag, "old");
      command += fmt::format(" {0} out/old{0}", flag);
    }
    const std::string before = folders();
    Outcome outcome = scratch.shell(fmt::format(disturbance, command, action));
    EXPECT_THAT(outcome.out, IsEmpty()) << "these processes were left";
    EXPECT_EQ(folders(), before);
    return outcome;
  }

  std::string folders() const { return scratch.succeed("find . -type f -exec cksum {} + | sort"); }

  Scratch scratch;
};

TEST_P(Ending, ByAKilledWorker) {
  const Outcome outcome = disturb("kill -KILL $worker");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("error: a worker was ended by signal 9"));
}

// A terminal sends it to the whole group.
TEST_P(Ending, ByCtrlC) {
  const Outcome outcome = disturb("kill -INT -- -$program");
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_EQ(outcome.err, "\nracksim: interrupted\n");
}

TEST_P(Ending, BySigtermToTheProgramAlone) {
  const Outcome outcome = disturb("kill -TERM $program");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.err, HasSubstr("racksim: terminated\n"));
}

// A limit on the size of files stands in for a full disk. The message goes through a pipe, which it
// does not limit. The first run fills the store, so that the file is what fails.
TEST_P(Ending, ByAFullDisk) {
  const Outcome printed = scratch.shell("racksim " + GetParam().command + " >/dev/full");
  EXPECT_EQ(printed.status, 3);
  EXPECT_THAT(printed.err, HasSubstr("cannot write standard output: No space left on device"));

  scratch.write("out/old", "old");
  const std::string before = folders();
  for (const std::string& flag : GetParam().file_flags) {
    const Outcome outcome = scratch.shell(fmt::format(
        "(ulimit -f 0; racksim {} {} out/old 2>&1 >/dev/null) | cat", GetParam().command, flag));
    EXPECT_EQ(outcome.status, 3) << flag;
    EXPECT_THAT(outcome.out, HasSubstr("error: cannot write out/old: File too large"));
    EXPECT_EQ(folders(), before) << flag;
  }
}

// The reader has gone before the command starts.
TEST_P(Ending, ByAClosedPipe) {
  std::vector<std::string> ways{">&3"};
  for (const std::string& flag : GetParam().file_flags) {
    if (flag != "-o") ways.push_back(flag + " /dev/stdout -o /dev/null >&3");
  }
  for (const std::string& way : ways) {
    const Outcome outcome = scratch.shell(
        fmt::format("exec 3> >(true); wait $!; racksim {} {}", GetParam().command, way));
    EXPECT_EQ(outcome.status, 3) << way;
    EXPECT_THAT(outcome.err, HasSubstr("error: cannot write standard output: Broken pipe"));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Each, Ending,
    ::testing::Values(Invocation{"run",
                                 "run base.yaml",
                                 {"-o", "--html", "--timeline", "--events", "--outages"},
                                 "--set duration=10y --replications 10000"},
                      Invocation{"sweep",
                                 "sweep base.yaml --vary seed=1,2,3 --store kept",
                                 {"-o", "--html"},
                                 "--set duration=10y --replications 10000"},
                      Invocation{
                          "optimize",
                          "optimize base.yaml --vary cluster.spares.domains=0,1 --maximize goodput",
                          {"-o", "--html"},
                          "--set duration=10y --replications 10000"}));

// Apart, so that the tests in which a fit runs to its end can be labelled slow.
INSTANTIATE_TEST_SUITE_P(Fitting, Ending,
                         ::testing::Values(Invocation{
                             "fit",
                             "fit log.csv --hosts 108 --gpus-per-host 2 --model poisson",
                             {"-o", "--html"},
                             "--hosts 20000 --jobs 1"}));

TEST(Outputs, SpareEachFileThatTheScenarioExtends) {
  const Scratch scratch;
  scratch.write("in/top.yaml", "extends: ../middle.yaml\nexpect: {goodput: {min: 0}}\n");
  scratch.write("middle.yaml", "extends: base.yaml\n");
  const std::string base = "duration: 1d\nreplications: 1\njob: {gpus: 128}\n";
  scratch.write("base.yaml", base);
  scratch.succeed("ln -s base.yaml link");
  for (const std::string command :
       {"run in/top.yaml -o", "run in/top.yaml --events", "run in/top.yaml --outages",
        "run in/top.yaml --timeline", "run in/top.yaml --html", "run - <middle.yaml -o",
        "size in/top.yaml -o", "topology in/top.yaml -o", "check in --junit",
        "compare prometheus-32k in/top.yaml -o", "sensitivity in/top.yaml --html",
        "sweep in/top.yaml --vary seed=1,2 -o",
        "optimize in/top.yaml --vary seed=1,2 --maximize goodput -o"}) {
    const Outcome outcome = scratch.shell("racksim " + command + " link");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("'link' is the scenario, or a file that it extends"));
  }
  EXPECT_EQ(scratch.read("base.yaml"), base);
  EXPECT_THAT(scratch.files(), ElementsAre("base.yaml", "in", "link", "middle.yaml"));
}

}  // namespace
}  // namespace racksim::testing
