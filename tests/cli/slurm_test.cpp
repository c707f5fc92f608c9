// `racksim sweep --slurm`, on clusters that the tests start and on stand-ins for Slurm's commands.
#include <gmock/gmock.h>

#include "cli/studies.hpp"
#include "racksim/input_error.hpp"
#include "study/sweep/sbatch_options.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

// Each of these would hide racksim's jobs from it, or keep it from following or cancelling them.
const std::string habits_of_a_user =
    "SQUEUE_PARTITION=other SQUEUE_STATES=running SQUEUE_USERS=nobody SQUEUE_NAMES=other "
    "SQUEUE_FORMAT2=name SBATCH_WAIT=1 SBATCH_ARRAY_INX=0 SBATCH_OUTPUT=/no/such/folder/log "
    "SCANCEL_PARTITION=other SCANCEL_STATE=running SCANCEL_INTERACTIVE=true";

// `start NAME OPTION...` begins a sweep of three points, whose standard error goes to NAME.log.
// `finish` waits for it and prints its status.
const std::string sweep_in_background = R"sh(
  echo '{duration: 1h, replications: 1, job: {gpus: 64}}' >tiny.yaml
  start() {
    env --default-signal=INT )sh" + habits_of_a_user +
                                        R"sh( "${program:-racksim}" sweep tiny.yaml \
      --vary seed=1,2,3 --slurm --store kept "${@:2}" >"$1.out" 2>"$1.log" &
    sweeper=$!
  }
  finish() { wait $sweeper && echo 0 || echo $?; }
)sh";

class OnSlurm : public Studies {
 protected:
  bool lacks(const std::string& programs) const {
    return !scratch.has_programs("munged slurmctld slurmd sbatch " + programs);
  }

  // `states` prints a line for the tasks of each job, partition and state.
  std::string on_clusters(const std::string& further, const std::string& script) const {
    return succeed("source '" + source_path("tests/support/slurm.sh") + "' " + further + "\n" +
                   sweep_in_background + R"sh(
      states() { squeue --noheader --states=all --format='%F %j %T' "$@" | sort -u; }
    )sh" + script);
  }
};

// The cluster's arrays hold 3 tasks, and the first attempt of each fails.
TEST_F(OnSlurm, ASweepGivesTheSameBytesAndResubmitsWhatFailed) {
  if (lacks("")) GTEST_SKIP() << "Slurm is not installed";
  const std::string on_slurm = on_clusters("", R"sh(
    mkdir bin
    cat >bin/sbatch <<END
#!/bin/sh
mkdir tried 2>/dev/null && set -- --output=/no/such/folder/log "\$@"
exec $(command -v sbatch) "\$@"
END
    chmod +x bin/sbatch
    PATH=$PWD/bin:$PATH SBATCH_PARTITION=closed sweep --slurm --store 'the store' 2>log \
      --sbatch=--job-name=run#7 --sbatch="--comment=Pat's two words" --sbatch='-p main --time 9'
    scontrol show job >jobs)sh");
  EXPECT_EQ(on_slurm, succeed("sweep"));
  EXPECT_THAT(scratch.read("log"), HasSubstr("resubmitted 3 tasks as Slurm job"));
  EXPECT_THAT(scratch.read("jobs"),
              AllOf(HasSubstr("JobName=run#7\n"), HasSubstr("Comment=Pat's two words"),
                    HasSubstr("TimeLimit=00:09:00"), HasSubstr("JobState=COMPLETED")));
}

// While the task is held, the program gives way to a script that notes its arguments.
TEST_F(OnSlurm, AnExclusiveTaskUsesAllCoresOfItsNode) {
  if (lacks("")) GTEST_SKIP() << "Slurm is not installed";
  EXPECT_EQ(on_clusters("", R"sh(
    cp "$(command -v racksim)" copy
    SLURM_CPUS_PER_TASK=1 program=./copy start whole --slurm-tasks 1 --sbatch='--exclusive --hold'
    await grep submitted whole.log
    rm copy
    printf '#!/bin/sh\necho "$@" >arguments\nexec racksim "$@"\n' >copy
    chmod +x copy
    scontrol release 1
    finish)sh"),
            "0\n");
  EXPECT_THAT(scratch.read("arguments"), HasSubstr(" --jobs 3 "));
}

