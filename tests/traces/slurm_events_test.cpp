// `racksim fit` on what the accounting of a real Slurm prints.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace racksim::testing {
namespace {

// gpu1 and gpu2 fail and come back, and gpu3 stays down. All else that happens is no fault.
constexpr const char* a_day_at_a_site = R"sh(
  events() { sacctmgr -P show event All_Time "$@"; }
  has() { [[ $(events | grep -c "$1") -ge ${2:-1} ]]; }
  scontrol update nodename=gpu1 state=down reason="xid 79"
  scontrol update nodename=gpu2 state=drain reason="$(printf 'dimm|b2\nagain')"
  scontrol update nodename=gpu3 state=fail reason=fan
  scontrol update nodename=gpu4 state=power_down
  scontrol update nodename=gpu5 state=power_down_asap
  scontrol reboot ASAP reason=kernel gpu6
  scontrol create reservation starttime=now duration=60 user="$(id -un)" flags=maint nodes=gpu7
  await sh -c 'sinfo --noheader --nodes=gpu7 --format=%t | grep -q maint'
  scontrol update nodename=gpu7 state=down reason=firmware
  await has 'IDLE~' 2
  await has BOOT
  await has firmware
  scontrol update nodename=gpu1,gpu2 state=resume
  await has '^home|gpu[12]|[^|]*|2' 2
  sleep 3
  events >ends.txt
  events format=NodeName,Start,Duration,State,Reason >durations.txt
  SLURM_TIME_FORMAT=relative events >relative.txt
)sh";

TEST(SlurmEvents, FitFindsJustTheFaults) {
  const Scratch scratch;
  if (!scratch.has_programs("munged slurmctld slurmd slurmdbd sacctmgr mariadbd"))
    GTEST_SKIP() << "Slurm's accounting is not installed";
  scratch.succeed("source '" + source_path("tests/support/slurm.sh") + "' events\n" +
                  a_day_at_a_site);
  // Slurm gives a future node a second row if the clock ticks while the cluster registers.
  const int future_rows = std::stoi(scratch.succeed("grep -c FUTR ends.txt"));
  const std::string fit = "racksim fit --hosts 9 --gpus-per-host 8 --model poisson ";
  for (const std::string file : {"ends.txt", "durations.txt"}) {
    SCOPED_TRACE(scratch.read(file));
    const auto log = nlohmann::json::parse(scratch.succeed(
        fit + file + " --format json --from \"$(date -d '-1 hour' +%FT%T)\""))["log"];
    EXPECT_EQ(log["causes"],
              nlohmann::json::parse(R"({"xid 79": 1, "dimm|b2 again": 1, "fan": 1})"));
    EXPECT_EQ(log["open_outages"], 1);
    EXPECT_EQ(log["planned_stops"].size(), 1);
    EXPECT_GE(log["rows_left_out"]["power_saving"], 2);
    EXPECT_EQ(log["rows_left_out"]["not_installed"], future_rows);
  }
  EXPECT_THAT(scratch.shell(fit + "relative.txt").err, ::testing::HasSubstr("SLURM_TIME_FORMAT"));
}

}  // namespace
}  // namespace racksim::testing
