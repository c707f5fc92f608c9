// The guides, run as they are written.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

// Runs each block marked `sh`, in one folder.
class Guide : public ::testing::TestWithParam<const char*> {};

TEST_P(Guide, CommandsWork) {
  const std::string script = code_blocks(std::string("docs/") + GetParam() + ".md", "sh");
  ASSERT_THAT(script, HasSubstr("racksim"));
  Scratch().succeed(script);
}

INSTANTIATE_TEST_SUITE_P(Docs, Guide,
                         ::testing::Values("guide-planner", "guide-ci", "uncertainty",
                                           "calibration", "forecasting"),
                         [](const auto& guide) { return split(guide.param, '-').back(); });

}  // namespace
}  // namespace racksim::testing
