// Ranges, calibration and forecasts, as users meet them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "report/reporting.hpp"
#include "support/examples.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class OutlookCommands : public Reporting {
 protected:
  OutlookCommands() {
    scratch.write("unsure.yaml", std::string(crashes) +
                                     "uncertain: {job.recovery.restart: {low: 2min, high: 30min}}");
  }

  Json json_of(const std::string& arguments) const {
    return Json::parse(output_of("racksim " + arguments + " --format json"));
  }
};

TEST_F(OutlookCommands, ARunTellsOfItInEachFormat) {
  open("run unsure.yaml");
  const Json& goodput = result.at("outlook").at("metrics").at("goodput");
  const double p5 = goodput.at("p5");
  EXPECT_LT(p5, result.at("metrics").at("goodput").at("p5").get<double>() - 0.1);
  EXPECT_EQ(result.at("outlook").at("drivers").at(0).at("key"), "job.recovery.restart");
  const std::string sentence = fmt::format("put goodput at {:.1f}% to", 100 * p5);
  EXPECT_THAT(shown("text"), HasSubstr(sentence));
  EXPECT_EQ(page.chart("drivers").at("y").at("labels").at(0), "Restart time");
  EXPECT_THAT(output_of("racksim run unsure.yaml | head -3"),
              AllOf(HasSubstr(sentence), HasSubstr("job.recovery.restart (")));
  EXPECT_THAT(
      output_of("racksim run unsure.yaml --format csv"),
      AllOf(HasSubstr(",outlook.goodput.p5,"), HasSubstr("," + goodput.at("p5").dump() + ",")));
}

TEST_F(OutlookCommands, ASweepWorksItOutOnlyWhereItIsNamed) {
  const std::string sweep = "sweep unsure.yaml --vary job.recovery.detect=1min,2min --store s ";
  EXPECT_FALSE(json_of(sweep).at("points").at(0).contains("outlook"));
  EXPECT_EQ(
      json_of(sweep + "--figure outlook.goodput.p5").at("points").at(0).at("outlook").at("metrics"),
      json_of("run unsure.yaml").at("outlook").at("metrics"));
  EXPECT_THAT(output_of("racksim " + sweep + "--figure outlook.goodput.p5"),
              HasSubstr("outlook.goodput.p5"));
  // Varying the key drops its range.
  const Json point =
      json_of("sweep unsure.yaml --vary job.recovery.restart=1min --figure outlook.goodput")
          .at("points")
          .at(0);
  EXPECT_EQ(point.at("outlook").at("metrics"), point.at("metrics"));
}

TEST_F(OutlookCommands, OptimizePicksADesignThatHoldsAcrossTheRanges) {
  const auto longest_detection = [&](const std::string& figure) {
    return json_of(
               "optimize unsure.yaml --replications 60 --vary job.recovery.detect=1min,20min "
               "--maximize job.recovery.detect --require '" +
               figure + ">=47%'")
        .at("winner")
        .at("values")
        .at("job.recovery.detect");
  };
  EXPECT_EQ(longest_detection("goodput.p10"), "20min");
  EXPECT_EQ(longest_detection("outlook.goodput.p10"), "1min");
}

TEST_F(OutlookCommands, CompareCountsTheWins) {
  const std::string compare = "compare unsure.yaml --vary job.recovery.detect=1min,10min";
  open(compare);
  EXPECT_EQ(result.at("ranking").at(0).at("wins"), 1);
  EXPECT_EQ(
      result.at("differences").at(0).at("outlook").at("metrics").at("goodput").at("significant"),
      true);
  EXPECT_THAT(page.found.at("cells"), Contains("100% of draws"));
  EXPECT_THAT(output_of("racksim " + compare), ContainsRegex("detect=1min .* 100% of draws"));
  EXPECT_THAT(output_of("racksim " + compare + " --format csv"),
              HasSubstr(",outlook.wins,1,0,-1,"));
}

