// Outage logs in each form and spelling, what is merged, and what is refused.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "base/text.hpp"
#include "support/program.hpp"
#include "traces/logs.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Order = LogOptions::DateOrder;

constexpr const char* plain =
    "host,start,end,cause\n"
    "n10,2026-03-31 14:00,2026-03-31 15:30,gpu\n"
    "n2,2026-03-31 15:00,2026-04-01 14:00,fan tray\n";
constexpr const char* plain_hours = "n10 gpu 0+1.5, n2 fan tray 1+23 in 24";

TEST(LogReading, ReadsAPlainTable) {
  const OutageLog log = log_from(plain);
  EXPECT_EQ(hours(log), plain_hours);
  EXPECT_EQ(log.reading.form, "CSV");
  EXPECT_THAT(log.hosts, ElementsAre("n2", "n10"));
  EXPECT_THAT(log.causes, ElementsAre("fan tray", "gpu"));
  EXPECT_THAT(notes_of(log), IsEmpty());
}

TEST(LogReading, SpreadsheetLayoutsGiveTheSameLog) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string(plain)) utf16 += {letter, '\0'};
  EXPECT_EQ(hours(utf16, {.encoding = "utf-16"}), plain_hours);
  EXPECT_EQ(hours(std::string("\ufeff") + plain), plain_hours);
  for (const std::string delimiter : {";", "\t", "|", " , "}) {
    EXPECT_EQ(hours(join(split(plain, ','), delimiter)), plain_hours) << delimiter;
  }
  EXPECT_EQ(hours("sep=~\n" + join(split(plain, ','), "~")), plain_hours);

  const OutageLog log = log_from(
      "[draft] Outages, hall 2;;;\r\n;;;\r\n"
      "Reason;Node Name;Start time (UTC);END_TIME;\r\n"
      "\"fan\r\ntray\";n2;31.03.2026 15:00;01.04.2026 14:00;\r\n\r\n"
      "Reason;Node Name;Start time (UTC);END_TIME;\r\n"
      "gpu;\"n10\";31.03.2026 14:00;31.03.2026 15:30");
  EXPECT_EQ(hours(log), plain_hours);
  EXPECT_THAT(notes_of(log), ElementsAre("Left out above the table: 1 row (line 1).",
                                         "Left out as repeats of the header: 1 row (line 7)."));
}

TEST(LogReading, EverySpellingOfATimeIsTheSameTime) {
  for (const char* start : {"2026-03-31T14:00:00",
                            "2026-03-31T14:00:00.000Z",
                            "2026-03-31 16:00:00+02:00",
                            "2026-03-31 08:30 -0530",
                            "2026-03-31 14:00 UTC",
                            "20260331T140000Z",
                            "2026/3/31 14:00",
                            "31.03.2026 14:00",
                            "3/31/2026 2:00 PM",
                            "3/31/26 2:00\u202fPM",
                            "31-Mar-26 14:00",
                            "31 Mar 2026 14:00",
                            "March 31st, 2026 at 2 pm",
                            "Tue, 31 Mar 2026 14:00:00 GMT",
                            "1774965600",
                            "1774965600000",
                            "46112.5833333",
                            "46112,5833333",
                            "2026-03-31 16:00 CEST",
                            "2026-03-31 14:00:00 +0000 UTC",
                            "2026-03-31 17:00:00 +0300 +03",
                            "Tue Mar 31 14:00:00 UTC 2026",
                            "Tue Mar 31 07:00:00 AM PDT 2026",
                            "Tue Mar 31 14:00:00 2026",
                            "Tue 31 Mar 2026 04:00:00 PM CEST",
                            "Tue Mar 31 17:00:00 +03 2026",
                            "31/Mar/2026:16:00:00 +0200",
                            "Tue Mar 31 2026 16:00:00 GMT+0200 (Central European Summer Time)",
                            "2026-03-31 16:00 UTC+2",
                            "31MAR2026:14:00:00",
                            "2026-03-31 14:00:00,000",
                            "Tuesday, March 31, 2026 2:00 p.m.",
                            "2026-03-31 14:00:00+00",
                            "2026-03-31_14:00",
                            "2026-03-31T14:00:00.000000000Z"}) {
    EXPECT_EQ(hours(fmt::format("host;start;end\na;{};1 Apr 2026\n", start)), "a outage 0+10 in 10")
        << start;
  }
  EXPECT_EQ(hours("host,start,end\na,3/31/26 12:30 AM,3/31/26 12:30 PM"), "a outage 0+12 in 12");
  EXPECT_EQ(log_from("host,start,end\na,2026-03-31 14:00:00.25,2026-03-31 14:00:01").span,
            from_seconds(0.75));
}

