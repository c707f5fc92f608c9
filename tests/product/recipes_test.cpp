// docs/recipes.md, run as it is written.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

// Debian's modules are for Debian's interpreter, which need not be the first on the PATH.
const std::string python = "/usr/bin/python3";

TEST(Recipes, TheCommandsWork) {
  EXPECT_THAT(Scratch().succeed(code_blocks("docs/recipes.md", "sh")),
              ::testing::HasSubstr("what-if.yaml"));
}

TEST(Recipes, TheSchemaAcceptsWhatIsShippedAndMarksAMisspeltKey) {
  const Scratch scratch;
  if (scratch.shell(python + " -c 'import jsonschema, yaml'").status != 0)
    GTEST_SKIP() << "needs the packages python3-jsonschema and python3-yaml";
  scratch.write("misspelt.yaml", "job: {gpu: 64}");
  scratch.write("marked.py", R"(
import json, sys, jsonschema, yaml
schema = json.load(open("schema.json"))
validator = jsonschema.validators.validator_for(schema)
validator.check_schema(schema)
for path in sys.argv[1:]:
    # An editor reads a date as text, and PyYAML does not.
    if not validator(schema).is_valid(json.loads(json.dumps(yaml.safe_load(open(path)), default=str))):
        print(path)
)");
  EXPECT_EQ(scratch.succeed("racksim schema -o schema.json; racksim init starter.yaml\n" + python +
                            " marked.py *.yaml '" + source_path("scenarios") + "'/*.yaml"),
            "misspelt.yaml\n");
}

}  // namespace
}  // namespace racksim::testing
