#include "scenario/load.hpp"

#include <algorithm>

#include "scenario/checks/checks.hpp"
#include "scenario/expand.hpp"
#include "scenario/inherited_ranges.hpp"
#include "scenario/keys/keys.hpp"
#include "scenario/layer_between.hpp"
#include "scenario/yaml/yaml_reader.hpp"

namespace racksim {
namespace {

// This default depends on another key, so the declarations cannot write it out.
void write_out_spare_gpus(Scenario& scenario) {
  const auto platforms = scenario.platforms_in_use();
  const int usual = platforms.front()->spare_gpus;
  const auto differs = [&](const Platform* platform) { return platform->spare_gpus != usual; };
  Spares& spares = scenario.cluster.spares;
  if (spares.gpus_per_domain || std::any_of(platforms.begin(), platforms.end(), differs)) return;
  spares.gpus_per_domain = usual;
  Node& section = *scenario.document.find("cluster")->find("spares");
  Node value = Node::of(Node::Kind::number, std::to_string(usual), section.origin);
  value.name = "gpus_per_domain";
  value.is_default = true;
  section.children.insert(section.children.begin(), std::move(value));
}

void write_out_persist(Node* job) {
  if (!job->is_map() || job->find("model") != nullptr || job->find("serving") != nullptr) return;
  Node* checkpoint = job->find("checkpoint");
  if (checkpoint == nullptr)
    checkpoint = &job->set("checkpoint", Node::of(Node::Kind::map, "", job->origin));
  if (checkpoint->is_map() && checkpoint->find("persist") == nullptr &&
      checkpoint->find("size") == nullptr) {
    checkpoint->set("persist", Node::of(Node::Kind::text, usual_persist, checkpoint->origin))
        .is_default = true;
  }
}

// A preset cannot know how many GPUs a copy of the job's model takes, and no replica is smaller.
void fit_preset_to_model(Node& job) {
  Node* const recovery = job.find("recovery");
  Node* const replica = recovery == nullptr ? nullptr : recovery->find("replica");
  Node* const gpus = replica == nullptr ? nullptr : replica->find("gpus");
  const Node* const model = job.find("model");
  const Node* const of_copy = model == nullptr ? nullptr : model->find("gpus");
  if (gpus == nullptr || of_copy == nullptr ||
      !builtin::is_from(gpus->origin, builtin::recovery_presets))
    return;
  try {
    if (parse_count(gpus->text) % std::max<std::int64_t>(parse_count(of_copy->text), 1) != 0)
      replica->set("gpus", *of_copy);
  } catch (const BadQuantity&) {
    return;  // Reading the model reports it.
  }
}

void write_out_power_curve(Node& document, Problems& problems) {
  Node* const power = document.find("power");
  if (power == nullptr || !power->is_map() || power->find("curve") != nullptr) return;
  power->set("curve", parse_yaml(usual_power_curve, {}, problems));
}

SharedScenario resolve(Layers layers, const std::vector<Setting>& settings, Problems& problems) {
  auto scenario = std::make_shared<Scenario>();
  apply_settings(layers.document, settings, problems);
  for (const auto& [key, job] : jobs_in(layers.document)) {
    write_out_persist(job);
    fit_preset_to_model(*job);
  }
  write_out_power_curve(layers.document, problems);
  expand_catalogues(layers.document, problems);
  expand_preset(layers.document, problems);
  scenario->document =
      scenario_shape().read(layers.document, scenario.get(), {problems, "", &scenario->involves});
  check_across_keys(*scenario, problems);
  scenario->undecoded = layers.undecoded;
  if (layers.undecoded && problems.count() > 0) {
    problems.add(*layers.undecoded, "",
                 std::string("a byte here cannot be decoded. ") + encoding_advice);
  }
  problems.throw_if_any();
  write_out_spare_gpus(*scenario);
  drop_ranges_without_a_value(*scenario);
  check_ranges(*scenario, problems);
  problems.throw_if_any();
  // An inherited name is no label, but one from a setting is, and that has no line.
  const Node* const name = layers.document.find("name");
  const bool renamed = name != nullptr && name->origin.line == 0;
  scenario->label = renamed && !scenario->name.empty() ? scenario->name : layers.label;
  return scenario;
}

}  // namespace

Draft::Draft(const std::string& path_or_name, std::vector<Setting> settings,
             const std::string& encoding)
    : layers_(read_layers(path_or_name, encoding, problems_)), settings_(std::move(settings)) {}

void Draft::lay_untrusted_text_over(std::string text, const std::string& source) {
  layers_ =
      add_untrusted_layer(std::move(layers_), std::move(text), Origin::in(source, 1), problems_);
}

SharedScenario Draft::resolve(const std::vector<Setting>& further) const {
  std::vector<Setting> settings = settings_;
  settings.insert(settings.end(), further.begin(), further.end());
  Problems problems = problems_;
  return racksim::resolve(layers_, settings, problems);
}

Scenario Draft::read_alone(const std::string& key) const {
  Problems problems = problems_;
  Node document = layers_.document;
  apply_settings(document, settings_, problems);
  std::erase_if(document.children, [&](const Node& entry) { return entry.name != key; });
  Scenario scenario;
  read_record({*scenario_shape().find_key(key)}, document, &scenario, {problems, ""});
  problems.throw_if_any();
  return scenario;
}

Node Draft::layer_for(const std::vector<Setting>& further) const {
  Problems problems = problems_;
  Node wanted = layers_.document;
  apply_settings(wanted, settings_, problems);
  apply_settings(wanted, further, problems);
  problems.throw_if_any();
  return layer_between(layers_.document, wanted);
}

std::optional<SweepBlock> Draft::sweep() const {
  return read_alone("sweep").sweep;
}

int Draft::replications() const {
  return read_alone("replications").replications;
}

std::int64_t Draft::seed() const {
  return read_alone("seed").seed;
}

SharedScenario load_scenario(const std::string& path_or_name,
                             const std::vector<Setting>& settings) {
  Problems problems;
  return resolve(read_layers(path_or_name, default_encoding, problems), settings, problems);
}

SharedScenario parse_scenario(std::string text, const std::string& source,
                              const std::vector<Setting>& settings) {
  Problems problems;
  return resolve(read_layers_from_text(std::move(text), Origin::in(source, 1), problems), settings,
                 problems);
}

}  // namespace racksim