TEST_F(OutlookCommands, CompareHoldsAnotherValueAgainstTheStatedOneAndNotAgainstItsRange) {
  scratch.write("slower.yaml", "extends: unsure.yaml\njob: {recovery: {restart: 11min}}");
  const std::string compare =
      "compare unsure.yaml slower.yaml --set 'uncertain.job.step={low: 0.9x, high: 1.1x}'";
  EXPECT_EQ(json_of(compare).at("ranking").at(0).at("wins"), 1);
  EXPECT_THAT(output_of("racksim " + compare + " --html page.html 2>&1"),
              HasSubstr("differ in `job.recovery.restart`"));
  EXPECT_THAT(output_of("cat page.html"), HasSubstr("not all give it a range"));
  // With the same value, it is the range that is being compared.
  scratch.write("slower.yaml", "extends: unsure.yaml\njob: {recovery: {restart: 10min}}");
  EXPECT_LT(json_of(compare).at("ranking").at(0).at("wins").get<double>(), 0.8);
}

TEST_F(OutlookCommands, ADeadlineShowsInASweepAndLeadsWithTheOutlook) {
  const std::string flags = " unsure.yaml --set job.work=20h --set job.deadline=40h";
  EXPECT_THAT(output_of("racksim sweep" + flags + " --vary job.deadline=21h,90h"),
              HasSubstr("finish.on_time"));
  EXPECT_THAT(output_of("racksim run" + flags + " | tr '\\n' ' '"),
              ContainsRegex("With the uncertain inputs: Done.*At the stated values: Done"));
}

TEST_F(OutlookCommands, ARangeInTheWrongPlaceIsPointedToTheRightOne) {
  for (const auto& [setting, message] : std::vector<std::pair<std::string, std::string>>{
           {"job.step={low: 1s, high: 2s}", "a range goes under `uncertain`"},
           {"job.recovery.restart={low: 1s, high: 2s}", "a range goes under `uncertain`"},
           {"uncertain={job: {step: {low: 1s, high: 2s}}}", "its whole dotted key"},
           {"job.gpus=0", "to 16,000,000, or fill"}}) {
    EXPECT_THAT(output_of("racksim validate unsure.yaml --set '" + setting + "' 2>&1", 2),
                HasSubstr(message));
  }
}

using CalibrateCommand = OutlookCommands;

TEST_F(CalibrateCommand, WritesAFileThatExtendsTheScenarioAndGivesWhatWasObserved) {
  const std::string text = output_of(
      "mkdir out; racksim calibrate unsure.yaml --set job.gpus=64 --set "
      "'uncertain.cluster.pod_domains={values: [2, 3, 4]}' "
      "--observed goodput=75.0% -o out/ours.yaml");
  EXPECT_THAT(
      text,
      ContainsRegex("Pinned by the observations\n  job.recovery.restart.*Not pinned.*pod_domains"));
  EXPECT_THAT(scratch.read("out/ours.yaml"), HasSubstr("extends: ../unsure.yaml\n"));
  const Json run = json_of("run out/ours.yaml");
  EXPECT_EQ(run.at("cluster").at("active_gpus"), 64);
  EXPECT_NEAR(run.at("metrics").at("goodput").at("mean").get<double>(), 0.75, 0.01);
  EXPECT_NEAR(run.at("outlook").at("metrics").at("goodput").at("p5").get<double>(), 0.75, 0.05);
}

TEST_F(CalibrateCommand, NamesTheRangeToWidenAndWritesNothing) {
  const std::string calibrate = "racksim calibrate unsure.yaml -o ours.yaml --observed ";
  EXPECT_THAT(output_of(calibrate + "goodput=95%", 1),
              ContainsRegex("range of.job.recovery.restart.downwards"));
  EXPECT_THAT(output_of(calibrate + "mtbf_gpu_hours=1000", 1), HasSubstr("No uncertain input"));
  // 128 GPUs for 480 hours have 480 interruptions at that MTBI.
  EXPECT_THAT(output_of(calibrate + "mtbi_gpu_hours=128 --observed interruptions=200", 1),
              ContainsRegex("mtbi_gpu_hours.and.interruptions.go.together"));
  EXPECT_THAT(scratch.files(), Not(Contains("ours.yaml")));
}

