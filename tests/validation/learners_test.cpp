// Table 1 of Decoupled DiLoCo, against the scenario that stands for it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <array>
#include <cmath>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

using GoodputRow = std::array<double, 5>;

// In percent. The rows are of 1, 2, 4, 8 and 16 learners.
constexpr std::array<GoodputRow, 5> reported_goodput{{{88, 80, 69, 58, 40},
                                                      {94, 88, 80, 70, 54},
                                                      {96, 93, 89, 82, 73},
                                                      {98, 96, 94, 88, 80},
                                                      {99, 98, 96, 93, 86}}};

std::vector<GoodputRow> simulated_goodput(const std::string& flags) {
  const auto sweep = nlohmann::json::parse(
      Scratch().succeed(fmt::format("racksim sweep '{}' --format json {}",
                                    source_path("tests/validation/decoupled-diloco.yaml"), flags)));
  std::vector<GoodputRow> rows(sweep.at("points").size() / 5);
  for (std::size_t point = 0; point < 5 * rows.size(); ++point)
    rows[point / 5][point % 5] =
        100 * sweep.at("points").at(point).at("metrics").at("goodput").at("mean").get<double>();
  return rows;
}

double squared_error(const GoodputRow& ours, const GoodputRow& theirs) {
  double sum = 0;
  for (std::size_t size = 0; size < ours.size(); ++size)
    sum += std::pow(ours[size] - theirs[size], 2);
  return sum;
}

TEST(DecoupledDiloco, TheStopIsTheOneThatFitsOneLearnerBest) {
  const std::vector<GoodputRow> by_stop = simulated_goodput(
      "--vary job.recovery.replica.stall=19s,21s,23s "
      "--vary job.gpus=150k,300k,600k,1.2M,2.4M");
  const auto error = [&](int row) { return squared_error(by_stop.at(row), reported_goodput[0]); };
  EXPECT_LT(error(1), std::min(error(0), error(2)));
}

TEST(DecoupledDiloco, TheOtherRowsArePredictedWithinThreePoints) {
  const std::vector<GoodputRow> ours = simulated_goodput("");
  ASSERT_EQ(ours.size(), reported_goodput.size());
  double sum = 0;
  std::string table;
  for (std::size_t row = 0; row < ours.size(); ++row) {
    if (row > 0) sum += squared_error(ours[row], reported_goodput[row]);
    table += fmt::format("| {} |", 1 << row);
    for (std::size_t size = 0; size < ours[row].size(); ++size)
      table += fmt::format(" {}, {:.1f} |", reported_goodput[row][size], ours[row][size]);
    table += '\n';
  }
  const double root_mean_square = std::sqrt(sum / 20);
  EXPECT_LE(root_mean_square, 3);
  table += fmt::format("\nThe predicted cells are {:.1f} points off (root mean square).",
                       root_mean_square);
  EXPECT_TRUE(read_file(source_path("docs/validation.md")).find(table) != std::string::npos)
      << "docs/validation.md should have\n"
      << table;
}

}  // namespace
}  // namespace racksim::testing
