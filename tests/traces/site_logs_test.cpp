// Logs as sites have them: states, lists of hosts, far-off times, zones and several files.
#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <set>

#include "base/text.hpp"
#include "traces/fitting/fit.hpp"
#include "traces/logs.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

// Ten outages of 12 h, three days apart from 1 March 2026. In `row`, {0} is the host's number, {1}
// the day of the month and {2} the Unix time of the start, and {3} that of the end.
std::string ten_rows(const std::string& row) {
  std::string text;
  for (int index = 0; index < 10; ++index) {
    const int start = 1'772'323'200 + index * 3 * 86400;
    text += fmt::format(fmt::runtime(row + "\n"), index + 1, 1 + 3 * index, start, start + 43200);
  }
  return text;
}

const std::string base_events =
    "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n" +
    ten_rows(
        "demo|gpu{0:03}|2026-03-{1:02}T00:00:00|2026-03-{1:02}T12:00:00|DOWN*|Not "
        "responding|slurm(400)");
const std::string base_row = "gpu{0:03},2026-03-{1:02}T00:00:00,2026-03-{1:02}T12:00:00";
const std::string base_table = "host,start,end,cause\n" + ten_rows(base_row + ",gpu");

std::string slurm_event(const std::string& node, const std::string& from, const std::string& to,
                        const std::string& state_and_reason) {
  return fmt::format("demo|{}|{}|{}|{}|root(0)\n", node, from, to, state_and_reason);
}

double hosts_down(const OutageLog& log) {
  return hosts_down_in(log, no_time, log.span).mean;
}

double gpu_hours_for_an_outage(const OutageLog& log) {
  return 8 / estimate_parameters(log, 32).poisson_per_hour;
}

