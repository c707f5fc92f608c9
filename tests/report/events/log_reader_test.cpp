// Holds the ledgers that `racksim run` reports to those that follow from its event log.
#include "report/events/log_reader.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "report/events/shop_account.hpp"
#include "support/program.hpp"
#include "support/random_scenario.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

struct LoggedRun {
  std::string log;
  nlohmann::json result;

  explicit LoggedRun(const std::string& yaml) {
    const Scratch scratch;
    const Outcome outcome = scratch.racksim(
        {"run", scratch.write("test.yaml", yaml), "--events", "log.jsonl", "--format", "json"});
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    log = scratch.read("log.jsonl");
    result = nlohmann::json::parse(outcome.out);
  }

  const nlohmann::json& of_job(const std::string& name) const {
    return name.empty() ? result : result.at("jobs").at(name);
  }

  // A line for each bucket in which `text` and the result differ.
  std::string objections_to(const std::string& text) const {
    std::string found;
    try {
      for (const auto& [name, job] : read_event_log(text)) {
        // A job whose building is not yet in service has no GPU time, and no shares of it.
        if (job.total() == 0 && of_job(name).at("metrics").at("goodput").at("mean") == nullptr)
          continue;
        for (const auto& bucket : of_job(name).at("ledger").items()) {
          const double reported = bucket.value().at("mean").get<double>() * job.total();
          if (std::abs(job.in(bucket.key()) - reported) <= job.rounding) continue;
          found += fmt::format("{} {}: {} GPU-seconds in the log, {} in the result\n", name,
                               bucket.key(), job.in(bucket.key()), reported);
        }
      }
    } catch (const std::exception& error) {
      return error.what();
    }
    return found;
  }

  std::string objections_with(const std::string& text, const std::string& instead) const {
    return objections_to(std::string(log).replace(log.find(text), text.size(), instead));
  }

  // A line for each figure of the shop or of its bill that does not follow from `text`.
  std::string objections_to_supply(const std::string& text) const {
    std::string found;
    const auto expect = [&](const std::string& pointer, double counted) {
      const double reported = result.at(nlohmann::json::json_pointer(pointer));
      if (std::abs(reported - counted) > 1e-7 * (1 + std::abs(counted)))
        found += fmt::format("{}: {} in the log, {} in the result\n", pointer, counted, reported);
    };
    const ReadShop shop = read_shop(text);
    const nlohmann::json rules =
        result.at("scenario").at("faults").value("shop", nlohmann::json::object());
    double for_parts = 0;
    double for_stock = 0;
    for (const auto& [name, part] : shop.parts) {
      const nlohmann::json& given = rules.at("parts").at(name);
      if (part.on_shelf + part.on_order - part.awaited != given.at("stock"))
        found += name + " is lost\n";
      expect("/parts/" + name + "/used", part.used);
      expect("/parts/" + name + "/awaiting", part.hours_awaited / shop.hours);
      if (part.used > 0) expect("/parts/" + name + "/found", 1.0 * part.found / part.used);
      for_parts += part.used * given.at("price").get<double>();
      for_stock += given.at("stock").get<double>() * given.at("price").get<double>() * shop.hours /
                   (5 * 365 * 24);
    }
    expect("/cost/parts/mean", for_parts);
    expect("/cost/stock/mean", for_stock);
    expect("/shop/awaiting_crews/mean", shop.hours_awaiting_crews / shop.hours);
    if (shop.most_crews > rules.value("crews", shop.most_crews))
      found += "more crews work than there are\n";
    if (!rules.contains("shift"))
      expect("/cost/crews/mean",
             90 * (rules.contains("crews") ? rules.at("crews").get<double>() * shop.hours
                                           : shop.hours_of_crews));
    return found;
  }

  // Such as "rl slowdown", for each bucket that is not empty.
  std::set<std::string> buckets_used() const {
    std::set<std::string> used;
    std::vector<nlohmann::json> jobs(result.at("jobs").begin(), result.at("jobs").end());
    if (jobs.empty()) jobs.push_back(result);
    for (const nlohmann::json& job : jobs) {
      const std::string kind = !job.at("rl").is_null()        ? "rl "
                               : !job.at("serving").is_null() ? "serving "
                                                              : "training ";
      for (const auto& bucket : job.at("ledger").items()) {
        if (bucket.value().at("mean") > 0) used.insert(kind + bucket.key());
      }
    }
    return used;
  }
};

TEST(LogReader, AgreesWithTheResultsOfRandomScenarios) {
  std::set<std::string> used;
  std::size_t parts = 0;
  for (const int seed : random_seeds(150)) {
    const std::string yaml = random_mixed_scenario(seed);
    const LoggedRun run(yaml);
    EXPECT_EQ(run.objections_to(run.log), "") << yaml;
    EXPECT_EQ(run.objections_to_supply(run.log), "") << yaml;
    used.merge(run.buckets_used());
    parts += run.result.at("parts").size();
  }
  EXPECT_GT(parts, 10);
  // All nine buckets for training and for reinforcement learning, and seven for serving.
  EXPECT_EQ(used.size(), 25U) << ::testing::PrintToString(used);
}

