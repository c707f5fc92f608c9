// Numbers, columns and cells as the reports write them.
#include "report/text/text_layout.hpp"

#include <gtest/gtest.h>

#include "base/statistics.hpp"
#include "report/csv/csv.hpp"

namespace racksim {
namespace {

using Shown = std::pair<std::string, std::string>;

TEST(TextLayout, Numbers) {
  EXPECT_EQ(fixed(-123456.789, 1), "-123,456.8");
  EXPECT_EQ(readable(47123.4), "47,123");
  EXPECT_EQ(readable(0.012345), "0.0123");
  EXPECT_EQ(readable(unknown), "none");
  EXPECT_EQ(percent(0.95649, 1), "95.6%");
  EXPECT_EQ(percent(1e-9), "<0.01%");
  EXPECT_EQ(percent(0), "0.00%");
}

TEST(TextLayout, AnIntervalHasTheDigitsThatTellItsEndsApart) {
  EXPECT_EQ(mean_and_interval({0.95, 0.94998, 0.95002}, true),
            Shown("95.000%", "94.998% to 95.002%"));
  EXPECT_EQ(mean_and_interval({47000.4, 46800, 47200.8}, false),
            Shown("47,000", "46,800 to 47,201"));
  EXPECT_EQ(mean_and_interval({3, unknown, unknown}, false), Shown("3", ""));
}

TEST(TextLayout, ABarShowsEvenATrace) {
  EXPECT_EQ(bar(0.625, 4), "██▌");
  EXPECT_EQ(bar(1e-9, 4), "▏");
  EXPECT_EQ(bar(0, 4), "");
}

TEST(TextLayout, ColumnsAlignByCharacters) {
  EXPECT_EQ(columns({{"éé", "1"}, {"a\n", "22"}}, "lr"), "  éé    1\n  a\\n  22\n");
  EXPECT_EQ(shortened("éééééé", 5), "éé...");
  EXPECT_EQ(shortened("ééééé", 5), "ééééé");
}

TEST(TextLayout, AWideCharacterTakesTwoColumnsAndAnAccentNone) {
  EXPECT_EQ(columns({{"机房", "1"}, {"e\u0301", "2"}, {"abc", "3"}}, "lr", ""),
            "机房  1\ne\u0301     2\nabc   3\n");
  EXPECT_EQ(shortened("机房机房", 8), "机房机房");
  EXPECT_EQ(shortened("机房机房", 6), "机...");
  EXPECT_EQ(shortened("ae\u0301cdef", 5), "ae\u0301...");
  const std::string line(79, 'a');
  EXPECT_EQ(wrap(line + "机", ""), line + "\n机\n");
  EXPECT_EQ(wrap(line + "e\u0301", ""), line + "e\u0301\n");
}

TEST(TextLayout, WrapsAtSpacesOrElseAtTheEdge) {
  const std::string line(78, 'a');
  EXPECT_EQ(wrap(line + " b", ""), line + " b\n");
  EXPECT_EQ(wrap(line + " b", "  "), "  " + line + "\n  b\n");
  EXPECT_EQ(wrap(line + "é b", "  "), "  " + line + "\n  é b\n");
}

TEST(Csv, CellsStayText) {
  EXPECT_EQ(rows_csv({{"plain", "a,b", "say \"hi\"", "=1+1", " @x", "-2", "two\nlines"}}),
            "plain,\"a,b\",\"say \"\"hi\"\"\",'=1+1,' @x,'-2,two\\nlines\n");
}

}  // namespace
}  // namespace racksim