TEST_F(CalibrateCommand, RefusesWhatItCannotUse) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"unsure.yaml", "Add --observed"},
           {"rollback.yaml --observed goodput=50%", "no ranges"},
           {"unsure.yaml --observed goodput=88", "Write 88%"},
           {"unsure.yaml --observed godput=88%", "did you mean 'goodput'"},
           {"unsure.yaml --observed cost.total=5", "gives it no value"},
           {"unsure.yaml --observed goodput=50% --timezone UTC", "Add --history"},
           {"unsure.yaml --observed goodput=50% -o unsure.yaml", "is the scenario"}}) {
    EXPECT_THAT(output_of("racksim calibrate " + arguments + " 2>&1", 2), HasSubstr(message))
        << arguments;
  }
}

// In 500 hours, `hbm` stops the job 200 times for 10 minutes and `Bad cable` 50 times for 40.
std::string history_with(const std::string& header, bool has_ends) {
  std::string text = header + "\n";
  for (int stop = 0; stop < 250; ++stop) {
    const int minutes = stop % 5 == 0 ? 40 : 10;
    const std::string hour = fmt::format("2026-03-{:02} {:02}", 1 + stop / 12, 2 * (stop % 12));
    text += fmt::format("{}:00;{};{}\n", hour,
                        has_ends ? fmt::format("{}:{}", hour, minutes) : std::to_string(minutes),
                        minutes == 40 ? "Bad cable" : "hbm");
  }
  return text;
}

TEST_F(CalibrateCommand, AHistoryGivesTheInterruptionsAndTheStopsOfEachCause) {
  scratch.write("h.csv", history_with("Start;Minutes lost;Reason", false));
  for (const std::string design : {"null", "{gpus: 2048}", "{gpus: 2048, stall_again: false}"}) {
    output_of("racksim calibrate prometheus-32k --set duration=500h --set 'job.recovery.replica=" +
              design + "' --history h.csv --to '2026-03-21 20:00' -o ours.yaml");
    const Json run = json_of("run ours.yaml");
    const auto share_in = [&](const char* bucket) {
      return run.at("ledger").at(bucket).at("mean").get<double>();
    };
    EXPECT_NEAR(share_in("detect") + share_in("restart"), 4000.0 / 60 / 500, 0.008) << design;
    EXPECT_NEAR(run.at("causes").at("hbm").at("interruptions").get<double>(), 200, 8) << design;
    EXPECT_NEAR(run.at("causes").at("Bad cable").at("interruptions").get<double>(), 50, 3)
        << design;
    EXPECT_NEAR(json_of("run ours.yaml --set faults.classes.hbm.scale=0.5")
                    .at("causes")
                    .at("hbm")
                    .at("faults")
                    .get<double>(),
                run.at("causes").at("hbm").at("faults").get<double>() / 2, 5);
  }
}