// 120 host-hours in 660 h, so 32 hosts of 8 GPUs are up for 16,800 GPU-hours an outage.
void expect_base(const OutageLog& log) {
  EXPECT_EQ(log.outages.size(), 10);
  EXPECT_EQ(to_hours(log.span), 660);
  EXPECT_NEAR(hosts_down(log), 120 / 660.0, 1e-9);
  EXPECT_NEAR(gpu_hours_for_an_outage(log), 16'800, 1e-6);
  EXPECT_NEAR(estimate_parameters(log, 32).repair.mean_hours(), 12, 1e-9);
}

std::map<std::string, std::int64_t> left_out(const OutageLog& log) {
  std::map<std::string, std::int64_t> rows;
  for (const RowNote& note : log.reading.notes) {
    if (note.left_out) rows[note.reason] = note.rows;
  }
  return rows;
}

TEST(States, OfSlurmThatAreNoFaultsAreLeftOutByTheirReason) {
  expect_base(log_from(base_events));
  for (const auto& [state_and_reason, reason] :
       {std::pair("IDLE~|Powered down after SuspendTimeout", "power_saving"),
        {"DOWN~|Powered down", "power_saving"},
        {"IDLE+POWERED_DOWN|night", "power_saving"},
        {"DRAIN|POWER_DOWN_ASAP", "power_saving"},
        {"FUTR|Future", "not_installed"},
        {"DOWN|cold-start", "cold_start"},
        {"BOOT^|kernel : reboot issued", "reboot"},
        {"DRNG@|Reboot ASAP", "reboot"},
        {"DOWN$|firmware", "planned"},
        {"DRAIN|Scheduled maintenance", "planned"},
        {"IDLE|", "up"}}) {
    SCOPED_TRACE(state_and_reason);
    // The second row follows an outage of its host without a gap.
    const OutageLog log =
        log_from(base_events + slurm_event("gpu020", "2026-03-02", "2026-03-06", state_and_reason) +
                 slurm_event("gpu001", "2026-03-01T12:00:00", "2026-03-21", state_and_reason));
    expect_base(log);
    EXPECT_THAT(left_out(log), ElementsAre(Pair(reason, 2)));
    EXPECT_EQ(log.reading.rows_kept(), 10);
  }
}

TEST(States, OfSlurmThatAreFaultsStayWhateverTheirMarks) {
  for (const char* state_and_reason :
       {"DRAIN|xid 79", "FAIL*|fan", "DOWN~|ResumeTimeout reached", "DRAIN~|power supply",
        "DOWN|Node unexpectedly rebooted", "DOWN^|reboot timed out", "INVAL|Low RealMemory",
        "DRAIN|needs maintenance", "IDLE+DRAIN|dimm"}) {
    const OutageLog log =
        log_from(base_events + slurm_event("gpu020", "2026-03-02", "2026-03-06", state_and_reason));
    EXPECT_NEAR(hosts_down(log), (120 + 96) / 660.0, 1e-9) << state_and_reason;
  }
}

TEST(States, ARebootInTheMidstOfARepairMakesNoSecondFault) {
  const OutageLog log =
      log_from(base_events + slurm_event("gpu020", "2026-03-02", "2026-03-03", "DRAIN|dimm") +
               slurm_event("gpu020", "2026-03-03", "2026-03-04", "BOOT^|dimm : reboot issued") +
               slurm_event("gpu020", "2026-03-04", "2026-03-06", "DRAIN|dimm"));
  EXPECT_THAT(hours(log), HasSubstr("gpu020 dimm 24+96,"));
  EXPECT_EQ(log.outages.size(), 11);
}

TEST(States, PlannedMaintenanceIsReportedApart) {
  const OutageLog log =
      log_from(base_events + slurm_event("gpu[001-032]", "2026-03-14", "2026-03-15", "MAINT|"));
  expect_base(log);
  ASSERT_EQ(log.planned_stops.size(), 1);
  EXPECT_EQ(to_hours(log.planned_stops[0].start), 13 * 24);
  EXPECT_EQ(to_hours(log.planned_stops[0].length), 24);
  EXPECT_EQ(log.planned_stops[0].hosts, 32);
  EXPECT_EQ(log.planned_stops[0].host_hours, 32 * 24);

  expect_base(log_from(base_table + "gpu[1-9],2026-03-14,2026-03-15,host maintenance"));
  for (const std::string cause :
       {"host maintenance", "RMA scheduled", "un-planned", "no false alarm"})
    expect_base(log_from("host,start,end,cause\n" + ten_rows(join({base_row, cause}, ","))));

  const std::string upgrade = "gpu020,2026-03-14,2026-03-15,upgrade";
  expect_base(log_from(base_table + upgrade, {.treat = {"Upgrade=planned"}}));
  expect_base(log_from("host,start,end,cause,type\n" + ten_rows(base_row + ",gpu,unplanned") +
                       upgrade + ",planned"));
  expect_base(log_from("host,start,end,cause,planned\n" + ten_rows(base_row + ",gpu,no") + upgrade +
                       ",yes"));
  expect_base(log_from("host,start,end,cause\n" + ten_rows(base_row + ",maintenance"),
                       {.treat = {"maintenance=fault"}}));
  EXPECT_THAT(error_of(base_table, {.treat = {"upgrade=planned"}}), HasSubstr("--treat: no row"));
  EXPECT_THAT(error_of(base_table, {.treat = {"gpu=bad"}}), HasSubstr("=fault, =planned or =up"));
}

// The rows of hosts that are up take the log on to 28 days.
TEST(States, OfAnyTableAreHeededAndUnknownOnesAskedAbout) {
  const auto table = [](const std::string& down, const std::string& up) {
    return "node,start,end,state\n" + ten_rows(base_row + "," + down) +
           ten_rows("gpu{0:03},2026-03-{1:02}T12:00:00,2026-03-29T00:00:00," + up);
  };
  EXPECT_NEAR(hosts_down(log_from(table("down", "up"))), 5 / 28.0, 1e-9);
  EXPECT_THAT(error_of(table("kaputt", "up")),
              AllOf(HasSubstr("log:2:"), HasSubstr("--treat kaputt=fault")));
  EXPECT_THAT(error_of(table("kaputt", "heil")), HasSubstr("could be up or down"));
  for (const LogOptions& settled :
       {LogOptions{.treat = {"kaputt=fault", "heil=up"}}, LogOptions{.where = {"state=kaputt"}}}) {
    EXPECT_NEAR(hosts_down(log_from(table("kaputt", "heil"), settled)), 5 / 28.0, 1e-9);
  }
  // A ticket is one of an outage, whatever has become of it.
  for (const std::string status : {"Closed", "With the vendor"})
    expect_base(log_from("host,start,end,status\n" + ten_rows(join({base_row, status}, ","))));
}

TEST(States, CanComeAsChangesWithoutEnds) {
  expect_base(
      log_from("timestamp,host,state\n" + ten_rows("{2},gpu{0},down") + ten_rows("{3},gpu{0},up")));
}

// A short alert fires and is resolved within each outage.
TEST(States, AlertsArePairedByTheirCause) {
  const auto alerts = [](const std::string& fires, const std::string& ends) {
    return "time,host,status,cause\n" + ten_rows("2026-03-{1:02} 00:00,gpu{0}," + fires + ",node") +
           ten_rows("2026-03-{1:02} 01:00,gpu{0}," + fires + ",xid") +
           ten_rows("2026-03-{1:02} 02:00,gpu{0}," + ends + ",xid") +
           ten_rows("2026-03-{1:02} 12:00,gpu{0}," + ends + ",node");
  };
  expect_base(log_from(alerts("firing", "resolved")));
  expect_base(log_from(alerts("down", "up"), {.where = {"cause=node"}}));
  EXPECT_THAT(error_of(alerts("0", "1"), {.repair = one_hour}), HasSubstr("--treat 0=fault"));
  expect_base(log_from(alerts("0", "1"), {.treat = {"0=fault", "1=up"}}));
}

TEST(States, ThoseOfJobsAreRefused) {
  const std::string jobs =
      "JobID|NodeList|State|Start|End\n1|n1|COMPLETED|2026-03-01T00:00:00|2026-03-02T00:00:00\n";
  EXPECT_THAT(error_of(jobs), AllOf(HasSubstr("these are jobs"), HasSubstr("All_Time")));
  EXPECT_THAT(error_of(jobs, {.columns = "host=NodeList"}), HasSubstr("these are jobs"));
}

TEST(Where, KeepsChosenRowsOverTheWholeSpan) {
  const std::string text = base_table + "gpu020,2026-03-02,2026-03-03,fan\nbad row,soon,,disk\n";
  expect_base(log_from(text, {.where = {"cause=GPU"}}));
  expect_base(log_from(text, {.where = {"cause!=fan", "4!=disk"}}));
  EXPECT_EQ(hours(text, {.where = {"cause=fan"}}), "gpu020 fan 24+24 in 660");
  EXPECT_EQ(log_from(text, {.where = {"cause=fan", "cause=gpu"}}).outages.size(), 11);
  EXPECT_THAT(log_from("host,start_h,end_h\nn[1-3],0,1", {.where = {"host!=n2"}}).hosts,
              ElementsAre("n1", "n3"));
  EXPECT_THAT(error_of(text, {.where = {"cause=fna"}}), HasSubstr("did you mean 'fan'"));
  EXPECT_THAT(error_of(text, {.where = {"case=fan"}}), HasSubstr("did you mean 'cause'"));
  EXPECT_THAT(error_of(text, {.where = {"fan"}}), HasSubstr("COLUMN=VALUE"));
}

TEST(HostCells, RangesAndListsAreExpanded) {
  const OutageLog log = log_from(base_table + "gpu[011-026],2026-03-14,2026-03-15,pdu");
  EXPECT_EQ(log.outages.size(), 26);
  EXPECT_NEAR(hosts_down(log), (120 + 16 * 24) / 660.0, 1e-9);
  const auto hosts_of = [](const std::string& cell) {
    return join(log_from("host\tstart\tend\n" + cell + "\t2026-03-01\t2026-03-02").hosts, "|");
  };
  for (const char* cell : {"n[08-10]", "n[08,09-10]", "n08,n09,n10", "n08; n09; n10", "n08 n09 n10",
                           "n08-n10", "n{08..10}", "n08,n[09-10]", "n08,09,10",
                           "n08:9100,n09:9400,n10", "['n08', 'n09', 'n10']"}) {
    EXPECT_EQ(hosts_of(cell), "n08|n09|n10") << cell;
  }
  EXPECT_EQ(hosts_of("r[1-2]n[1-2]-ib"), "r1n1-ib|r1n2-ib|r2n1-ib|r2n2-ib");
  for (const char* one : {"node 17", "Rack 3, slot 4", "rack01-02", "n1 [spare]", "10.0.0.7"})
    EXPECT_EQ(hosts_of(one), one);
  for (const char* bad : {"n[3-1]", "n[1-", "all", "n0*", "n[1-999999]"}) {
    EXPECT_THAT(error_of(fmt::format("host;start;end\n{};2026-03-01;2026-03-02", bad)),
                HasSubstr("log:2: "));
  }
}

TEST(HostCells, AreOfTheirClusterWithOrWithoutTheDomain) {
  const std::string text =
      "cluster,node,start,end\n" + ten_rows("east," + base_row) + ten_rows("west," + base_row);
  EXPECT_EQ(log_from(text).outages.size(), 20);
  EXPECT_EQ(log_from(text).hosts.size(), 20);
  expect_base(log_from(text + "west,gpu001,2026-01-01,2026-01-02", {.where = {"cluster=east"}}));
  EXPECT_THAT(log_from("host,start_h,end_h\nn1,0,1\nn1.example.org,2,3\nn2.a,0,1\nn2.b,0,1").hosts,
              ElementsAre("n1", "n2.a", "n2.b"));
}

TEST(FarOffTimes, ANodeThatWasDrainedLongAgoIsDownThroughoutAndNoFault) {
  const OutageLog log =
      log_from(base_events + slurm_event("gpu030", "2024-03-01", "Unknown", "DRAIN|retired"));
  EXPECT_EQ(to_hours(log.span), 660);
  EXPECT_NEAR(hosts_down(log), 1 + 120 / 660.0, 1e-9);
  EXPECT_NEAR(gpu_hours_for_an_outage(log), 8 * (31 * 660 - 120) / 10.0, 1e-6);
  const Fit fit = fit_log(log, {{32, 8}});
  EXPECT_EQ(fit.chosen.kind, ModelKind::poisson);
  EXPECT_THAT(fit.warnings, Contains(HasSubstr("lacks the 1 host that the log has down")));

  const OutageLog several =
      log_from(base_events + slurm_event("gpu030", "2025-11-01", "2026-03-03", "DRAIN|a") +
               slurm_event("gpu031", "2026-01-15", "2026-03-05", "DRAIN|b") +
               slurm_event("gpu032", "2025-06-01", "Unknown", "FUTR|Future"));
  EXPECT_EQ(to_hours(several.span), 660);
  EXPECT_NEAR(hosts_down(several), (120 + 48 + 96) / 660.0, 1e-9);
}

TEST(FarOffTimes, AStartIsAMarkForUnknownAndItsRowIsNamed) {
  for (const char* times :
       {"1970-01-01T00:00:00,2026-03-15", "1900-01-01,2026-03-15", "0001-01-01,2026-03-15",
        "0,2026-03-15", "2016-03-14,2016-03-15", "2062-03-14,2062-03-15"}) {
    SCOPED_TRACE(times);
    const OutageLog log = log_from(base_table + "gpu020," + times + ",gpu");
    expect_base(log);
    EXPECT_THAT(notes_of(log), Contains(AllOf(HasSubstr("Left out"), HasSubstr("(line 12)"))));
  }
}

TEST(FarOffTimes, AQuietThatMayBeNoPartOfTheLogIsAskedAbout) {
  const std::string stray = base_table + "gpu020,2025-09-01,2025-09-02,gpu";
  EXPECT_THAT(error_of(stray),
              AllOf(HasSubstr("log:12: no row starts in the 181 d after"), HasSubstr("--from")));
  expect_base(log_from(stray, {.from = "2026-03-01"}));
  EXPECT_EQ(log_from(stray, {.from = "2025-09-01"}).outages.size(), 11);

  const Scratch scratch;
  const std::vector<std::string> files{
      scratch.write("march.csv", base_table),
      scratch.write("july.csv",
                    "host,start,end\n" + ten_rows("n{0},2026-07-{1:02},2026-07-{1:02} 12:00"))};
  EXPECT_THAT([&] { read_outage_log(files, {}); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("If a file is missing")));
  EXPECT_EQ(read_outage_log(files, {.from = "2026-03-01", .to = "2026-08-01"}).outages.size(), 20);
}

TEST(FarOffTimes, AnEndIsAMarkForOpen) {
  for (const char* end : {"9999-12-31", "2038-01-19 03:14:07", "1970-01-01", "0000-00-00 00:00:00",
                          "0", "2027-03-21"}) {
    EXPECT_THAT(hours(base_table + "gpu020,2026-03-21," + end + ",gpu"),
                AllOf(HasSubstr("gpu020 gpu 480+180..."), HasSubstr(" in 660")))
        << end;
  }
  const OutageLog log =
      log_from("time_start\ttime_end\tnode_name\treason\n1772323200\t0\t\tCluster Registered\n" +
               ten_rows("{2}\t{3}\tgpu{0}\tNot responding") + "1774051200\t0\tgpu20\tfan\n");
  EXPECT_EQ(log.outages.size(), 11);
  EXPECT_EQ(std::ranges::count_if(log.outages, &LoggedOutage::open), 1);
}

TEST(FarOffTimes, UnixTimesOfTheLastCenturyAreDates) {
  const std::string text = "host,start,end\na,946771200,946857600\nb,946512000,946598400\n";
  EXPECT_EQ(hours(text), "b outage 0+24, a outage 72+24 in 96");
  EXPECT_EQ(hours(text, {.time_unit = "s"}), hours(text));
}

TEST(Censoring, SlurmsDurationOfAnOpenEventIsOnlyWhatItHasReached) {
  const std::string rows =
      "NodeName|Start|Duration\n"
      "a|2026-03-01T00:00:00|02:00:00\n"
      "b|2026-03-01T04:00:00|06:00:00\n"
      "c|2026-03-01T09:00:00|01:00:00\n";
  EXPECT_EQ(hours(rows), "a outage 0+2, b outage 4+6..., c outage 9+1... in 10");
  EXPECT_EQ(hours(rows + "|2026-03-01T00:00:00|11:00:00\n"),
            "a outage 0+2, b outage 4+6, c outage 9+1 in 10");
}

// 25 outages end within hours, and 75 are open for up to 15 days.
TEST(Censoring, RepairsThatTheLogHasNotSeenEndAreNotGuessedAt) {
  std::string text = "host,start_h,end_h\n";
  for (int row = 0; row < 25; ++row)
    text += fmt::format("g{},{},{}\n", row, 7 * row, 7 * row + 3 + row % 6);
  for (int row = 0; row < 75; ++row) text += fmt::format("o{},{},\n", row, 5 * row);
  const Fit fit = fit_log(log_from(text), {{200, 8}, ModelKind::poisson});
  EXPECT_LE(fit.parameters.repair.mean_hours(), 370);
  EXPECT_THAT(fit.warnings, Contains(HasSubstr("cannot tell how long repairs take: 75%")));
}

TEST(Censoring, AnEmptyEndIsOpenOnlyIfNothingSaysOtherwise) {
  const std::string header = "host,start,end,duration (h),status\n";
  expect_base(log_from(header + ten_rows("gpu{0},2026-03-{1:02},,12,closed")));
  EXPECT_EQ(hours(header + "a,2026-03-01,,12,open\nb,2026-03-01,2026-03-02,24,closed"),
            "a outage 0+24..., b outage 0+24 in 24");
  EXPECT_THAT(error_of(header + "a,2026-03-01,,,Closed"), HasSubstr("'Closed' and has no end"));

  const std::string stale = "host,start,end\ngpu1,2026-03-01 06:00,\n" + ten_rows("gpu1,{2},{3}");
  EXPECT_THAT(error_of(stale), HasSubstr("log:2: this outage has no end, though its host"));
  expect_base(log_from(stale, {.skip_bad_rows = true}));
}

TEST(OverlappingRows, OfAHostAreOneOutage) {
  const std::string header = "host,start,end,cause\n";
  const std::string one = header + ten_rows(base_row + ",alert0");
  std::string four = one;
  for (const char* later : {"00:20", "00:40", "01:00"}) {
    four += ten_rows(std::string("gpu{0:03},2026-03-{1:02} ") + later +
                     ",2026-03-{1:02} 12:00,alert " + later);
  }
  EXPECT_EQ(hours(four), hours(one));
  EXPECT_EQ(log_from(four).reading.rows_kept(), 40);
  EXPECT_EQ(fit_log(log_from(four), {{16, 8}, ModelKind::replay}).file,
            fit_log(log_from(one), {{16, 8}, ModelKind::replay}).file);
}

TEST(Spellings, OfOrdinaryToolsGiveTheBase) {
  const std::string apart = ten_rows("gpu{0},2026-03-{1:02},00:00:00,2026-03-{1:02},12:00:00");
  const std::string date_and_time = "Host,Start Date,Start Time,End Date,End Time\n" + apart;
  for (const std::string& text : std::vector<std::string>{
           date_and_time, "Host,Date,Start,End\n" + ten_rows("gpu{0},2026-03-{1:02},00:00,12:00"),
           ",node,start,duration\n" +
               ten_rows("{0},gpu{0},2026-03-{1:02} 00:00:00,0 days 12:00:00"),
           "node,start,end\n" + ten_rows("gpu{0},2026-03-{1:02} 00:00:00 +0000 UTC,2026-03-{1:02} "
                                         "12:00:00 +0000 UTC"),
           "node,start,end\n" +
               ten_rows("gpu{0},Sun Mar {1:2} 01:00:00 CET 2026,Sun Mar {1:2} 12:00:00 UTC 2026"),
           "NodeName|TimeStart|TimeEnd|Reason\n" + ten_rows("gpu{0}|{2}|{3}|check failed\nagain"),
           "NodeName|Reason|TimeStart|TimeEnd\n" + ten_rows("gpu{0}|one\ntwo\nthree|{2}|{3}")}) {
    SCOPED_TRACE(text.substr(0, 120));
    expect_base(log_from(text));
  }
  EXPECT_EQ(hours("Host,Date,Start,End\na,2026-03-01,22:00,02:00"), "a outage 0+4 in 4");
  EXPECT_EQ(hours("Host,Start Date,Start Time,End Date,End Time\na,46112,06:00,46113,0.5"),
            "a outage 0+30 in 30");
  expect_base(log_from(date_and_time, {.columns = "start=2,end=4"}));
  expect_base(log_from(apart, {.columns = "host=1,start=2+3,end=4+5"}));
  const OutageLog broken =
      log_from(base_events + slurm_event("gpu020", "2026-03-02", "2026-03-03", "DOWN|a|b\nc"));
  EXPECT_THAT(broken.causes, ElementsAre("Not responding", "a|b c"));
}

TEST(Zones, TheClocksGoBackAndForward) {
  const std::string text =
      "NodeName|TimeStart|TimeEnd|Reason\n"
      "a|2025-10-20T00:00:00|2025-10-21T00:00:00|dimm\n"
      "b|2025-10-26T02:50:00|2025-10-26T02:10:00|reboot\n";
  EXPECT_THAT(error_of(text), AllOf(HasSubstr("log:3:"), HasSubstr("--timezone")));
  const OutageLog log = log_from(text, {.timezone = "Europe/Berlin"});
  ASSERT_EQ(log.outages.size(), 2);
  EXPECT_EQ(to_seconds(log.outages[1].length), 20 * 60);
  EXPECT_EQ(log.reading.to, "2025-10-26 02:10 CET");

  const std::string spring = "host,start,end\na,2026-03-29 01:00,2026-03-29 04:00\n";
  EXPECT_EQ(hours(spring, {.timezone = "Europe/Berlin"}), "a outage 0+2 in 2");
  EXPECT_EQ(hours(spring, {.timezone = "Europe/Berlin", .from = "2026-03-29"}),
            "a outage 1+2 in 3");
  EXPECT_THAT(error_of(spring, {.timezone = "Mars/Olympus"}), HasSubstr("--timezone: found"));
}

TEST(Zones, CanStandInAHeaderOrAColumn) {
  const LogOptions named{.columns = "host=1,start=2,end=3"};
  EXPECT_EQ(hours("host,Start (PST),End (UTC)\na,2026-01-01 00:00,2026-01-01 12:00", named),
            "a outage 0+4 in 4");
  EXPECT_EQ(hours("host,start,end,timezone\na,2026-01-01 00:00,2026-01-01 01:00,Asia/Tokyo\n"
                  "b,2026-01-01 00:00,2026-01-01 01:00,CET"),
            "a outage 0+1, b outage 8+1 in 9");
}

TEST(Zones, ANameOfSeveralMeaningsIsSettledByTheFlag) {
  const std::string text = "host,start,end\na,2026-01-01 00:00 CST,2026-01-02 00:00Z\n";
  EXPECT_THAT(error_of(text), HasSubstr("--timezone"));
  EXPECT_EQ(hours(text, {.timezone = "America/Chicago"}), "a outage 0+18 in 18");
  EXPECT_EQ(hours(text, {.timezone = "Asia/Shanghai"}), "a outage 0+32 in 32");
  EXPECT_EQ(hours("host,start,end\na,2026-01-01 00:00,2026-01-02 00:00Z\n", {.timezone = "UTC+2"}),
            "a outage 0+26 in 26");
}

// 32 hosts are up for 10 days, but for the two repairs of 4 h within them.
TEST(FaultTimesAlone, GiveARateWithTheRepairTimeFromAFlag) {
  const std::string text =
      "host,start,cause\na,2026-03-01 00:00,xid79\na,2026-03-01 00:01,xid79\n"
      "b,2026-03-05 00:00,xid48\nc,2026-03-11 00:00,xid79\n";
  EXPECT_THAT(error_of(text), HasSubstr("--repair 4h"));
  const OutageLog log = log_from(text, {.repair = 4 * one_hour});
  EXPECT_NEAR(gpu_hours_for_an_outage(log), 8 * (32 * 240 - 8) / 3.0, 1e-6);
  EXPECT_THAT(fit_log(log, {{32, 8}, ModelKind::poisson}).file,
              AllOf(HasSubstr("repair: 4h"), HasSubstr("Assumed: given with --repair")));
  EXPECT_THAT(error_of(base_table, {.repair = one_hour}), HasSubstr("--repair: the log says"));
}

TEST(BadRows, AreLeftOutAndCountedOnRequest) {
  const std::string text = base_table + ",2026-03-03,2026-03-04,gpu\nx,soon,later,gpu\ny,1\n";
  EXPECT_THAT(error_of(text), AllOf(HasSubstr("log:12: the host"), HasSubstr("--skip-bad-rows")));
  const OutageLog log = log_from(text, {.skip_bad_rows = true});
  expect_base(log);
  EXPECT_THAT(left_out(log), ElementsAre(Pair("bad", 3)));
  EXPECT_THAT(error_of("host,start,end\na,soon,\n", {.skip_bad_rows = true}),
              HasSubstr("cannot read the start"));
}

TEST(Refusals, NameTheRealCause) {
  EXPECT_THAT(error_of(std::string("PK\3\4\x14\0\0\0", 8)), HasSubstr("Export the sheet as CSV"));
  EXPECT_THAT(error_of("NodeName|TimeStart|TimeEnd\nn1|Ystday 12:00|14:00:00\n"),
              HasSubstr("SLURM_TIME_FORMAT"));
  const std::string tickets =
      "id,description,service_name,created_on,resolved_on\n" + ten_rows("P{0},down," + base_row);
  EXPECT_THAT(error_of(tickets), AllOf(HasSubstr("log:1:"), HasSubstr("'created_on'")));
  expect_base(log_from(tickets, {.columns = "host=service_name,start=created_on,end=resolved_on"}));
}

// The first export has an outage still open that the second has with its end.
TEST(SeveralFiles, AreOneLogGzippedOrNot) {
  const Scratch scratch;
  const std::vector<std::string> lines = split(base_events, '\n');
  const std::string first = scratch.write(
      "first.txt", join({lines.begin(), lines.begin() + 6}, "\n") + "\n" +
                       slurm_event("gpu006", "2026-03-16", "Unknown", "DOWN*|Not responding"));
  const std::string second =
      scratch.write("second.txt", lines[0] + "\n" + join({lines.begin() + 5, lines.end()}, "\n"));
  scratch.succeed("gzip second.txt; head -c 100 second.txt.gz >cut.gz");
  const OutageLog log = read_outage_log({first, second + ".gz"}, {});
  expect_base(log);
  EXPECT_THAT(notes_of(log), ElementsAre(HasSubstr("duplicates: 1 row (second.txt.gz:2)"),
                                         HasSubstr("with its end: 1 row (first.txt:7)")));
  const std::string fit = "racksim fit --hosts 32 --gpus-per-host 8 first.txt ";
  EXPECT_THAT(scratch.shell(fit + "cut.gz").err, HasSubstr("cut.gz: cannot read it: its gzip"));
  EXPECT_THAT(scratch.shell(fit + "cut.gz -o first.txt").err, HasSubstr("is the log itself"));

  const std::string header = "host,start,end\n";
  EXPECT_EQ(hours(read_outage_log({scratch.write("a.csv", header + "a,11/03/26,12/03/26"),
                                   scratch.write("b.csv", header + "b,13/03/26,14/03/26")},
                                  {})),
            "a outage 0+24, b outage 48+24 in 72");
}

TEST(FitReport, OpensWithWhatWasRead) {
  const Scratch scratch;
  scratch.write("log.txt",
                base_events + slurm_event("gpu[001-032]", "2026-03-14", "2026-03-15", "MAINT|") +
                    slurm_event("gpu020", "2026-03-02", "2026-03-06", "IDLE~|Powered down"));
  const std::string text =
      scratch.succeed("racksim fit log.txt --hosts 32 --gpus-per-host 8 --html page.html");
  const std::string opening = text.substr(0, text.find("Estimates"));
  for (const char* told : {"12 read: 10 kept, 2 left out", "power saving: 1 row (line 13)",
                           "from 2026-03-01 00:00 UTC to 2026-03-28 12:00 UTC", "gpu001, gpu002",
                           "Not responding (10)", "1 planned stop of 768 host-hours"}) {
    EXPECT_THAT(opening, HasSubstr(told));
    EXPECT_THAT(scratch.read("page.html"), HasSubstr(told));
  }
}

// Counts the minutes in which each host is down, from rows such as `5,2003-09-13 12:27,...`.
double plain_count_of_hosts_down(const std::string& path) {
  const auto minute_of = [](const std::string& text) {
    std::tm time{};
    strptime(text.c_str(), "%Y-%m-%d %H:%M", &time);
    return timegm(&time) / 60;
  };
  std::set<std::pair<int, std::time_t>> down;
  std::set<std::time_t> times;
  std::ifstream file(path);
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    const std::vector<std::string> cells = split(line, ',');
    const std::time_t start = minute_of(cells.at(1));
    const std::time_t end = minute_of(cells.at(2));
    times.insert({start, end});
    for (std::time_t minute = start; minute < end; ++minute)
      down.emplace(std::stoi(cells.at(0)), minute);
  }
  return static_cast<double>(down.size()) / static_cast<double>(*times.rbegin() - *times.begin());
}

TEST(RealLogs, ThoseOfLosAlamosHaveTheHostsDownOfAPlainCount) {
  const char* const folder = std::getenv("RACKSIM_LANL_LOGS");
  if (folder == nullptr) GTEST_SKIP() << "set RACKSIM_LANL_LOGS to the folder of system-*.csv";
  for (const int system : {3, 8, 9, 12, 18}) {
    const std::string path = fmt::format("{}/system-{}.csv", folder, system);
    EXPECT_NEAR(hosts_down(read_outage_log({path}, {})), plain_count_of_hosts_down(path), 1e-9)
        << path;
  }
}

}  // namespace
}  // namespace racksim::testing