TEST_F(OnSlurm, WhatAUserCancelsIsNotSubmittedAgain) {
  if (lacks("")) GTEST_SKIP() << "Slurm is not installed";
  // A pending task that is cancelled alone leaves the queue, where a whole array stays in view.
  EXPECT_EQ(on_clusters("", R"sh(
    start all --sbatch=--hold
    await grep submitted all.log
    scancel 1
    finish
    start one --sbatch=--hold
    await grep submitted one.log
    scancel 2_1
    scontrol release 2
    finish
    states)sh"),
            "3\n3\n1 racksim CANCELLED\n2 racksim COMPLETED\n");
  EXPECT_THAT(scratch.read("all.log"),
              HasSubstr("tasks of Slurm job 1 were cancelled, with 3 points still missing"));
  EXPECT_THAT(scratch.read("one.log"),
              HasSubstr("tasks of Slurm job 2 were cancelled, with 1 point still missing"));
}

TEST_F(OnSlurm, ARerunAfterAKillWaitsForTheLiveArray) {
  if (lacks("")) GTEST_SKIP() << "Slurm is not installed";
  EXPECT_EQ(on_clusters("", R"sh(
    start first --sbatch=--partition=closed
    await grep pending first.log
    kill -KILL $sweeper
    finish
    start second --sbatch=--partition=closed
    await grep pending second.log
    scontrol update PartitionName=closed State=UP
    finish
    states)sh"),
            "137\n0\n1 racksim COMPLETED\n");
  EXPECT_THAT(scratch.read("first.log"),
              HasSubstr("tasks of Slurm job 1 are pending: PartitionDown"));
  EXPECT_THAT(scratch.read("second.log"), HasSubstr("waiting for Slurm job 1, which this command"));
  EXPECT_EQ(scratch.read("second.out"), succeed("racksim sweep tiny.yaml --vary seed=1,2,3"));
}

