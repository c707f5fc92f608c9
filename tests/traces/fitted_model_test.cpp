// What a fitted model holds, and what it replaces in the scenario that it is laid over.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <random>

#include "support/program.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;

class FittedModel : public ::testing::Test {
 protected:
  nlohmann::json run(const std::string& arguments) const {
    return nlohmann::json::parse(scratch.succeed("racksim run --format json " + arguments));
  }

  // Writes model.yaml from one run of site.yaml, and both.yaml which lays it over that.
  void fit_own_log(const std::string& duration, const std::string& flags = "") const {
    const auto result =
        run("site.yaml --replications 1 --outages log.csv --set duration=" + duration);
    scratch.succeed(fmt::format("racksim fit log.csv --hosts {} --gpus-per-host 4 -o model.yaml {}",
                                result["cluster"]["hosts"].get<int>(), flags));
    scratch.write("both.yaml", "extends: [site.yaml, model.yaml]\n");
  }

  std::map<std::string, FaultClass> classes_of(const std::string& file) const {
    std::map<std::string, FaultClass> classes;
    const SharedScenario scenario = load_scenario(scratch.write("top.yaml", "extends: " + file));
    for (const FaultClass& given : scenario->faults.classes) classes[given.name] = given;
    return classes;
  }

  Scratch scratch;
};

// The rarest cause has about 330 outages, so four standard errors are 22%.
TEST_F(FittedModel, HasAClassForEachCause) {
  std::string classes;
  for (int cause = 1; cause <= 6; ++cause) {
    classes += fmt::format("c{}: {{component: host, mtbf: {}d, repair: {}h}}, ", cause, 600 / cause,
                           10 * (6 - cause));
  }
  scratch.write("site.yaml", "{job: {gpus: 1920}, faults: {classes: {" + classes + "}}}");
  fit_own_log("365d");
  const auto fitted = classes_of("both.yaml");
  ASSERT_EQ(fitted.size(), 6);
  for (int cause = 1; cause <= 6; ++cause) {
    const FaultClass& own = fitted.at(fmt::format("c{}", cause));
    EXPECT_NEAR(own.share.value(), cause / 21.0, 0.22 * cause / 21);
    EXPECT_NEAR(to_hours(own.repair.mean()), 10 * (6 - cause), 0.01);
  }
}

TEST_F(FittedModel, ReplacesOnlyTheClassesOfHostsAndGpusAndSaysWhichStay) {
  scratch.write("site.yaml",
                "{extends: prometheus-32k, replications: 3, duration: 30d, faults: {classes: "
                "{gpu: {scale: 3}, pod: null, own: {component: host, mtbf: 9y, repair: 1h}}}}");
  scratch.write("log.csv",
                "host,start,end,cause\na,2026-03-01,2026-03-02,gpu\nb,2026-03-03,2026-03-04,rack\n"
                "c,2026-03-05,2026-03-06,v1.2\nd,2026-03-07,2026-03-08,software\n");
  scratch.write("both.yaml", "extends: [site.yaml, model.yaml]\n");
  const auto before = run("site.yaml")["causes"];
  for (const std::string model : {"replay", "poisson"}) {
    scratch.succeed("racksim fit log.csv --hosts 90 --gpus-per-host 8 -o model.yaml --model " +
                    model);
    const auto after = run("both.yaml");
    EXPECT_THAT(after["warnings"].dump(), HasSubstr("These stay: 'nvlink_switch', 'rack"));
    EXPECT_EQ(after["causes"]["nvlink_switch"]["faults"], before["nvlink_switch"]["faults"]);
    EXPECT_THAT(classes_of("both.yaml"), AllOf(Not(Contains(Key("own"))), Not(Contains(Key("hbm"))),
                                               Not(Contains(Key("pod")))));
  }
  const auto classes = classes_of("both.yaml");
  EXPECT_EQ(classes.at("gpu").scale, 1);
  EXPECT_EQ(classes.at("software").detect_factor, 3);
  EXPECT_EQ(classes.at("v1_2").detect_factor, 1);
  EXPECT_EQ(classes.at("rack").component, Component::host);
  EXPECT_EQ(classes.at("rack_of_domain").mtbi, 47'000);

  // A result's scenario runs again, and the order of the files does not bring the preset back.
  scratch.succeed("racksim run both.yaml -o result.json");
  EXPECT_EQ(run("result.json")["metrics"], run("both.yaml")["metrics"]);
  EXPECT_THAT(classes_of("[model.yaml, prometheus-32k]"),
              AllOf(Contains(Key("pod")), Not(Contains(Key("hbm")))));
}

double mean_in(const nlohmann::json& result, const char* figure) {
  return result["metrics"][figure]["mean"].get<double>();
}

// Without spare domains, the faults of racks and switches cost half of all time.
TEST_F(FittedModel, KeepsTheGoodputThatRackFaultsCost) {
  scratch.write("site.yaml",
                "{extends: prometheus-32k, cluster: {spares: {domains: 0}}, job: {recovery: "
                "{replica: null}}}");
  fit_own_log("200d");
  const double goodput = mean_in(run("site.yaml"), "goodput");
  EXPECT_LT(goodput, 0.55);
  EXPECT_NEAR(mean_in(run("both.yaml"), "goodput"), goodput, 0.02);
}

std::string random_site(int seed) {
  std::mt19937 random(seed);
  const auto one_of = [&](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  std::string text = "duration: 90d\nreplications: 40\njob:\n  gpus: 4096\n";
  text += one_of({"", "  recovery: {replica: {gpus: 512}}\n"});
  text += "cluster:\n  spares:\n    gpus_per_domain: " + one_of({"4", "8"});
  text += "\n    domains: " + one_of({"1", "2", "4"});
  text += "\nfaults:\n  preset: " + one_of({"muse-wonder", "llama3"});
  text += "\n  mtbi: " + one_of({"10000", "20000", "40000"}) + " gpu-h\n";
  text += one_of({"", "  lemons: {share: 3%, factor: 8}\n",
                  "  classes: {pdu: {component: host, mtbf: 3y, repair: 1d, burst: {size: 3}}}\n"});
  return text +
         one_of({"", "  shop: {quarantine: 1d}\n", "  shop: {relapse: {share: 10%, after: 1d}}\n"});
}

// A log of 3 years has at least 2,500 outages, which leaves its hosts down 3% uncertain. Shortages
// of spares grow faster than that, and so does the loss.
TEST_F(FittedModel, GivesTheGoodputAndTheNeedForSparesOfTheScenarioThatMadeItsLog) {
  for (int seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(random_site(seed));
    scratch.write("site.yaml", random_site(seed));
    fit_own_log("3y");
    const auto made = run("site.yaml");
    const auto fitted = run("both.yaml");
    const auto expect_near = [&](const char* figure, double allowed) {
      EXPECT_NEAR(mean_in(fitted, figure), mean_in(made, figure), allowed) << figure;
    };
    expect_near("goodput", 0.15 * (1 - mean_in(made, "goodput")));
    expect_near("hosts_down_mean", 0.12 * mean_in(made, "hosts_down_mean"));
    expect_near("hosts_down_p99", 1 + 0.12 * mean_in(made, "hosts_down_p99"));
    expect_near("spare_domains_free_mean", 0.15);
  }
}

}  // namespace
}  // namespace racksim::testing