TEST(LogReading, ImpossibleTimesAreRefused) {
  for (const char* start : {"2026-02-30", "2026-03-31 25:00", "2026-03-31 14:61", "13/13/2026",
                            "2026-03-31 14:00 IST", "31 Mar 2026 14:00 PM", "14:00", "####", ""}) {
    EXPECT_THAT(error_of(fmt::format("host,start,end\na,{},2027-01-01\n", start)),
                HasSubstr("log:2: cannot read the start"))
        << start;
  }
}

TEST(LogReading, DayOrMonthFirstIsNeverGuessed) {
  const std::string text = "host,start,end\na,01/02/2026,02/02/2026\n";
  EXPECT_THAT(error_of(text), AllOf(HasSubstr("log:2:"), HasSubstr("--date-order")));
  EXPECT_EQ(hours(text, {.date_order = Order::day_first}), "a outage 0+24 in 24");
  EXPECT_EQ(hours(text, {.date_order = Order::month_first}), "a outage 0+744 in 744");

  const std::string settled = text + "b,13/02/2026,13/02/2026\n";
  EXPECT_EQ(hours(settled), "a outage 0+24, b outage 288+0 in 288");
  EXPECT_THAT(error_of(settled + "c,02/14/2026,\n"),
              HasSubstr("log:4: this date cannot be day first, as log:3 has it"));
  EXPECT_THAT(error_of(settled, {.date_order = Order::month_first}), HasSubstr("log:3:"));
  EXPECT_THAT(error_of(plain, {.to = "04/05/2026"}), HasSubstr("--date-order"));
}

TEST(LogReading, PlainNumbersNeedAUnit) {
  const std::string rows = "a;1;2,5\nb;3;20\n";
  const std::string expected = "a outage 1+1.5, b outage 3+17 in 20";
  EXPECT_THAT(error_of("host;start;end\n" + rows), HasSubstr("--time-unit"));
  EXPECT_EQ(hours("host;start;end\n" + rows, {.time_unit = "h"}), expected);
  EXPECT_EQ(hours("host;start_hours;end_hours\n" + rows), expected);
  EXPECT_EQ(hours("host,start_h,end_min\na,0,90\n"), "a outage 0+1.5 in 1.5");
  EXPECT_THAT(error_of(plain, {.time_unit = "ells"}), HasSubstr("--time-unit: 'ells'"));
  // Far from 0, numbers have some other origin, and the log begins with its first outage.
  EXPECT_EQ(hours("host,start,end\na,500,502\n", {.time_unit = "h"}), "a outage 0+2 in 2");
  // These could be serial days, but for the first.
  EXPECT_THAT(error_of("host,start,end\na,9,10\nb,46000,46001\nc,46002,46003\n"),
              HasSubstr("--time-unit"));
  EXPECT_THAT(error_of(std::string(plain) + "n3,7,8,gpu\n"), HasSubstr("log:4: this is a plain"));
}

// A unit of days would put 70 of them between the end of March and 1 April.
TEST(LogReading, ADateWithoutMarksIsNotSimplyAskedForItsUnit) {
  for (const char* row : {"a,20260331,20260401", "a,202603311400,", "a,20260331140000,"}) {
    EXPECT_THAT(error_of(std::string("host,start,end\n") + row),
                HasSubstr("log:2: the start looks like a date without marks"));
  }
  EXPECT_THAT(error_of("host,start,end\na,20261331,\n"), HasSubstr("of no known unit"));
}

TEST(LogReading, MarksBetweenThousandsAreToldFromDecimalMarks) {
  const std::string text = "host;start_h;end_h\na;0;1,250\n";
  EXPECT_THAT(error_of(text), HasSubstr("log:2: a number here could be 1.25 or 1250"));
  EXPECT_EQ(hours(text + "b;0;0,5\n"), "a outage 0+1.25, b outage 0+0.5 in 1.25");
  EXPECT_EQ(hours(text + "b;0;1,000.5\n"), "a outage 0+1250, b outage 0+1000.5 in 1250");
}

