// tools/check-includes, on a small tree of two layers.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

// What the check prints for a tree in which run/ is built on base/, and whose files hold these
// lines.
std::string complaints_of(const std::string& in_base, const std::string& in_run) {
  const Scratch scratch;
  scratch.write("src/CMakeLists.txt", "\nadd_layer(base)\nadd_layer(run ON base)\n");
  scratch.write("src/base/time.hpp", in_base + "\n");
  scratch.write("src/run/run.hpp", in_run + "\n");
  const Outcome outcome = scratch.shell(source_path("tools/check-includes") + " src");
  EXPECT_EQ(outcome.status != 0, !outcome.err.empty());
  return outcome.err;
}

TEST(Layers, IncludesMayOnlyFollowTheTargets) {
  const std::string downwards = "#include \"base/time.hpp\"";
  EXPECT_EQ(complaints_of("", downwards), "");
  EXPECT_EQ(complaints_of("#include \"run/run.hpp\"", downwards),
            "base/time.hpp:1: CMakeLists.txt does not build base on run\n");
  EXPECT_EQ(complaints_of("", ""),
            "CMakeLists.txt builds run on base, of which it includes nothing\n");
  EXPECT_EQ(complaints_of("#include <simgrid/s4u.hpp>", downwards),
            "base/time.hpp:1: only engine/ may include simgrid/s4u.hpp\n");
}

}  // namespace
}  // namespace racksim::testing
