// The HTML report of a run in a browser, against the JSON result and the event log.
#include <gtest/gtest-spi.h>

#include <numeric>

#include "base/text.hpp"
#include "report/reporting.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pointwise;
using Numbers = std::vector<double>;

double sum_of(const Numbers& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

class RunPage : public Reporting {
 protected:
  double metric(const char* name) const { return result.at("metrics").at(name).at("mean"); }

  void expect_causes_as_in_result() const {
    const std::vector<std::string> names = page.chart("causes").at("y").at("labels");
    Json drawn;
    for (std::size_t at = 0; at < names.size(); ++at)
      drawn[names[at]] = page.dataset("causes").at("data").at(at);
    Json counted;
    for (const auto& [name, cause] : result.at("causes").items()) {
      if (cause.at("lost_gpu_hours") > 0) counted[name] = cause.at("lost_gpu_hours");
    }
    EXPECT_EQ(drawn, counted);
  }

  // Each bar hangs from the end of the one before.
  void expect_waterfall_as_in_result(double share_in_jobs) const {
    const std::vector<std::string> names = page.chart("waterfall").at("y").at("labels");
    const std::vector<Numbers> bars = page.dataset("waterfall").at("data");
    EXPECT_THAT(bars.front(), ElementsAre(0, 1));
    EXPECT_THAT(bars.back(), ElementsAre(0, metric("fleet_goodput")));
    double left = 1;
    for (std::size_t at = 1; at + 1 < bars.size(); ++at) {
      const double loss =
          names[at] == "Spares"
              ? 1 - share_in_jobs
              : share_in_jobs *
                    result.at("ledger").at(bucket_labelled(names[at])).at("mean").get<double>();
      EXPECT_THAT(bars[at], Pointwise(DoubleNear(1e-9), {left - loss, left})) << names[at];
      left -= loss;
    }
    EXPECT_NEAR(left, metric("fleet_goodput"), 1e-9);
  }

  std::vector<Json> events() const {
    std::vector<Json> lines;
    for (const std::string& line : split(trim(scratch.read("events")), '\n'))
      lines.push_back(Json::parse(line));
    return lines;
  }

  // The mean of a field that holds from one event of this kind to the next, in 360 intervals.
  Numbers means_from_log(const char* kind, const char* field, double seconds) const {
    Numbers means(360);
    const double width = seconds / 360;
    double level = 0;
    for (const Json& event : events()) {
      if (event.at("event") != kind) continue;
      const double step = event.at(field).get<double>() - std::exchange(level, event.at(field));
      const double from = event.at("time").get<double>() / width;
      for (int at = 0; at < 360; ++at) means[at] += step * std::clamp(at + 1 - from, 0.0, 1.0);
    }
    return means;
  }

  // Days of training that a job without replicas has kept, at each edge of 360 intervals.
  static Numbers kept_from_log(const std::vector<Json>& log, double seconds) {
    Numbers days;
    double kept = 0;
    double taken = 0;
    double durable = 0;
    double since = 0;
    bool trains = false;
    for (const Json& event : log) {
      const double now = event.at("time");
      const auto edge = [&] { return static_cast<double>(days.size()) * seconds / 360; };
      while (edge() < now) days.push_back((kept + (trains ? edge() - since : 0)) / 86400);
      if (trains) kept += now - since;
      since = now;
      const std::string kind = event.at("event");
      if (kind == "activity") trains = event.at("activity") == "training";
      if (kind == "checkpoint_taken") taken = kept;
      if (kind == "checkpoint_durable") durable = taken;
      if (kind == "job_restart") kept = durable;
    }
    days.push_back(kept / 86400);
    return days;
  }
};

TEST_F(RunPage, ItsChartsHoldTheResult) {
  open("run small.yaml --replications 21");
  EXPECT_THAT(output_of("racksim run small.yaml --replications 21"),
              ::testing::StartsWith(shown("answer") + "\n"));
  expect_causes_as_in_result();
  expect_waterfall_as_in_result(32768.0 / 37656);

  // Of 21 values in order, the percentiles 5, 50 and 95 are those at 1, 10 and 19.
  const Numbers counts = page.values("spread");
  const Numbers middles = page.values("spread", 0, "x");
  Numbers sorted;
  for (std::size_t at = 0; at < counts.size(); ++at)
    sorted.insert(sorted.end(), static_cast<std::size_t>(counts[at]), middles[at]);
  ASSERT_EQ(sorted.size(), 21);
  const Json& goodput = result.at("metrics").at("goodput");
  EXPECT_THAT((Numbers{sorted[1], sorted[10], sorted[19]}),
              Pointwise(DoubleNear((middles[1] - middles[0]) / 2),
                        Numbers{goodput.at("p5"), goodput.at("p50"), goodput.at("p95")}));

  EXPECT_THAT(page.found.at("map"), AllOf(Contains("building-1"), Contains("18,792 GPUs")));
  EXPECT_THAT(shown("text"),
              AllOf(HasSubstr("Assumed: 16 replicas. (built-in prometheus-32k:"),
                    HasSubstr("FT-HSDP\tarXiv 2602.00277"), Not(HasSubstr("arXiv 2605.24461"))));
  expect_its_command_makes_it_again();
}

TEST_F(RunPage, ItsTimeSeriesFollowTheEventLog) {
  open(
      "run small.yaml --set job.recovery.replica=null --set 'power={}' --set 'faults.mtbi=15000 "
      "gpu-h' --events events --events-replication 3");
  constexpr double day = 86400;
  const std::vector<Json> log = events();

  const Numbers spares = means_from_log("spares", "free_domains", 5 * day);
  EXPECT_GT(std::set(spares.begin(), spares.end()).size(), 3);
  EXPECT_THAT(Numbers(page.values("spares")), Pointwise(DoubleNear(1e-6), spares));

  Numbers megawatts = means_from_log("draw", "mean_watts", 5 * day);
  for (double& value : megawatts) value /= 1e6;
  EXPECT_THAT(Numbers(page.values("power")), Pointwise(DoubleNear(1e-6), megawatts));

  Numbers restarts(90);
  for (const Json& event : log) {
    if (event.at("event") == "interruption")
      ++restarts.at(static_cast<std::size_t>(event.at("time").get<double>() / (5 * day) * 90));
  }
  EXPECT_GT(sum_of(restarts), 100);
  EXPECT_EQ(Numbers(page.values("interruptions")), restarts);

  const Numbers kept = kept_from_log(log, 5 * day);
  EXPECT_THAT(Numbers(page.values("progress")), Pointwise(DoubleNear(1e-6), kept));
}

TEST_F(RunPage, OneReplicationAddsUpToItsResult) {
  open("run power-cap --replications 1 --set duration=20d --set job.recovery.replica.min=15");
  ASSERT_GT(metric("job_restarts") * metric("replica_recoveries"), 0);
  EXPECT_EQ(sum_of(page.values("interruptions", 0)), metric("job_restarts"));
  EXPECT_EQ(sum_of(page.values("interruptions", 1)), metric("replica_recoveries"));
  EXPECT_NEAR(sum_of(page.values("spares")) / 360, metric("spare_domains_free_mean"), 1e-9);
  EXPECT_NEAR(page.values("progress").back(), 20 * metric("goodput"), 1e-9);
  const Numbers peaks = page.values("power", 3);
  EXPECT_DOUBLE_EQ(*std::max_element(peaks.begin(), peaks.end()) * 1e6,
                   result.at("power").at("peak_watts").at("mean"));
  EXPECT_EQ(page.values("power", 4), Json({58, 58}));
  EXPECT_FALSE(page.found.at("charts").contains("spread"));
}

TEST_F(RunPage, EachJobHasItsLine) {
  open("run shared-spares --replications 1 --set duration=10d");
  expect_causes_as_in_result();
  ASSERT_EQ(page.chart("progress").at("datasets").size(), result.at("jobs").size() + 1);
  for (int index = 0; index < 5; ++index) {
    const Json& job =
        result.at("jobs").at(page.dataset("progress", index).at("label").get<std::string>());
    EXPECT_NEAR(page.values("progress", index).back(),
                10 * job.at("metrics").at("goodput").at("mean").get<double>(), 1e-9);
  }
}

TEST_F(RunPage, ServingShowsItsBoxes) {
  open("run andromeda-2024 --replications 1");
  expect_waterfall_as_in_result(1);
  EXPECT_NEAR(sum_of(page.values("boxes-0")) / 360,
              result.at("serving").at("boxes_up_mean").at("mean"), 1e-6);
  EXPECT_THAT(shown("text"), Not(HasSubstr("Spares count here")));
}

TEST_F(RunPage, ReinforcementLearningShowsItsQueue) {
  open("run muse-wonder-rl --replications 1 --set duration=10d");
  // The chart has 360 samples of a level that lies between 0 and 8.
  EXPECT_NEAR(sum_of(page.values("queue-0")) / 360, result.at("rl").at("queue_mean").at("mean"),
              0.5);
}

// The fault at minute 50 sets it back to 30, and it trains again from 60. So its work of 60 minutes
// is done at minute 90, and the chart has 4 points a minute.
TEST_F(RunPage, ARunThatEndsEarlyFillsItsAxis) {
  open("run rollback.yaml --set job.work=60min");
  const Numbers kept = page.values("progress");
  EXPECT_THAT((Numbers{kept[0], kept[199], kept[201], kept[240], kept[280], kept[360]}),
              Pointwise(DoubleNear(1e-6), Numbers{0, 49.75, 30, 30, 40, 60}));
  EXPECT_EQ(page.values("progress", 0, "x").back(), 90);
}

TEST_F(RunPage, AJobThatNeverTrainsHasAReport) {
  open(
      "run rollback.yaml --set 'faults.script=[{at: 0s, component: domain, index: 0, repair: "
      "9d}]'");
  expect_waterfall_as_in_result(128.0 / 144);
  EXPECT_THAT(Numbers(page.values("progress")), ::testing::Each(0));
  EXPECT_THAT(shown("text"), HasSubstr(result.at("warnings").at(0).get<std::string>()));
}

TEST_F(RunPage, TheMapOfManyBuildingsStaysSmall) {
  Json site{{"extends", "rollback.yaml"}, {"job", {{"gpus", "fill"}}}};
  Json& buildings = site["cluster"]["buildings"];
  buildings = {{{"name", "north"}, {"count", 400}, {"domains", 1}},
               {{"name", "south"}, {"count", 500}, {"domains", 1}}};
  for (int index = 0; index < 100; ++index)
    buildings.push_back({{"name", "hall " + std::to_string(index)}, {"domains", 1}});
  scratch.write("site.json", site.dump());
  open("run site.json");
  EXPECT_THAT(page.found.at("map"), AllOf(Contains("400 × north"), Contains("500 × south"),
                                          Contains("hall 21"), Contains("and 78 more")));
}

TEST_F(RunPage, AYearOfAMillionGpusStaysUnderThreeMegabytes) {
  open("run prometheus-1m --replications 1");
  EXPECT_GE(result.at("cluster").at("active_gpus"), 1'000'000);
  EXPECT_EQ(metric("elapsed_hours"), 365 * 24);
  EXPECT_LT(scratch.read("r.html").size(), 3'000'000);
}

TEST_F(RunPage, NeitherFlagChangesTheResult) {
  for (const std::string name :
       {"power-cap", "shared-spares", "muse-wonder-rl", "andromeda-2024"}) {
    const std::string run =
        "racksim run " + name + " --replications 2 --set duration=3d --format json";
    const std::string plain = output_of(run);
    EXPECT_EQ(output_of(run + " --html r.html"), plain) << name;
    EXPECT_EQ(output_of(run + " --timeline t.json"), plain) << name;
  }
}

TEST_F(RunPage, NoReportReplacesAnotherFile) {
  for (const std::string flags : {"--html small.yaml", "--html -", "--html a --timeline a",
                                  "--timeline a --events a", "--html a -o a"})
    EXPECT_THAT(output_of("racksim run small.yaml 2>&1 " + flags, 2),
                HasSubstr("Name another file"));
}

// The page is spoilt in each way that the other tests look for.
TEST_F(RunPage, TheChecksCanFail) {
  open("run rollback.yaml");
  std::string html = scratch.read("r.html");
  html.insert(html.find("</body>"), R"(<script type="module">
      console.error('told');
      new Image().src = 'absent.png';
      const causes = Chart.getChart('causes');
      causes.data.datasets[0].data[0] += 1;
      causes.options.scales.x.title.text = '';
      causes.update();
      Object.assign(Chart.getChart('progress'), {draw() {}}).clear();
      undefinedName();
    </script>)");
  page = load_page(html);
  for (const char* problem : {"told", "undefinedName is not defined", "request for file",
                              "no axis title in causes", "blank chart progress"})
    EXPECT_THAT(page.problems, Contains(HasSubstr(problem)));
  EXPECT_NONFATAL_FAILURE(expect_causes_as_in_result(), "drawn");
}

}  // namespace
}  // namespace racksim::testing
