#include "serve/what_if.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace racksim {

std::vector<Setting> settings_for(const std::string& key, const std::string& value) {
  std::vector<Setting> settings;
  for (const std::string& each : split(key, key_separator))
    settings.push_back({fmt::format("{}={}", each, value)});
  return settings;
}

WhatIf::WhatIf(const Start& start, const Json& state) : options_(start.options) {
  const std::string from = state.value("from", "");
  if (const std::string text = state.value("file", ""); !text.empty()) {
    unchanged_.lay_untrusted_text_over(text, from);
  } else if (from.empty()) {
    unchanged_ = start.draft;
  } else {
    unchanged_.lay_untrusted_text_over(Json{{"extends", from}, {"name", from}}.dump(), "the link");
  }
  parents_.push_back(from.empty() ? start.name : from);
  if (const std::string model = state.value("model", ""); !model.empty()) {
    unchanged_.lay_untrusted_text_over(model, model_file);
    parents_.emplace_back(model_file);
  }
  for (const Json& change : state.value("changes", Json::array()))
    changes_.emplace_back(change.at(0), change.at(1));
}

Draft WhatIf::with_changes(std::string_view key_ending) const {
  Draft draft = unchanged_;
  for (const auto& [key, value] : changes_) {
    if (key.ends_with(key_ending)) draft.add_settings(settings_for(key, value));
  }
  return draft;
}

Draft WhatIf::draft() const {
  return with_changes("");
}

Draft WhatIf::before_tuning() const {
  return with_changes(".preset");
}

std::shared_ptr<Plan> WhatIf::plan(const std::vector<Setting>& further) const {
  return make_plan(draft().resolve(further), options_);
}

}  // namespace racksim
