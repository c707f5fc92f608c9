// The values and points of a sweep.
#include "study/sweep/grid.hpp"

#include <gmock/gmock.h>

#include "racksim/input_error.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<std::string> values_of(const std::string& text) {
  return parse_axis(text, {}).values;
}

TEST(Grid, RangesIncludeTheirEndAndKeepTheirUnit) {
  EXPECT_THAT(values_of("k=0:16:8"), ElementsAre("0", "8", "16"));
  EXPECT_THAT(values_of("k=0.1:0.3:0.1"), ElementsAre("0.1", "0.2", "0.3"));
  EXPECT_THAT(values_of("k=0:3%:1.5%"), ElementsAre("0%", "1.5%", "3%"));
  EXPECT_THAT(values_of("k=30s:2min:45s,1h"), ElementsAre("30s", "1.25min", "2min", "1h"));
  EXPECT_THAT(values_of("k=1TB/s:2TB/s:1TB/s"), ElementsAre("1TB/s", "2TB/s"));
  EXPECT_THAT(values_of("k=4:0:3"), ElementsAre("4", "1", "0"));
  EXPECT_THAT(values_of("k=null, {a: 1, b: 2}, \"32,768\""),
              ElementsAre("null", "{a: 1, b: 2}", "\"32,768\""));
}

TEST(Grid, BadAxesNameTheRemedy) {
  for (const auto& [text, advice] : {std::pair("k", "expected KEY=A,B,C"),
                                     {"k=1:5", "expected FROM:TO:STEP"},
                                     {"k=1:5:0", "more than 0"},
                                     {"k=1:5min:1", "each with its unit"},
                                     {"k=1,,2", "is empty"},
                                     {"k=1,024,2,048", "Write 1024"},
                                     {"k=0:1e9:1", "at most 100,000 points"}}) {
    EXPECT_THAT([axis = text] { values_of(axis); }, ThrowsMessage<InputError>(HasSubstr(advice)));
  }
  EXPECT_THAT(
      [] {
        Grid({{"a", {"1"}}, {"b", {"1", "2"}}}, true);
      },
      ThrowsMessage<InputError>(HasSubstr("as many each")));
  EXPECT_THAT(
      [] {
        Grid({{"a", {"1"}}, {"a", {"2"}}}, false);
      },
      ThrowsMessage<InputError>(HasSubstr("varied twice")));
}

TEST(Grid, CombinesOrZips) {
  const std::vector<Axis> axes{{"a", {"1", "2"}}, {"b", {"x", "y"}}};
  EXPECT_EQ(Grid(axes, false).size(), 4);
  EXPECT_EQ(Grid(axes, false).describe(1), "a=1 b=y");
  EXPECT_EQ(Grid(axes, true).size(), 2);
  EXPECT_EQ(Grid(axes, true).describe(1), "a=2 b=y");
}

}  // namespace
}  // namespace racksim::testing
