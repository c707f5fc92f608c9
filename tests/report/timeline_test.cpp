// The Chrome trace of one replication, and the history that the HTML report draws.
#include "report/events/timeline.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/text.hpp"
#include "report/reporting.hpp"
#include "run/history.hpp"
#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using ::testing::ElementsAre;

// By "process/thread". A mark is a slice without a length, and a counter has its value for a name.
class TraceTracks {
 public:
  struct Slice {
    std::int64_t from;
    std::int64_t to;
    std::string name;
  };

  // Fails the test if a track has no name, or if two of its slices overlap.
  explicit TraceTracks(const std::string& text) {
    std::map<int, std::string> processes;
    std::map<int, std::string> threads;
    const nlohmann::json trace = nlohmann::json::parse(text);
    for (const nlohmann::json& event : trace.at("traceEvents")) {
      const std::string phase = event.at("ph");
      const std::string name = event.at("name");
      if (phase == "M") {
        const bool is_new =
            event.contains("tid")
                ? threads.emplace(event.at("tid"), event.at("args").at("name")).second
                : processes.emplace(event.at("pid"), event.at("args").at("name")).second;
        EXPECT_TRUE(is_new) << event;
        continue;
      }
      const std::int64_t from = event.at("ts");
      tracks[processes.at(event.at("pid")) + "/" +
             (phase == "C" ? name : threads.at(event.at("tid")))]
          .push_back({from, from + event.value("dur", std::int64_t{0}),
                      phase == "C" ? event.at("args").at("now").dump() : name});
    }
    for (const auto& [name, slices] : tracks) {
      std::int64_t free_from = 0;
      for (const Slice& slice : slices) {
        EXPECT_TRUE(free_from <= slice.from && slice.from <= slice.to)
            << name << " at " << slice.from;
        free_from = slice.to;
      }
    }
  }

  // In minutes: "0-50 training".
  std::vector<std::string> operator[](const std::string& track) const {
    std::vector<std::string> texts;
    for (const auto& [from, to, name] : tracks.at(track)) {
      const auto minutes = [](std::int64_t time) { return static_cast<double>(time) / 60e6; };
      texts.push_back(from == to ? fmt::format("{:g} {}", minutes(from), name)
                                 : fmt::format("{:g}-{:g} {}", minutes(from), minutes(to), name));
    }
    return texts;
  }

  Duration covered(const std::string& track) const {
    Duration sum{};
    for (const Slice& slice : tracks.at(track)) sum += Duration{slice.to - slice.from};
    return sum;
  }

  std::map<std::string, std::vector<Slice>> tracks;
};

class TraceFile : public Reporting {
 protected:
  TraceTracks trace_of(const std::string& arguments) const {
    output_of("racksim run " + arguments + " --timeline t.json");
    return TraceTracks(scratch.read("t.json"));
  }
};

// It stalls from 30 to 32, and the fault at 50 cuts short the upload that would end at 57. Back at
// the start, it trains from 60 to 90 and stalls again. That upload outlasts the run.
TEST_F(TraceFile, ARestartDropsItsUpload) {
  const TraceTracks trace =
      trace_of("rollback.yaml --set 'job.checkpoint={stall: 2min, persist: 25min}'");
  EXPECT_THAT(
      trace["job/job"],
      ElementsAre("0-30 training", "30-32 checkpoint_stall", "32-50 training", "50-51 detect",
                  "51-60 restart", "60-90 training", "90-92 checkpoint_stall", "92-100 training"));
  EXPECT_THAT(trace["job/checkpoints"], ElementsAre("32-50 upload, dropped", "92-100 upload"));
  EXPECT_THAT(trace["job/interruptions"], ElementsAre("50 script"));
  EXPECT_THAT(trace["repairs/repair 1"], ElementsAre("50-100 script: host 3"));
}

// The case's comment has the times.
TEST_F(TraceFile, AReplicaThatIsOutHasItsTrack) {
  const TraceTracks trace = trace_of("replica-recovery.yaml");
  EXPECT_THAT(trace["job/replica 0"], ElementsAre("20.5-33.5 out"));
  EXPECT_FALSE(trace.tracks.contains("job/replica 1"));
  EXPECT_THAT(trace["job/GPUs at full pace"], ::testing::IsSupersetOf({"23.5 192", "33.5 256"}));
}

