// What one box serves, and Andromeda's three changes.
#include <gmock/gmock.h>

#include "support/program.hpp"
#include "support/timeline.hpp"

namespace racksim::testing {
namespace {

using ::testing::HasSubstr;

// A GH200 reaches half of its 990 TFLOPS, 80% of its 4 TB/s, and 90% of its 400 Gb/s.
constexpr double box_flops = 495e12;
constexpr double box_hbm = 3.2e12;
constexpr double box_link = 45e9;

void expect_box(const std::string& year, const Settings& settings, const std::string& bottleneck,
                double ads_a_second) {
  SCOPED_TRACE(::testing::PrintToString(settings));
  const Result result =
      run_yaml("{extends: andromeda-" + year + ", duration: 1d, replications: 1}", settings);
  EXPECT_EQ(result.plan->sole_job()->serving.value().bottleneck(), bottleneck);
  EXPECT_EQ(mean(result, "serving." + bottleneck + "_used"), 1);
  EXPECT_NEAR(mean(result, "serving.box_rate"), ads_a_second, ads_a_second * 1e-9);
}

TEST(Andromeda, TheThreeChangesGiveAHundredTimesTheRate) {
  expect_box("2024", {}, "compute", box_flops / 14e6);                 // 35.4 million.
  expect_box("2026", {}, "compute", box_flops / (14e6 / 300 + 92e3));  // 3.57 billion.
}

TEST(Andromeda, WithoutExpertsComputeIsTheBottleneckAt35Million) {
  expect_box("2026", {"job.serving.scoring.experts=null"}, "compute", box_flops / (14e6 + 92e3));
}

// The tensors are written and read again.
TEST(Andromeda, WithoutTheFusedKernelHbmIsTheBottleneckAt1400Million) {
  expect_box("2026", {"job.serving.scoring.fused=false"}, "hbm", box_hbm / (256 + 24 + 2 * 1000));
}

TEST(Andromeda, WithRemoteMatchingTheLinkIsTheBottleneckAt1875Million) {
  expect_box("2026", {"job.serving.matching.place=remote"}, "link", box_link / 24);
}

TEST(Andromeda, TheFusedKernelAloneScoresOverTenBillion) {
  expect_box("2026", {"job.serving.matching={hbm: 0B, flops: 0}"}, "compute",
             box_flops / (14e6 / 300));  // 10.6 billion.
}

TEST(BoxRate, FollowsEachKey) {
  expect_box("2024", {"job.serving.scoring.flops=7M"}, "compute", box_flops / 7e6);
  expect_box("2024", {"job.serving.scoring.experts={count: 8, active: 2}"}, "compute",
             box_flops / 3.5e6);
  expect_box("2024", {"job.serving.efficiency.compute=25%"}, "compute", box_flops / 2 / 14e6);
  expect_box("2024", {"platforms.gh200.compute=99TFLOPS"}, "compute", box_flops / 10 / 14e6);
  expect_box("2026", {"job.serving.matching.flops=1M"}, "compute", box_flops / (14e6 / 300 + 1e6));

  expect_box("2024", {"job.serving.scoring.intermediate=1MB"}, "hbm", box_hbm / (256 + 2e6));
  expect_box("2026", {"job.serving.scoring.input=976B"}, "hbm", box_hbm / 1000);
  expect_box("2026", {"job.serving.matching.hbm=744B"}, "hbm", box_hbm / 1000);
  expect_box("2026", {"job.serving.efficiency.hbm=20%"}, "hbm", box_hbm / 4 / 280);
  expect_box("2026", {"platforms.gh200.hbm_bandwidth=1TB/s"}, "hbm", box_hbm / 4 / 280);

  expect_box("2024", {"job.serving.matching.link=45kB"}, "link", 1e6);
  expect_box("2024", {"job.serving.efficiency.link=0.9%"}, "link", box_link / 100 / 24);
  expect_box("2024", {"platforms.gh200.scale_out=4Gb/s"}, "link", box_link / 100 / 24);
}

TEST(BoxRate, AddsUpOverTheGpusOfAHost) {
  expect_box("2024", {"platforms.gh200.gpus_per_host=4"}, "compute", 4 * box_flops / 14e6);
}

// The peak of 20 billion takes 565.7 boxes. A request takes 2.83 of the 9 ms, so the load may be
// 68.6%, which takes 824.9.
TEST(Andromeda, TheReportNamesTheBottleneckAndTheBoxesNeeded) {
  const Outcome run =
      Scratch().shell("racksim run andromeda-2024 --replications 2 | tr -s '\\n ' ' '");
  EXPECT_THAT(run.out, HasSubstr("A box serves 35.4M ads a second. Its bottleneck is compute; HBM "
                                 "would allow 1.42B, and the link would allow 1.88B. The peak "
                                 "takes 566 boxes, or 825 within the latency target."));
}

TEST(Andromeda, SensitivityTurnsTheDemandTheFlopsAndTheBytes) {
  const Outcome run = Scratch().shell(
      "racksim sensitivity andromeda-2024 --replications 2 --set duration=2d --format csv"
      " --set job.serving.scoring.input=800B");
  EXPECT_THAT(run.out, HasSubstr("job.serving.demand.peak,15B,25B,"));
  EXPECT_THAT(run.out, HasSubstr("job.serving.scoring.flops,10.5M,17.5M,"));
  EXPECT_THAT(run.out, HasSubstr("job.serving.scoring.input,600B,1kB,"));
}

TEST(Andromeda, RangesOfMillionsAndOfBytesKeepTheirUnit) {
  const Outcome run = Scratch().shell(
      "racksim sweep andromeda-2026 --replications 1 --set duration=1d --format csv"
      " --vary job.serving.latency.request=500M:1000M:500M"
      " --vary job.serving.matching.hbm=500B:1000B:500B");
  EXPECT_THAT(run.out, HasSubstr("\n1000M,1000B,"));
  EXPECT_THAT(run.out, ::testing::Not(HasSubstr("expected")));
}

}  // namespace
}  // namespace racksim::testing
