// Any text is planned, or refused with an InputError.
#include <algorithm>
#include <cstdint>
#include <string>

#include "base/invariant.hpp"
#include "plan/plan.hpp"
#include "racksim/input_error.hpp"
#include "scenario/load.hpp"
#include "scenario/yaml/yaml_reader.hpp"

namespace racksim {
namespace {

// Larger clusters take the same paths, only more slowly.
constexpr int most_gpus_planned = 200'000;

bool extends_a_path(const Node& node, bool is_under_extends) {
  return (is_under_extends && node.text.find('/') != std::string::npos) ||
         std::any_of(node.children.begin(), node.children.end(), [&](const Node& child) {
           return extends_a_path(child, is_under_extends || child.name == "extends");
         });
}

void plan_or_refuse(const std::string& text) try {
  const Origin origin = Origin::in("input", 1);
  Problems ignored;
  // The fuzzer must not open the machine's files and devices.
  if (extends_a_path(parse_yaml(text, origin, ignored), false)) return;
  const SharedScenario scenario = parse_scenario(text, "input");
  if (lay_out(*scenario).gpus > most_gpus_planned) return;
  const Plan plan(scenario);
  for (const JobPlan& job : plan.jobs) invariant(job.given != nullptr, "each job is planned");
} catch (const InputError& error) {
  invariant(*error.what() != '\0', "a refusal has a reason");
}

}  // namespace
}  // namespace racksim

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  racksim::plan_or_refuse({data, data + size});
  return 0;
}
