#include "results/inventory.hpp"

#include "base/invariant.hpp"
#include "base/text.hpp"
#include "results/figures.hpp"

namespace racksim {

Inventory::Inventory(const Layout& layout) {
  for (const Figure& figure : figures_under("cluster."))
    figures_.emplace_back(figure.name, figure.of_layout(layout));
  std::vector<std::string> names;
  for (const Platform& platform : layout.platforms) names.push_back(platform.name);
  platforms_ = all_of(names);
}

double Inventory::operator[](std::string_view name) const {
  for (const auto& [known, value] : figures_) {
    if (known == name) return value;
  }
  report_broken_invariant("each cluster figure is counted");
}

std::int64_t Inventory::count(std::string_view name) const {
  return static_cast<std::int64_t>((*this)[name]);
}

}  // namespace racksim