TEST(LogReading, ADurationCanStandForTheEnd) {
  for (const char* length : {"90 min", "1.5h", "1:30", "01:30:00", "0-01:30:00", "0 days 01:30:00",
                             "1h30m0s", "PT1H30M"}) {
    EXPECT_EQ(hours(fmt::format("host,start,duration\na,2026-03-31,{}\n", length)),
              "a outage 0+1.5 in 1.5");
  }
  EXPECT_EQ(hours("host;start;duration\na;2026-03-31;1 day, 2:00:00\n"), "a outage 0+26 in 26");
  EXPECT_EQ(hours("host,start,Downtime (min)\na,2026-03-31,90\n"), "a outage 0+1.5 in 1.5");
  const std::string bare = "host,start,duration\na,1774965600,2\nb,1774969200,\n";
  EXPECT_THAT(error_of(bare), HasSubstr("--time-unit"));
  EXPECT_EQ(hours(bare, {.time_unit = "h"}), "a outage 0+2, b outage 1+1... in 2");
}

TEST(LogReading, ColumnsAreChosenByNameOrPosition) {
  const std::string rows = "2026-03-31 14:00,2026-03-31 16:00,a,gpu\n";
  const std::string text = "Von,Bis,Rechner,Grund\n" + rows;
  const std::string expected = "a gpu 0+2 in 2";
  const LogOptions positions{.columns = "host=3,start=1,end=2,cause=4"};
  EXPECT_THAT(error_of(text), AllOf(HasSubstr("'Rechner'"), HasSubstr("--columns")));
  EXPECT_EQ(hours(text, {.columns = "host=rechner, start=Von,end=2,cause=Grund"}), expected);
  EXPECT_EQ(hours("Title,,,\n" + text, positions), expected);
  EXPECT_EQ(hours(rows, positions), expected);
  EXPECT_THAT(error_of("2026-13-31,2026-13-32,b,fan\n" + rows, positions), HasSubstr("log:1:"));

  EXPECT_THAT(error_of(plain, {.columns = "cause=Why"}), HasSubstr("no column for cause ('Why')"));
  EXPECT_THAT(error_of(plain, {.columns = "hots=1"}), HasSubstr("did you mean 'host'"));
  EXPECT_THAT(error_of(plain, {.columns = "host"}), HasSubstr("--columns: cannot read"));
  EXPECT_THAT(error_of(plain, {.columns = "end=1,duration=2"}), HasSubstr("not both"));
  EXPECT_THAT(error_of(plain, {.columns = "end=2"}), HasSubstr("the same column"));
  EXPECT_THAT(error_of(plain, {.columns = "host=3"}), HasSubstr("the same column"));
}

TEST(LogReading, AllBadRowsAreNamedTogether) {
  const std::string error = error_of(
      "host,start,end,cause\n"
      "a,2026-03-01,2026-03-02,\"two\nlines\"\n"
      "b,soon,2026-03-02,gpu\n"
      "c,2026-03-03,2026-03-02,gpu\n"
      ",2026-03-01,2026-03-02,gpu\n"
      "d,2026-03-01\n"
      "e,2026-03-01,2026-03-02,gpu,fan\n"
      "f,2026-03-01,2026-03-02,\"gpu\n"
      "g,2026-03-01,later,gpu\n"
      "h,2026-03-01,2026-03-02,\"gpu\"\n"
      "i,2026-03-01,9999-12-31,3.5\" disk\n");
  EXPECT_THAT(split(error, '\n'), ElementsAre(HasSubstr("log:4: cannot read the start 'soon'"),
                                              HasSubstr("log:5: the outage ends before it starts"),
                                              HasSubstr("log:6: the host is missing"),
                                              HasSubstr("log:7: this row has 2 fields"),
                                              HasSubstr("log:8: this row has 5 fields"),
                                              HasSubstr("log:9: a quote opens here"),
                                              HasSubstr("log:10: cannot read the end 'later'"),
                                              HasSubstr("--skip-bad-rows leaves such rows out")));
  for (const char* empty : {"", "host,start,end\n", "[]"}) {
    EXPECT_THAT(error_of(empty), HasSubstr("holds no outages"));
  }
}

TEST(LogReading, MergesRowsThatOverlapOrTouchInAnyOrder) {
  std::vector<std::string> rows{"a,0,2,gpu", "a,2,5,reboot", "a,2,5,reboot", "a,1,3,fan",
                                "b,5,5,nic", "b,6,7,nic",    "b,7,,nic",     "c,7,10,gpu"};
  const auto read = [&] { return log_from("host,start_h,end_h,cause\n" + join(rows, "\n")); };
  EXPECT_THAT(notes_of(read()),
              ElementsAre("Left out as exact duplicates: 1 row (line 4).",
                          AllOf(HasSubstr("Merged"), HasSubstr("3 rows (lines 3, 5, 8)")),
                          AllOf(HasSubstr("Still open"), HasSubstr("1 row (line 7)"))));
  for (std::size_t turn = 0; turn < 2 * rows.size(); ++turn) {
    if (turn == rows.size()) std::reverse(rows.begin(), rows.end());
    std::rotate(rows.begin(), rows.begin() + 1, rows.end());
    EXPECT_EQ(hours(read()), "a gpu 0+5, b nic 5+0, b nic 6+4..., c gpu 7+3 in 10");
  }
}

