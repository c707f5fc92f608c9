#include "scenario/schema/reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

constexpr std::string_view introduction = R"(# Scenario reference

This page lists every key of a scenario, with its range and default, and then [every figure](#metrics) of a
result. [Writing scenarios](writing-scenarios.md) covers units, `extends` and `--set`, and
[the model](model.md#terms) defines the terms. The brackets after a default say whether it is assumed, or
which of [the sources](sources.md) it comes from. `racksim schema --format markdown` generates this page.
)";

std::string default_of(const Key& key) {
  if (key.is_required) {
    return key.alternatives.empty() ? "required"
                                    : "required, or `" + one_of(key.alternatives) + "`";
  }
  if (key.fallback.empty()) return key.if_absent;
  return key.basis.empty() ? fmt::format("`{}`", key.fallback)
                           : fmt::format("`{}` ({})", key.fallback, key.basis);
}

class ReferenceWriter {
 public:
  std::string write() {
    page_ = introduction;
    add_table("Top level", "", scenario_shape());
    // Writing one of these can bring up a further one.
    for (std::size_t written = 0; written < titled_.size();) {
      const Shape& shape = *titled_[written++];
      add_table("A " + shape.title, "", shape);
    }
    return page_;
  }

 private:
  void add_table(const std::string& heading, const std::string& prefix, const Shape& record) {
    std::vector<Key> keys = record.keys;
    page_ += fmt::format("\n## {}\n\n", heading);
    if (const Shape* const base = scenario_shape().shape_of(record.adds_to)) {
      page_ +=
          fmt::format("Each entry takes all keys of `{}`, and also these.\n\n", record.adds_to);
      std::erase_if(keys, [&](const Key& key) { return base->find_key(key.name) != nullptr; });
    }
    page_ += "| key | takes | default | meaning |\n|---|---|---|---|\n";
    if (&record == &scenario_shape()) {
      page_ += fmt::format("| `extends` | a name, a path or a list | | {} |\n", extends_help);
      page_ += fmt::format("| `sources` | a map from dotted keys to text | | {} |\n", sources_help);
    }
    for (const Key& key : keys) {
      const std::string instead =
          key.alternatives.empty() || key.is_required
              ? ""
              : " It cannot be given with `" + join(key.alternatives, "` or `") + "`.";
      page_ += fmt::format("| `{}` | {} | {} | {}{} |\n", key.name, key.shape->accepts,
                           default_of(key), key.help, instead);
    }
    for (const Key& key : keys) add_sections(prefix + key.name, *key.shape);
  }

  void add_sections(const std::string& path, const Shape& shape) {
    if (!shape.title.empty()) {
      const auto same = [&](const Shape* other) { return other->title == shape.title; };
      if (std::none_of(titled_.begin(), titled_.end(), same)) titled_.push_back(&shape);
    } else if (shape.kind == Shape::Kind::record) {
      add_table("`" + path + "`", path + ".", shape);
    } else if (shape.element) {
      add_sections(path + (shape.kind == Shape::Kind::list ? ".N" : ".NAME"), *shape.element);
    }
  }

  std::string page_;
  std::vector<const Shape*> titled_;
};

}  // namespace

std::string scenario_reference() {
  return ReferenceWriter().write();
}

}  // namespace racksim