// A fault in a long stop is not in the history, so it must neither prolong the stop nor pay for it.
TEST_F(CalibrateCommand, AHistoryChargesEachCauseForItsOwnStops) {
  scratch.write("h.csv", history_with("Start;Minutes lost;Reason", false));
  output_of(
      "racksim calibrate prometheus-32k --set duration=500h --set job.recovery.replica=null "
      "--history h.csv --to '2026-03-21 20:00' -o ours.yaml");
  const Json ledger =
      json_of("run ours.yaml --set 'faults.classes.Bad cable.scale=0'").at("ledger");
  // What is left are 2,000 minutes of stops for each 26,000 of training.
  EXPECT_NEAR(
      ledger.at("detect").at("mean").get<double>() + ledger.at("restart").at("mean").get<double>(),
      2000.0 / 28'000, 0.003);
}

TEST_F(CalibrateCommand, AHistoryKeepsItsTotalWhereRareCausesHaveShortStops) {
  std::string rows = "start,minutes lost,cause\n";
  for (int stop = 0; stop < 100; ++stop) {
    rows += fmt::format("2026-03-{:02} {:02}:00,{}\n", 1 + stop / 4, 6 * (stop % 4),
                        stop % 2 == 0 ? "60,fan" : fmt::format("1,rare {}", stop % 20));
  }
  scratch.write("h.csv", rows);
  output_of(
      "racksim calibrate prometheus-32k --set duration=600h --history h.csv --to 2026-03-26 -o "
      "ours.yaml");
  const Json ledger = json_of("run ours.yaml").at("ledger");
  EXPECT_NEAR(
      ledger.at("detect").at("mean").get<double>() + ledger.at("restart").at("mean").get<double>(),
      50 * 61.0 / 60 / 600, 0.005);
}

TEST_F(CalibrateCommand, WarnsOfAnInputThatItMovedBeyondItsRange) {
  const std::string calibrate =
      "racksim calibrate prometheus-32k --set job.gpus=4096 --set duration=10d --replications 30 "
      "--observed ";
  EXPECT_THAT(output_of(calibrate + "mtbi_gpu_hours=15000 | tr '\\n' ' '"),
              HasSubstr("moved faults.mtbi beyond"));
  EXPECT_THAT(output_of(calibrate + "mtbi_gpu_hours=50000"), Not(HasSubstr("unusual")));
}

TEST_F(CalibrateCommand, AHistoryOfLongStallsLeavesReplicasWorthSomething) {
  scratch.write("h.csv", history_with("Start;Minutes lost;Reason", false));
  output_of("racksim calibrate prometheus-32k --set duration=500h --history h.csv -o ours.yaml");
  const Json recovery =
      json_of("run ours.yaml --replications 1").at("scenario").at("job").at("recovery");
  EXPECT_EQ(recovery.at("restart"), recovery.at("replica").at("stall"));
}

TEST_F(CalibrateCommand, AHistoryReadsAlikeInEachSpelling) {
  const auto causes_of = [&](const std::string& header, bool has_ends,
                             const std::string& flags = "") {
    scratch.write("h.csv", history_with(header, has_ends));
    return json_of("calibrate unsure.yaml --history h.csv " + flags).at("history").at("causes");
  };
  const Json usual = causes_of("start;end;cause", true);
  EXPECT_EQ(usual.at("Bad cable").at("mean_stop_seconds"), 2400);
  const Json& mtbi = usual.at("Bad cable").at("mtbi_gpu_hours");
  EXPECT_NEAR(mtbi.at("p95").get<double>() / mtbi.at("p5").get<double>(),
              std::exp(2 * 1.645 / std::sqrt(50)), 0.02);
  for (const char* header :
       {"time;lost_minutes;type", "Started;Time lost (min);Root cause", "date;minutes;cause"})
    EXPECT_EQ(causes_of(header, false), usual) << header;
  EXPECT_EQ(causes_of("a;b;c", true, "--columns start=1,end=2,cause=3"), usual);
}

TEST_F(CalibrateCommand, AHistoryThatWouldBeMisreadIsRefused) {
  for (const auto& [rows, message] : std::vector<std::pair<std::string, std::string>>{
           {"2026-11-02 03:10,,a\n2026-11-03 08:05,12,a", "h.csv:2: this stop has no end"},
           {"2026-11-02 03:10,14:00,a\n2026-11-03 08:05,12:00,a", "h.csv:2: '14:00' could be"},
           {"2026-11-02 03:10,840,a\n2026-11-02 08:05,720,a\n2026-11-02 11:00,600,a",
            "2 of the 3 rows begin"}}) {
    scratch.write("h.csv", "start,minutes lost,cause\n" + rows);
    EXPECT_THAT(output_of("racksim calibrate unsure.yaml --history h.csv 2>&1", 2),
                HasSubstr(message));
  }
}

TEST_F(CalibrateCommand, AHistoryOfDaysCountsEachRowAndTakesNoHardwareOut) {
  scratch.write("h.csv",
                "Date,Minutes lost,Cause\n2026-11-02,10,loss "
                "spike\n2026-11-02,10,Loss_Spike\n2026-11-02,10,loss spike\n2026-11-04,30,<<\n");
  const Json history = json_of(
                           "calibrate unsure.yaml --set 'job.recovery.restart={128: 1min, 512: "
                           "4min}' --history h.csv -o ours.yaml")
                           .at("history");
  EXPECT_EQ(history.at("mtbi_gpu_hours"), 128 * 72 / 4);
  EXPECT_EQ(history.at("causes").size(), 2);
  const Json run = json_of("run ours.yaml");
  EXPECT_EQ(run.at("metrics").at("hosts_down_mean").at("mean"), 0);
  EXPECT_EQ(run.at("scenario").at("job").at("recovery").at("restart").size(), 2);
}

TEST_F(OutlookCommands, SensitivityHoldsAMovedInputAgainstItsStatedValue) {
  const Json input = json_of(
                         "sensitivity unsure.yaml --figure outlook.goodput --vary "
                         "job.recovery.restart=10min,11min")
                         .at("inputs")
                         .at(0);
  EXPECT_EQ(input.at("at_low").at("mean"), 0);
  EXPECT_LT(input.at("at_high").at("mean"), 0);
}

class ForecastCommand : public Reporting {
 protected:
  ForecastCommand() {
    output_of(
        "racksim run prometheus-32k --set job.gpus=2048 --set duration=200d --replications 1 "
        "--outages log.csv");
  }

  const std::string forecast = "forecast log.csv --hosts 600 --gpus-per-host 4 ";
};

TEST_F(ForecastCommand, ShowsItsFanAndItsBackTest) {
  open(forecast + "--horizon 30d");
  const Json& found = result.at("forecast");
  EXPECT_EQ(found.at("spares"), found.at("hosts_down_max").at("p95"));
  EXPECT_EQ(page.values("fan", 0).size(), 360);
  EXPECT_EQ(page.chart("past-outages").at("y").at("labels").size(),
            result.at("back_test").at("windows").size());
  EXPECT_THAT(
      output_of("racksim " + forecast + "--horizon 30d"),
      AllOf(HasSubstr(found.at("spares").dump() + " spare hosts"), HasSubstr("last 5 windows")));
  for (const Json& window : result.at("back_test").at("windows"))
    EXPECT_EQ(window.at("spares"), window.at("forecast").at("hosts_down_max").at("p95"));
  EXPECT_GT(
      Json::parse(output_of("racksim " + forecast + "--horizon 30d --risk 0.2% --format json"))
          .at("spares"),
      found.at("spares"));
}

TEST_F(ForecastCommand, TakesNoLateRepairForATimeWithoutFaults) {
  std::string log = "host,start (d),duration (d)\n";
  for (int day = 0; day < 200; ++day) log += fmt::format("h{},{},20\n", day, day);
  scratch.write("log.csv", log);
  const Json found = Json::parse(output_of("racksim " + forecast + "--horizon 30d --format json"));
  EXPECT_EQ(found.at("today").at("hosts_down"), 20);
  EXPECT_NEAR(found.at("forecast").at("outages").at("p50").get<double>(), 30, 2);
}

TEST_F(ForecastCommand, RefusesALogThatIsTooShortOrAFleetThatIsTooSmall) {
  EXPECT_THAT(output_of("racksim " + forecast + "--horizon 180d 2>&1", 2),
              HasSubstr("too short to forecast 180 d"));
  EXPECT_THAT(output_of("racksim forecast log.csv --hosts 9 --gpus-per-host 4 2>&1", 2),
              HasSubstr("Give the whole fleet"));
}

}  // namespace
}  // namespace racksim::testing
