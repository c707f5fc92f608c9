// Each key has an effect, or is named as having none.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "report/json/json.hpp"
#include "results/ineffective_keys.hpp"
#include "scenario/key_trials.hpp"
#include "scenario/keys/keys.hpp"
#include "support/random_scenario.hpp"
#include "support/scenarios.hpp"

namespace racksim::testing {
namespace {

using KeySettings = std::vector<std::string>;

// Records that several keys share go by their title, and the keys of `jobs` by those of `job`.
std::string prefix_within(const Shape& shape, const std::string& key) {
  if (!shape.title.empty()) return shape.title + ": ";
  if (!shape.adds_to.empty()) return shape.adds_to + ".";
  return key.empty() ? "" : key + ".";
}

void gather_declared_keys(const Shape& shape, const std::string& key, std::set<std::string>& keys) {
  if (shape.element && !shape.element->keys.empty()) {
    gather_declared_keys(*shape.element, key + ".*", keys);
  } else if (shape.keys.empty()) {
    keys.insert(key);
  }
  for (const Key& each : shape.keys)
    gather_declared_keys(*each.shape, prefix_within(shape, key) + each.name, keys);
}

std::string key_in(const KeyTrial& trial) {
  const std::string key = trial.setting.substr(0, trial.setting.find('='));
  return trial.part.empty() ? key : key + "." + trial.part;
}

std::string declared_key_of(const KeyTrial& trial) {
  const Shape* shape = &scenario_shape();
  std::string key;
  for (const std::string& part : split(key_in(trial), '.')) {
    if (shape->element && shape->element->keys.empty()) break;
    if (shape->element) {
      key += ".*";
    } else {
      key = prefix_within(*shape, key).append(part);
    }
    shape = shape->shape_of(part);
  }
  return key;
}

TEST(KeyEffects, EachDeclaredKeyIsTried) {
  std::set<std::string> untried;
  gather_declared_keys(scenario_shape(), "", untried);
  for (const KeyTrial& trial : key_trials()) untried.erase(declared_key_of(trial));
  // These are labels, act while files are merged, are read by another command than `run`, or
  // move only the outlook.
  std::erase_if(untried, [](const std::string& key) {
    return key.ends_with("description") || key.starts_with("expect.") ||
           key.starts_with("sweep.") || key.starts_with("uncertain.");
  });
  EXPECT_THAT(untried, ::testing::UnorderedElementsAre(
                           "version", "name", "cost.currency", "cluster.buildings.*.name",
                           "cluster.bag.links.*.name", "faults.inherit_classes", "faults.replaces",
                           "cluster.bag.switch_ports"))
      << "Give a new key a line in key_trials(). If its effect needs another key, give it one in "
         "conditions_by_key() too.";
}

nlohmann::json all_figures_of(const Result& result) {
  auto json = nlohmann::json::parse(run_json(result));
  json.erase("scenario");
  json.erase("warnings");
  json.erase("currency");
  // A mechanism that never acts still has its name among the causes.
  auto& causes = json.at("causes").get_ref<nlohmann::json::object_t&>();
  std::erase_if(causes, [](const auto& cause) {
    return std::ranges::all_of(cause.second,
                               [](const nlohmann::json& figure) { return figure == 0; });
  });
  return json.flatten();
}

// Empty if there is none. An event that does nothing still splits a sum, and so its rounding.
std::string first_difference(const nlohmann::json& before, const nlohmann::json& after) {
  for (const auto& [field, value] : before.items()) {
    const nlohmann::json other = after.value(field, nlohmann::json("absent"));
    const bool is_same = value.is_number() && other.is_number()
                             ? std::abs(value.get<double>() - other.get<double>()) <=
                                   1e-12 * std::abs(value.get<double>())
                             : value == other;
    if (!is_same) return field + " from " + value.dump() + " to " + other.dump();
  }
  return before.size() == after.size() ? "" : "a new field";
}

struct TrialOutcome {
  nlohmann::json figures;  // Or the refusal.
  bool is_refused = false;
  std::vector<IneffectiveKey> ineffective;
};

const TrialOutcome& outcome_of_trial(const KeySettings& settings) {
  static std::map<KeySettings, TrialOutcome> known;
  const auto [entry, is_new] = known.try_emplace(settings);
  if (!is_new) return entry->second;
  try {
    const Result result = run_yaml(bare_scenario, settings, {.execution = {.processes = 1}});
    return entry->second = {all_figures_of(result), false, ineffective_keys(*result.plan)};
  } catch (const InputError& error) {
    return entry->second = {error.what(), true, {}};
  }
}

enum class TrialVerdict { effect, refused, named, silent, invalid };

TrialVerdict try_key(const KeyTrial& trial, KeySettings settings) {
  const TrialOutcome& before = outcome_of_trial(settings);
  if (before.is_refused) return TrialVerdict::invalid;
  settings.push_back(trial.setting);
  const TrialOutcome& after = outcome_of_trial(settings);
  if (after.is_refused) return TrialVerdict::refused;
  const bool is_named = std::ranges::any_of(after.ineffective, [&](const IneffectiveKey& each) {
    const std::string key = key_in(trial) + ".";
    return key.starts_with(each.key + ".") || each.key.starts_with(key);
  });
  if (first_difference(before.figures, after.figures).empty())
    return is_named ? TrialVerdict::named : TrialVerdict::silent;
  EXPECT_FALSE(is_named) << trial.setting << " has an effect, and is named as having none, with "
                         << join(settings, " ");
  return TrialVerdict::effect;
}

TEST(KeyEffects, InABareScenarioEachKeyHasOneOrIsNamed) {
  // The seed of a scenario without chance is harmless, and paired runs set it themselves.
  for (const KeyTrial& trial : key_trials()) {
    if (key_in(trial) == "seed") continue;
    const TrialVerdict verdict = try_key(trial, settings_around(trial, {}));
    EXPECT_NE(verdict, TrialVerdict::silent) << trial.setting << " has no effect, and is not named";
    EXPECT_NE(verdict, TrialVerdict::invalid)
        << outcome_of_trial(settings_around(trial, {})).figures;
  }
}

TEST(KeyEffects, EachKeyHasOneSomewhereAndIsNotNamedThere) {
  KeySettings all = faults_of_each_kind;
  all.insert(all.end(), busy_site.begin(), busy_site.end());
  // These two only admit or refuse a design.
  const std::set<std::string> limits{"platforms.clemente.hbm", "cooling.facility_liquid.most"};
  for (const KeyTrial& trial : key_trials()) {
    bool has_effect = false;
    for (const KeySettings& site : {KeySettings{}, faults_of_each_kind, all}) {
      KeySettings settings = settings_around(trial, site);
      settings.insert(settings.end(), trial.with.begin(), trial.with.end());
      const TrialVerdict verdict = try_key(trial, settings);
      has_effect = has_effect || verdict == (limits.contains(key_in(trial)) ? TrialVerdict::refused
                                                                            : TrialVerdict::effect);
    }
    EXPECT_TRUE(has_effect) << trial.setting << " changes no result";
  }
}

TEST(KeyEffects, RemovingANamedKeyChangesNoRandomScenario) {
  int removed = 0;
  for (const int seed : random_seeds(30)) {
    const std::string yaml = random_mixed_scenario(seed);
    const Result result = run_yaml(yaml);
    const nlohmann::json figures = all_figures_of(result);
    for (const auto& [key, lack] : ineffective_keys(*result.plan)) {
      if (!error_from(yaml, {key + "=null"}).empty()) continue;  // It is required.
      EXPECT_EQ(first_difference(figures, all_figures_of(run_yaml(yaml, {key + "=null"}))), "")
          << "In scenario " << seed << ", " << key << " has an effect, though " << lack;
      ++removed;
    }
  }
  EXPECT_GT(removed, 100);
}

}  // namespace
}  // namespace racksim::testing