// Two replicas of 64 GPUs. In minutes: steps until 10, a stall until 11, and the checkpoint is
// durable at 14. A host fails at 15.5 and costs half a step; detection and stall last until 18.5,
// and its replica is back at 23.5. The next stall is from 24.5 to 25.5. The building fails at 27,
// before that checkpoint is durable, so all since minute 11 is lost: 4 + 5/2 + 1 + 1.5 minutes.
// Detection and restart last until 34, and 6 minutes of steps follow.
constexpr const char* two_faults = R"(
duration: 40min
replications: 1
faults:
  script:
    - {at: 15.5min, component: host, index: 0, repair: 0s}
    - {at: 27min, component: building, index: 0, repair: 0s}
job:
  gpus: 128
  step: 1min
  checkpoint: {interval: 10min, stall: 1min, persist: 3min}
  recovery: {detect: 1min, restart: 6min, replica: {gpus: 64, stall: 2min, rejoin: 7min}}
)";

TEST(LogReader, FindsTheLedgerOfATimeline) {
  const ReadJob job = read_event_log(LoggedRun(two_faults).log).at("");
  const ReadLedger minutes{{"productive", 16}, {"lost_work", 9.5}, {"checkpoint", 2},
                           {"detect", 2},      {"restart", 8},     {"replica_out", 2.5}};
  for (const auto& [bucket, expected] : minutes)
    EXPECT_NEAR(job.in(bucket) / (128 * 60), expected, 1e-9) << bucket;
  EXPECT_NEAR(job.total() / (128 * 60), 40, 1e-9);
}

TEST(LogReader, NoticesALogThatWasTamperedWith) {
  const LoggedRun run(two_faults);
  ASSERT_EQ(run.objections_to(run.log), "");
  EXPECT_THAT(run.objections_with(R"("from":"storage")", R"("from":"memory")"),
              HasSubstr("lost_work"));
  EXPECT_THAT(run.objections_with(R"("live_gpus":64)", R"("live_gpus":65)"),
              HasSubstr("replica_out"));
  EXPECT_THAT(run.objections_with(R"("time":990,)", R"("time":990.01,)"), HasSubstr("detect"));
  EXPECT_THAT(run.objections_with(R"("pace":1)", R"("pace":0.999)"), HasSubstr("within a step"));
  EXPECT_THAT(run.objections_with("step_lost", "restart_failed"), HasSubstr("within a step"));
  EXPECT_THAT(run.objections_with("checkpoint_taken", "memory_copy"), HasSubstr("not taken"));
  EXPECT_THAT(run.objections_with(R"("time":990,)", R"("time":9,)"), HasSubstr("goes back"));
  EXPECT_THAT(run.objections_to(run.log.substr(0, run.log.rfind('{'))), HasSubstr("no end"));
}

TEST(LogReader, NoticesTamperingWithParts) {
  const LoggedRun run(R"(
duration: 10h
replications: 1
platforms: {clemente: {price: 1}}
cost: {crew_hour: 90}
faults:
  script: [{at: 1h, component: host, index: 0, repair: 1h}, {at: 2h, component: host, index: 1, repair: 1h}]
  shop: {parts: {tray: {classes: [script], stock: 1, lead: 3h, price: 7}}}
job: {gpus: 128}
)");
  const auto with = [&](const std::string& text, const std::string& instead) {
    return run.objections_to_supply(
        std::string(run.log).replace(run.log.find(text), text.size(), instead));
  };
  ASSERT_EQ(run.objections_to_supply(run.log), "");
  EXPECT_THROW(with(R"("found":false)", R"("found":true)"), std::exception);
  EXPECT_THAT(with(R"("on_order":0)", R"("on_order":1)"), HasSubstr("tray is lost"));
  EXPECT_THAT(with(R"("held":1)", R"("held":2)"), HasSubstr("/cost/crews"));
}

TEST(LogReader, NoticesTamperingWithWorkers) {
  const LoggedRun run(std::string(two_faults) + "  rl: {workers: 2, worker_gpus: 8, batch: 1min}");
  ASSERT_EQ(run.objections_to(run.log), "");
  EXPECT_THAT(run.objections_with(R"("batch":60)", R"("batch":61)"), HasSubstr("lost_work"));
  EXPECT_THAT(run.objections_with(R"("state":"redo")", R"("state":"fetch")"), HasSubstr("restart"));
  EXPECT_THAT(run.objections_with(R"("up":2,"stopped":false,"productive":0,)",
                                  R"("up":1,"stopped":false,"productive":0,)"),
              HasSubstr("disagree"));
}

// Of checkpoints with copies between them, of copies alone, and of deltas.
TEST(LogReader, FollowsRepeatedCycles) {
  for (const std::string checkpoint :
       {"{interval: 1s, stall: 7ms, persist: 1.2s, memory: {interval: 300ms, stall: 3ms}}",
        "{interval: 10min, stall: 0s, persist: 0s, memory: {interval: 100ms, stall: 0s}}",
        "{interval: 1s, stall: 0s, size: 1TB, delta: {share: 10%, full_every: 1200}}"}) {
    const LoggedRun run(R"(
duration: 1h
replications: 1
faults: {script: [{at: 25.123min, component: host, index: 0, repair: 0s}]}
job:
  gpus: 64
  step: 100ms
  checkpoint: )" + checkpoint);
    EXPECT_EQ(run.objections_to(run.log), "") << checkpoint;
    EXPECT_NE(run.objections_with(R"("times":)", R"("times":1,"were":)"), "") << checkpoint;
  }
}

}  // namespace
}  // namespace racksim::testing