TEST(LogReading, FromAndToSetTheTimeCovered) {
  EXPECT_EQ(hours(plain, {.from = "2026-03-31", .to = "2026-04-02"}),
            "n10 gpu 14+1.5, n2 fan tray 15+23 in 48");
  const OutageLog cut = log_from(std::string(plain) + "n3,2026-03-31 17:00,2026-03-31 18:00,gpu",
                                 {.from = "2026-03-31 16:00", .to = "2026-03-31 20:00"});
  EXPECT_EQ(hours(cut), "n2 fan tray 0+4..., n3 gpu 1+1 in 4");
  EXPECT_TRUE(cut.outages.front().began_earlier);
  EXPECT_THAT(cut.hosts, ElementsAre("n2", "n3"));
  EXPECT_THAT(notes_of(cut),
              ElementsAre(HasSubstr("outside --from and --to: 1 row (line 2)"),
                          HasSubstr("Down as the log begins"), HasSubstr("Still open")));
  EXPECT_THAT(error_of(plain, {.from = "2027-01-01"}), HasSubstr("covers no time"));
  EXPECT_THAT(error_of(plain, {.to = "2001-01-01"}), HasSubstr("begins after --to"));
  EXPECT_THAT(error_of(plain, {.from = "2027-01-01", .to = "2028-01-01"}), HasSubstr("no outage"));
  EXPECT_THAT(error_of(plain, {.to = "spring"}), HasSubstr("--to: cannot read 'spring'"));
}

TEST(LogReading, NamesTypedDifferentlyAreOne) {
  EXPECT_EQ(
      hours("host,start_h,end_h,cause\nn1,0,1,fan\u00a0tray\nN1,2,3,Fan  tray\nn1,4,5,fan tray.\n"),
      "N1 Fan tray 0+1, N1 Fan tray 2+1, N1 Fan tray 4+1 in 5");
  // An accent can be part of its letter or follow it, and digits have a wide form.
  const OutageLog log = log_from(
      "host,start_h,end_h,cause\nn1,0,1,L\u00fcfter\nn\uff11,2,3,Lu\u0308fter\nn1,4,5,"
      "L\u00dcFTER\n");
  EXPECT_EQ(log.hosts.size(), 1);
  EXPECT_EQ(log.causes.size(), 1);
}

TEST(LogReading, KeepsTheTwentyCommonestCauses) {
  std::string text = "host,start_h,end_h,cause\nz,0,1,ticket 99\n";
  for (int at = 70; at < 100; ++at) text += fmt::format("n{0},0,1,ticket {0}\n", at);
  const OutageLog log = log_from(text);
  EXPECT_EQ(log.outages.size(), 31);
  EXPECT_EQ(log.causes.size(), 21);
  EXPECT_THAT(log.causes, AllOf(Contains("other"), Contains("ticket 99"), Contains("ticket 70")));
  EXPECT_THAT(notes_of(log), ElementsAre(HasSubstr("are kept: 10 rows (lines 22, 23, 24, ...)")));
}

