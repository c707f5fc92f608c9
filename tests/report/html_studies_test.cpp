// The HTML reports of compare, sweep, optimize, sensitivity and fit in a browser, against their
// JSON.
#include <numeric>

#include "report/reporting.hpp"

namespace racksim::testing {
namespace {

using ::testing::Contains;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class StudyPage : public Reporting {
 protected:
  // What each element of `list` has at that JSON pointer, or null.
  static Json each(const Json& list, const std::string& pointer) {
    Json found = Json::array();
    for (const Json& element : list)
      found.push_back(element.contains(Json::json_pointer(pointer))
                          ? element.at(Json::json_pointer(pointer))
                          : Json());
    return found;
  }

  Json points(int from, int count) const {
    const Json& all = result.at("points");
    return Json::array_t(all.begin() + from, all.begin() + from + count);
  }

  // The line and the two edges of its band are three datasets.
  void expect_curve(const std::string& id, int curve, const Json& list,
                    const std::string& figure) const {
    EXPECT_EQ(page.values(id, 3 * curve), each(list, figure + "/mean"));
    EXPECT_EQ(page.values(id, 3 * curve + 1), each(list, figure + "/ci95/0"));
    EXPECT_EQ(page.values(id, 3 * curve + 2), each(list, figure + "/ci95/1"));
  }

  void expect_bars(const std::string& id, int series, const Json& list,
                   const std::string& figure) const {
    EXPECT_EQ(page.dataset(id, series).at("data"), each(list, figure + "/mean"));
    EXPECT_EQ(page.dataset(id, series).at("lows"), each(list, figure + "/ci95/0"));
    EXPECT_EQ(page.dataset(id, series).at("highs"), each(list, figure + "/ci95/1"));
  }
};

TEST_F(StudyPage, CompareShowsLevelsAndPairedChanges) {
  open("compare small.yaml --vary job.recovery.detect=1min,10s,5min");
  expect_bars("levels", 0, result.at("ranking"), "/value");
  expect_bars("changes", 0, result.at("differences"), "/metrics/goodput");
  EXPECT_EQ(page.chart("levels").at("y").at("labels"), each(result.at("ranking"), "/label"));
  for (int index = 0; index < 3; ++index) {
    Json buckets;
    for (const std::string name : page.chart("ledgers").at("y").at("labels"))
      buckets.push_back(result.at("scenarios").at(index).at("ledger").at(bucket_labelled(name)));
    expect_bars("ledgers", index, buckets, "");
  }
  EXPECT_THAT(shown("answer"), HasSubstr("detect=10s has the highest goodput"));
  expect_its_command_makes_it_again();
}

TEST_F(StudyPage, CompareGoesByEffectiveGpusIfAnyPlatformDiffers) {
  scratch.write("slow.yaml", "extends: small.yaml\njob: {recovery: {detect: 5min}}\n");
  scratch.write("next.yaml", "extends: small.yaml\ncluster: {platform: san-miguel}\n");
  open("compare small.yaml slow.yaml next.yaml");
  expect_bars("levels", 0, result.at("ranking"), "/value");
  EXPECT_EQ(result.at("figure"), "effective_gpus");
  EXPECT_THAT(shown("answer"), HasSubstr("next has the highest effective GPUs"));
}

// Six spare GPUs are invalid, and leave a gap.
TEST_F(StudyPage, ASweepHasCurvesWithBandsAndMarksTheBest) {
  open(
      "sweep small.yaml --vary job.recovery.detect=5min,1min --vary "
      "cluster.spares.gpus_per_domain=0,4,6,8");
  for (int curve = 0; curve < 2; ++curve) {
    expect_curve("curves-1", curve, points(4 * curve, 4), "/metrics/fleet_goodput");
    expect_curve("curves-2", curve, points(4 * curve, 4), "/metrics/hardware_short_share");
    expect_curve("curves-3", curve, points(4 * curve, 4), "/metrics/goodput");
  }
  EXPECT_EQ(page.values("curves-1", 0, "x"), Json({0, 4, 6, 8}));
  EXPECT_EQ(page.chart("curves-1").at("y").at("title"), "Goodput with spares counted");
  const Json means = each(result.at("points"), "/metrics/fleet_goodput/mean");
  const auto best = std::max_element(means.begin(), means.end());
  const Json& values = result.at("points").at(best - means.begin()).at("values");
  EXPECT_EQ(
      page.chart("curves-1").at("mark"),
      Json({{"x", values.at("cluster.spares.gpus_per_domain")}, {"y", *best}, {"text", "best"}}));
  EXPECT_THAT(page.chart("curves-1").at("texts"), Contains("best"));
  EXPECT_THAT(shown("text"), HasSubstr("Use 4 or 8"));
  expect_its_command_makes_it_again();
}

// The fault at minute 50 loses nothing at an interval of 25, and the shortest restart is the best.
TEST_F(StudyPage, TwoKeysMakeAHeatMap) {
  open(
      "sweep rollback.yaml --vary job.recovery.restart=9min,1min,5min --vary "
      "job.checkpoint.interval=20min:35min:5min");
  for (int row = 0; row < 3; ++row)
    EXPECT_EQ(page.values("heat-1", row, "value"),
              each(points(4 * row, 4), "/metrics/goodput/mean"));
  EXPECT_EQ(page.chart("heat-1").at("mark"), Json({{"x", 1}, {"y", 1}, {"text", ""}}));
  EXPECT_EQ(
      shown("answer"),
      "The highest goodput is 98.00%, at restart time = 1min and checkpoint interval = 25min");
}

TEST_F(StudyPage, TheRowsOfASearchKeepTheirOrder) {
  open(
      "optimize rollback.yaml --vary job.checkpoint.interval=10min:40min:2min --vary "
      "job.recovery.restart=1min:7min:1min --maximize goodput");
  EXPECT_THAT(shown("text"), HasSubstr("Blank cells were not run."));
  const std::vector<std::string> rows = page.chart("heat-1").at("y").at("labels");
  EXPECT_GT(rows.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(rows)) << ::testing::PrintToString(rows);
}

TEST_F(StudyPage, AZippedSweepNamesBothKeysAndItsTies) {
  open(
      "sweep rollback.yaml --zip --vary job.recovery.detect=1min,2min,4min --vary "
      "job.recovery.restart=2min,1min,9min");
  expect_curve("curves-1", 0, result.at("points"), "/metrics/goodput");
  EXPECT_EQ(page.chart("curves-1").at("x"),
            Json({{"title", "Time to detect a fault, Restart time"},
                  {"labels", Json::array({"1min, 2min", "2min, 1min", "4min, 9min"})}}));
  EXPECT_THAT(shown("answer"), EndsWith("and at 1 other point"));
}

TEST_F(StudyPage, AShardSaysThatItIsOne) {
  const std::string sweep = "sweep small.yaml --vary seed=1,2,3 --figure ledger.detect --shard ";
  open(sweep + "1/4");
  expect_curve("curves-1", 0, Json::array({Json(), result.at("points").at(0), Json()}),
               "/ledger/detect");
  EXPECT_THAT(shown("answer"), HasSubstr("The lowest time lost to detection"));
  EXPECT_THAT(shown("text"), HasSubstr("at 1 of 3 points"));
  EXPECT_THAT(output_of("racksim " + sweep + "3/4 --html r.html 2>&1", 2),
              HasSubstr("no point to draw"));
}

TEST_F(StudyPage, AFigureThatNoPointHasIsNotDrawn) {
  output_of("racksim sweep rollback.yaml --vary seed=1,2 --figure cost.total --html r.html");
  EXPECT_THAT(scratch.read("r.html"), HasSubstr("<h1>No point has a value for total cost</h1>"));
  EXPECT_THAT(scratch.read("r.html"), ::testing::Not(HasSubstr("Total cost</h3>")));
}

TEST_F(StudyPage, OptimizeShowsItsWinnerAndItsRequirement) {
  open(
      "optimize small.yaml --vary job.recovery.detect=10s,1min,9min --maximize job.recovery.detect "
      "--require 'goodput>=93%'");
  expect_curve("curves-1", 0, result.at("points"), "/metrics/goodput");
  EXPECT_EQ(page.values("curves-1", 3), Json({0.93, 0.93, 0.93}));
  EXPECT_EQ(result.at("winner").at("values").at("job.recovery.detect"), "1min");
  EXPECT_EQ(page.chart("curves-1").at("mark").at("x"), 1);
  EXPECT_THAT(shown("answer"), EndsWith("at least 93.00% is 1min"));
  expect_its_command_makes_it_again();
}

TEST_F(StudyPage, OptimizeWithoutAWinnerMarksNone) {
  open("optimize small.yaml --vary seed=1,2 --maximize goodput --require 'goodput.p5>=99%'", 1);
  EXPECT_EQ(shown("answer"), "None of 2 designs has goodput at P5 at least 99.00%");
  EXPECT_EQ(page.values("curves-2"), each(result.at("points"), "/metrics/goodput/p5"));
  EXPECT_FALSE(page.chart("curves-1").contains("mark"));
}

TEST_F(StudyPage, SensitivityRanksTheClearInputs) {
  open("sensitivity rollback.yaml");
  Json clear;
  for (const Json& input : result.at("inputs")) {
    if (input.at("error").is_null() && input.at("swing").at("significant") == true)
      clear.push_back(input);
  }
  ASSERT_GT(clear.size(), 2);
  EXPECT_EQ(page.chart("tornado").at("y").at("labels"),
            Json({"Checkpoint interval", "Restart time", "Time to detect a fault"}));
  EXPECT_THAT(page.found.at("keys"), ::testing::IsSupersetOf(each(clear, "/key")));
  expect_bars("tornado", 0, clear, "/at_low");
  expect_bars("tornado", 1, clear, "/at_high");
  EXPECT_EQ(shown("answer"), "Checkpoint interval moves goodput most");
  expect_its_command_makes_it_again();
}

TEST_F(StudyPage, AFitShowsTheLogAgainstEachModel) {
  output_of("racksim run small.yaml --set job.gpus=2048 --set duration=200d --outages log.csv");
  open("fit log.csv --hosts 594 --gpus-per-host 4 -o model.yaml");
  Json rows = result.at("candidates");
  rows.insert(rows.begin(), result.at("log"));
  EXPECT_EQ(page.dataset("candidates", 0).at("data"), each(rows, "/hosts_down_mean"));
  EXPECT_EQ(page.dataset("candidates", 1).at("data"), each(rows, "/hosts_down_p99"));

  const auto sum = [](const Json& values) {
    const std::vector<double> numbers = values;
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
  };
  const double mean = result.at("log").at("hosts_down_mean");
  EXPECT_NEAR(sum(page.values("hosts-down")) / 360, mean, 1e-9);
  // A count's mean is the sum of its shares of "at least 1", "at least 2" and so on.
  EXPECT_NEAR(sum(page.values("tail")) - 1, mean, 1e-9);
  EXPECT_NEAR(sum(page.values("tail", 1)) - 1, sum(page.values("hosts-down", 3)) / 360, 1e-9);
  EXPECT_NE(page.values("tail", 1), page.values("tail"));
  expect_its_command_makes_it_again();
}

}  // namespace
}  // namespace racksim::testing