// To the case's three repairs comes one at 70, which finds the second track free since 62. Its
// host is an idle spare. Domain 0 fills a place as soon as it is back, so no spare is free again.
TEST_F(TraceFile, RepairsAtOneTimeLieOnTracksOfTheirOwn) {
  output_of(
      "sed -i '/at: 42min/a\\    - {at: 70min, component: host, index: 53, repair: 5min}' "
      "spare-domain.yaml");
  const TraceTracks trace = trace_of("spare-domain.yaml");
  EXPECT_THAT(trace["repairs/repair 1"], ElementsAre("5-100 script: host 17"));
  EXPECT_THAT(trace["repairs/repair 2"],
              ElementsAre("22-62 script: domain 0", "70-75 script: host 53"));
  EXPECT_THAT(trace["repairs/repair 3"], ElementsAre("42-100 script: domain 1"));
  EXPECT_THAT(trace["site/free spare domains"], ElementsAre("0 1", "22 0"));
  EXPECT_EQ(trace["site/faults"].size(), 4);
}

// The link to the far hall is down from day 3 for 12 hours.
TEST_F(TraceFile, ABuildingThatIsCutOffHasItsTrack) {
  EXPECT_THAT(trace_of("bag-cut")["site/far"], ElementsAre("4320-5040 cut off"));
}

TEST_F(TraceFile, ManyShortCyclesAreOneSlice) {
  for (const auto& [keys, kind] :
       {std::pair("{interval: 1s, stall: 7ms, persist: 200ms}", "cycles of checkpoints"),
        std::pair("{persist: 1min, memory: {interval: 300ms, stall: 3ms}}", "cycles of copies")}) {
    const TraceTracks trace =
        trace_of(fmt::format("rollback.yaml --set job.step=100ms --set 'job.checkpoint={}'", keys));
    EXPECT_THAT(trace["job/job"], ::testing::Contains(::testing::EndsWith(kind)));
    EXPECT_EQ(trace.covered("job/job"), std::chrono::minutes{100});
  }
}

TEST_F(TraceFile, EachKindOfJobHasItsTracks) {
  const std::string brief = " --replications 2 --events-replication 1 --set duration=10d";
  const TraceTracks shared = trace_of("shared-spares" + brief);
  for (const std::string job : {"frontier", "ranking", "speech", "vision", "filler"})
    EXPECT_EQ(shared.covered(job + "/job"), std::chrono::days{10});
  EXPECT_TRUE(shared.tracks.contains("filler/evictions"));
  for (const std::string name : {"muse-wonder-rl", "andromeda-2024"}) {
    const TraceTracks trace = trace_of(name + brief);
    EXPECT_GT(trace["job/workers up"].size(), 2);
    EXPECT_THAT(trace.tracks,
                ::testing::Contains(::testing::Key(::testing::StartsWith("job/worker "))));
  }
  EXPECT_TRUE(trace_of("power-cap" + brief).tracks.contains("site/watts"));
}

TEST(TraceAndHistory, AgreeWithTheResultInRandomScenarios) {
  for (int seed = 0; seed < 100 && !HasFailure(); ++seed) {
    const std::string yaml = random_scenario(seed);
    SCOPED_TRACE(yaml);
    std::vector<Observation> heard;
    RunOptions options;
    options.execution.listener = [&](const Observation& seen) { heard.push_back(seen); };
    const Result result = run_yaml(yaml, {"replications=1"}, options);
    std::string text;
    TimelineWriter writer(*result.plan, [&](const std::string& more) { text += more; });
    for (const Observation& seen : heard) writer.note(seen);
    const TraceTracks trace(text);

    double marks = 0;
    for (const auto& [name, slices] : trace.tracks) {
      if (name.ends_with("/interruptions")) marks += static_cast<double>(slices.size());
    }
    // Each learner that a fault stops has a mark.
    const JobPlan& job = *result.plan->sole_job();
    EXPECT_GE(marks, mean(result, "interruptions"));
    EXPECT_LE(marks, mean(result, "interruptions") * job.given->learner_count());
    for (int learner = 0; learner < job.given->learner_count(); ++learner) {
      const std::string track =
          job.syncer ? "learner " + std::to_string(learner) + ": activity" : "job";
      EXPECT_EQ(trace.covered("job/" + track), result.tallies[0].elapsed);
    }

    const History history = history_of(result, 0);
    const auto sum = [](const std::vector<double>& values) {
      return std::accumulate(values.begin(), values.end(), 0.0);
    };
    EXPECT_EQ(sum(history.interruptions), mean(result, "interruptions"));
    EXPECT_EQ(sum(history.job_restarts), mean(result, "job_restarts"));
    EXPECT_NEAR(sum(history.spares.means()) / History::intervals,
                mean(result, "spare_domains_free_mean"), 1e-6);
  }
}

}  // namespace
}  // namespace racksim::testing