// The record names a live job that is not racksim's, as it would once Slurm has reused the id.
TEST_F(OnSlurm, AJobThatHasTakenARecordedIdIsNeitherAdoptedNorCancelled) {
  if (lacks("")) GTEST_SKIP() << "Slurm is not installed";
  const std::string rerun = R"sh(
    echo $other >$record
    start rerun$other --sbatch=--hold
    await grep submitted rerun$other.log
    kill -INT $sweeper
    finish
  )sh";
  // Only root can submit as another user. That job differs from racksim's in nothing else.
  const std::string states = on_clusters("", R"sh(
    start first --sbatch=--hold
    await grep submitted first.log
    kill -KILL $sweeper
    record=$(echo kept/slurm/*.job)
    other=$(sbatch --parsable --hold --array=0-2 --job-name=racksim --wrap=true))sh" +
                                                 rerun + R"sh(
    chmod -R a+rX ..
    as_other=()
    if ((EUID == 0)); then as_other=(--uid=nobody "$PWD/${record%.job}.sh"); fi
    other=$(sbatch --parsable --hold --array=0-2 --job-name=racksim "${as_other[@]}" <<<'#!/bin/sh'))sh" +
                                                 rerun + "states");
  EXPECT_EQ(states,
            "130\n130\n1 racksim PENDING\n2 racksim PENDING\n3 racksim CANCELLED\n"
            "4 racksim PENDING\n5 racksim CANCELLED\n");
}

// Each cluster counts its jobs from 1, so the array away has the id of the user's job at home.
TEST_F(OnSlurm, AnArrayOnAnotherClusterIsFollowedAndCancelledThere) {
  if (lacks("slurmdbd mariadbd mariadb-install-db"))
    GTEST_SKIP() << "needs Slurm, and the packages slurmdbd and mariadb-server";
  EXPECT_EQ(
      on_clusters("away", R"sh(
    sbatch --quiet --hold --array=0-2 --job-name=unrelated --wrap=true
    SLURM_CLUSTERS=home start stopped --sbatch=--clusters=away --sbatch=--partition=closed
    await grep pending stopped.log
    kill -INT $sweeper
    finish
    SBATCH_CLUSTERS=all start anywhere --sbatch=--hold --sbatch=--job-name=any
    await grep submitted anywhere.log
    kill -TERM $sweeper
    finish
    SLURM_CLUSTERS=away start whole
    finish
    states --name=unrelated,racksim
    states --clusters=all --name=any | cut -d' ' -f2-
    states --clusters=away --name=racksim | cut -d' ' -f2-)sh"),
      "130\n143\n0\n1 unrelated PENDING\nany CANCELLED\nracksim CANCELLED\nracksim COMPLETED\n");
  // Arrays away hold 2 tasks, and those at home 3.
  EXPECT_THAT(scratch.read("stopped.log"),
              AllOf(HasSubstr("submitted 2 tasks as Slurm job 1 on cluster away"),
                    HasSubstr("cancelled Slurm job 1 on cluster away")));
  EXPECT_THAT(scratch.read("anywhere.log"), HasSubstr("submitted 2 tasks"));
  EXPECT_THAT(scratch.read("whole.log"), Not(HasSubstr("resubmitted")));
  EXPECT_EQ(scratch.read("whole.out"), succeed("racksim sweep tiny.yaml --vary seed=1,2,3"));
}

// The stand-ins have arrays of one task, and note each call in the file `calls`.
class OnStandIns : public Studies {
 protected:
  std::string with(const std::string& sbatch, const std::string& squeue,
                   const std::string& script) {
    scratch.write("bin/scontrol", "#!/bin/sh\necho 'MaxArraySize = 1'\n");
    scratch.write("bin/scancel", "#!/bin/sh\necho scancel >>calls\n");
    scratch.write("bin/sbatch",
                  "#!/bin/sh\necho sbatch >>calls\nfor script; do :; done\n" + sbatch);
    scratch.write("bin/squeue", "#!/bin/sh\nscript=$(echo $(pwd -P)/kept/slurm/*.sh)\n" + squeue);
    return succeed("chmod +x bin/*; PATH=$PWD/bin:$PATH\n" + sweep_in_background + script);
  }
};

// As on NFS, the points come into view only after Slurm has told of the task's end.
TEST_F(OnStandIns, PointsThatTheStoreShowsLateAreNotRunAgain) {
  EXPECT_EQ(with("SLURM_ARRAY_TASK_ID=0 sh $script; mkdir unseen; mv kept/*.json unseen; echo 7",
                 "echo \"0|COMPLETED|None|$script\"", R"sh(
    start late
    until grep -qs 'waiting for the store' late.log || ! kill -0 $sweeper; do sleep 0.05; done
    mv unseen/* kept
    finish)sh"),
            "0\n");
  EXPECT_EQ(scratch.read("calls"), "sbatch\n");
}

TEST_F(OnStandIns, AnIdThatChangesHandsJustBeforeCtrlCIsNotCancelled) {
  EXPECT_EQ(with("echo 7", R"sh(
    if mkdir asked 2>/dev/null; then kill -INT $PPID; else script=/home/other/job.sh; fi
    echo "0|RUNNING|None|$script")sh",
                 "start stopped; finish"),
            "130\n");
  EXPECT_EQ(scratch.read("calls"), "sbatch\n");
}

TEST_F(OnStandIns, AnArrayThatCannotBeRecordedIsNotLeftBehind) {
  EXPECT_EQ(with("mkdir ${script%.sh}.job; echo 7", "echo \"0|PENDING|None|$script\"",
                 "start unrecorded; finish"),
            "2\n");
  EXPECT_THAT(scratch.read("unrecorded.log"), HasSubstr(".job: cannot write it"));
  EXPECT_EQ(scratch.read("calls"), "sbatch\nscancel\n");
}

TEST_F(OnStandIns, AWrappersWordsAreNotTakenForTheId) {
  with("SLURM_ARRAY_TASK_ID=0 sh $script; echo 7; echo 'Charged to project 12'; echo 13 >&2", "",
       "start wrapped; finish");
  EXPECT_THAT(scratch.read("wrapped.log"), HasSubstr("as Slurm job 7\n"));
}

TEST(SbatchOptions, EachBecomesOneWordWithItsValueWhole) {
  EXPECT_THAT(read_sbatch_options({"--comment=two words", "--job-name=run#7", "-J it's - a -1"}),
              ElementsAre("--comment=two words", "--job-name=run#7", "-Jit's - a -1"));
  EXPECT_THAT(read_sbatch_options({"--time 10  -pcpu --exclusive --nice=-5 "}),
              ElementsAre("--time=10", "-pcpu", "--exclusive", "--nice=-5"));
  EXPECT_THAT(read_sbatch_options({R"(--comment="a --b" --export=ALL,X='c d')"}),
              ElementsAre("--comment=a --b", "--export=ALL,X=c d"));
}

TEST(SbatchOptions, ThoseThatWouldLoseTheArrayAreRefused) {
  for (const auto& [text, advice] : {std::pair("cpu", "expected an option of sbatch"),
                                     {"--", "expected an option of sbatch"},
                                     {"--time=1\n--hold", "expected an option of sbatch"},
                                     {"--array=0-9", "--slurm-tasks"},
                                     {"--time=1 -W", "waits for the array itself"},
                                     {"--quiet", "hides the job's id"},
                                     {"--test-only", "would not submit"}}) {
    EXPECT_THAT([given = text] { read_sbatch_options({given}); },
                ThrowsMessage<InputError>(HasSubstr(advice)));
  }
}

}  // namespace
}  // namespace racksim::testing
