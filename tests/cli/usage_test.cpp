// Bad usage of each command.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(Usage, ErrorsAreStatusTwoWithARemedy) {
  const std::vector<std::pair<std::string, std::string>> rows = {
      {"", "name a command: run, serve, size"},
      {"rnu", "unknown command 'rnu'; did you mean 'run'?"},
      {"--seed 1 run llama3-16k", "racksim --help"},
      {"run", "SCENARIO is required. See racksim run --help"},
      {"run llama3", "did you mean 'llama3-16k'?"},
      {"run missing.yaml", "there is no file 'missing.yaml'"},
      {"run llama3-16k seed=1", "run does not expect 'seed=1'"},
      {"run llama3-16k --seeds 1", "run has no flag '--seeds'; did you mean '--seed'?"},
      {"run llama3-16k --seed", "--seed"},
      {"run llama3-16k --seed -1", "--seed: seed: found '-1'"},
      {"run llama3-16k --replications 0", "--replications: replications: found '0'"},
      {"run llama3-16k --jobs 0", "--jobs: found '0'; expected a whole number from 1"},
      {"run llama3-16k --format xml", "--format: found 'xml'; expected text, json, csv or xlsx"},
      {"run llama3-16k -o missing/a", "missing/a: cannot write it"},
      {"run llama3-16k --events-replication 1", "Add --events FILE"},
      {"run llama3-16k --events a --replications 2 --events-replication 2", "from 0 to 1"},
      {"size", "Add --gpus N"},
      {"size --gpus 0", "--gpus: job.gpus: found '0'"},
      {"size --gpus 64 --platform catalin", "did you mean 'catalina'?"},
      {"validate .", "this directory holds no .yaml"},
      {"check llama3-16k --set expect=null", "there is nothing to check"},
      {"init --from prometheus-32", "did you mean 'prometheus-32k'?"},
      {"init a.yaml -o b.yaml", "Give one of them"},
      {"run llama3-16k --format dot", "expected text, json, csv or xlsx"},
      {"compare llama3-16k h100-32k --zip", "--zip: it has no effect alone"},
      {"compare llama3-16k --vary seed=1,2", "seed: paired runs share it"},
      {"sensitivity llama3-16k --vary seed=1,2", "seed: paired runs share it"},
      {"sensitivity llama3-16k --figure goodput.p5", "Name the figure alone"},
      {"sensitivity llama3-16k --replications 1 --figure power.drops", "gives it no value"},
      {"optimize llama3-16k --vary seed=1,2 --maximize goodput --require 'interruptions<1'",
       "expected FIGURE>=VALUE or FIGURE<=VALUE"},
      {"topology", "SCENARIO is required"},
      {"topology distance --format svg", "expected text, json, csv or dot"},
      {"schema --format csv", "expected json or markdown"}};
  const Scratch scratch;
  for (const auto& [arguments, message] : rows) {
    const Outcome outcome = scratch.shell("racksim " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, AllOf(StartsWith("error: "), HasSubstr(message)));
  }
  EXPECT_TRUE(scratch.files().empty());
}

}  // namespace
}  // namespace racksim::testing