TEST(LogReading, ReadsSlurmEvents) {
  const std::string header = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n";
  const std::string rows =
      "hall||2026-01-01T00:00:00|Unknown||Cluster Registered TRES|\n"
      "hall|n1|2026-03-31T14:00:00|2026-03-31T15:00:00|DRAIN|\"xid|79|root(0)\n"
      "hall|n1|2026-03-31T15:00:00|2026-03-31T18:00:00|DOWN*|Not responding|slurm(9)\n"
      "hall|n2|2026-03-31T16:00:00|Unknown|DOWN||root(0)\n";
  const std::string expected = "n1 \"xid|79 0+4, n2 unknown 2+2... in 4";
  const OutageLog log = log_from(header + rows);
  EXPECT_EQ(hours(log), expected);
  EXPECT_EQ(log.reading.form, "sacctmgr");
  EXPECT_THAT(notes_of(log),
              Contains(HasSubstr("cluster events, which have no node: 1 row (line 2)")));
  EXPECT_EQ(hours(rows), expected);
  EXPECT_EQ(hours(join(split(header, '|'), " | ") + rows), expected);
  EXPECT_EQ(hours("\"NodeName\"|\"TimeStart\"|\"TimeEnd\"\n\"n1\"|\"2026-03-30\"|\"2026-03-31\""),
            "n1 outage 0+24 in 24");
  EXPECT_EQ(hours(join(split(header + rows, '\n'), "|\n")), expected);
  EXPECT_EQ(hours(header + rows, {.columns = "cause=State"}), "n1 DRAIN 0+4, n2 DOWN 2+2... in 4");
  EXPECT_THAT(log_from(header + rows + "annex|n1|2026-03-31T15:00:00|Unknown|DOWN|x|y\n").hosts,
              ElementsAre("annex/n1", "hall/n1", "hall/n2"));
  EXPECT_EQ(hours("Reason|NodeName|Start|Duration\na|b|n1|2026-03-31T14:00:00|1-02:00:00\n"),
            "n1 a|b 0+26... in 26");
  EXPECT_THAT(error_of(header + "hall|n1|2026-03-31T14:00:00\n"), HasSubstr("log:2: this row"));
  EXPECT_THAT(error_of("   Cluster   NodeName   TimeStart   TimeEnd\n"), HasSubstr("sacctmgr -P"));
}

std::string event(const char* node, double day, const char* type, const char* fault) {
  return fmt::format(
      R"({{"node_id":"{}","event_time":{},"event_type":"fault_{}","fault_type":{{"Class":"{}"}}}})",
      node, day, type, fault);
}

TEST(LogReading, PairsJsonEventsByNodeAndFaultType) {
  const std::vector<std::string> events{
      event("a", 5, "end", "GPU"),    event("a", 0.5, "start", "GPU"),
      event("a", 1, "start", "Fan"),  event("a", 2, "end", "fan "),
      event("b", 3, "end", "GPU"),    event("b", 4, "start", "GPU"),
      event("a", 0.5, "start", "GPU")};
  const std::string text = "[" + join(events, ",\n") + "]";
  const OutageLog log = log_from(text);
  EXPECT_EQ(hours(log), "a GPU 12+108, b GPU 96+24... in 120");
  EXPECT_THAT(notes_of(log), AllOf(Contains(HasSubstr("start is not in the log: 1 row (line 5)")),
                                   Contains(HasSubstr("duplicates: 1 row (line 7)"))));
  EXPECT_EQ(log_from(text, {.time_unit = "h"}).span, from_hours(5));

  EXPECT_THAT(error_of("[" + events[0] + ",\n{},\n" + event("a", 1, "begin", "GPU") + "]"),
              AllOf(HasSubstr("log:2: this event has no node_id"), HasSubstr("log:3: the event_")));
  EXPECT_THAT(error_of(text.substr(0, text.size() - 9)), HasSubstr("log:7: the JSON breaks off"));
  EXPECT_THAT(error_of(R"({"events": []})"), HasSubstr("not a list of events"));
  EXPECT_THAT(error_of(text, {.columns = "host=1"}), HasSubstr("Leave out --columns"));
}

TEST(LogReading, TheInfiniteHbdTraceGivesItsOwnFigures) {
  const char* const path = std::getenv("RACKSIM_INFINITEHBD_TRACE");
  if (path == nullptr) GTEST_SKIP() << "set RACKSIM_INFINITEHBD_TRACE to its fault_trace.json";
  const OutageLog log = read_outage_log({path}, {});
  // Of its 584 faults, two begin while their server is down.
  EXPECT_EQ(log.outages.size(), 582);
  EXPECT_EQ(log.hosts.size(), 231);

  std::map<Duration, int> changes{{log.span, 0}};
  for (const LoggedOutage& outage : log.outages) {
    ++changes[outage.start];
    --changes[outage.start + outage.length];
  }
  std::map<int, double> share_of_time;
  int down = 0;
  Duration before{};
  for (const auto& [time, change] : changes) {
    share_of_time[down] += to_hours(time - before) / to_hours(log.span);
    down += change;
    before = time;
  }
  double mean = 0;
  double below = 0;
  int p99 = 0;
  for (const auto& [count, share] : share_of_time) {
    mean += count * share;
    if (below < 0.99) p99 = count;
    below += share;
  }
  EXPECT_NEAR(mean, 9.26, 0.005);
  EXPECT_EQ(p99, 31);
}

}  // namespace
}  // namespace racksim::testing
