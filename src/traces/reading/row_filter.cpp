#include "traces/reading/row_filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "traces/reading/columns.hpp"
#include "traces/reading/names.hpp"

namespace racksim {

RowFilter::RowFilter(const std::vector<std::string>& flags) {
  for (const std::string& flag : flags) {
    const auto equals = flag.find('=');
    const bool excludes = equals != std::string::npos && equals > 0 && flag[equals - 1] == '!';
    const std::string name(trim(flag.substr(0, equals - (excludes ? 1 : 0))));
    if (equals == std::string::npos || name.empty()) {
      refuse(Origin::in("--where"), "",
             fmt::format("cannot read {}. Write COLUMN=VALUE or COLUMN!=VALUE", quote(flag)));
    }
    conditions_.push_back({name, name_key(flag.substr(equals + 1)), excludes});
  }
}

void RowFilter::bind(const std::vector<std::string>& header, const Origin& file) {
  for (Condition& condition : conditions_) {
    condition.column = chosen_column(header, condition.name);
    if (condition.column >= 0) continue;
    refuse(Origin::in("--where"), "",
           fmt::format("{} has no column {}; {}", file.describe(), quote(condition.name),
                       suggest(condition.name, header)));
  }
}

int RowFilter::first_failing_column(const std::vector<std::string>& cells) {
  constexpr std::size_t most_values_kept = 12;
  int against = -1;
  std::set<int> chosen;
  for (Condition& condition : conditions_) {
    const std::string cell(cell_at(cells, condition.column));
    if (name_key(cell) != condition.value) {
      if (condition.others_seen.size() < most_values_kept) condition.others_seen.insert(cell);
      continue;
    }
    condition.has_matched = true;
    chosen.insert(condition.column);
    if (condition.excludes && against < 0) against = condition.column;
  }
  for (const Condition& condition : conditions_) {
    if (against < 0 && !condition.excludes && !chosen.contains(condition.column))
      against = condition.column;
  }
  return against;
}

bool RowFilter::names(int column) const {
  return std::ranges::count(conditions_, column, &Condition::column) > 0;
}

bool RowFilter::chooses_in(int column) const {
  return std::ranges::any_of(conditions_, [&](const Condition& condition) {
    return condition.column == column && !condition.excludes;
  });
}

void RowFilter::refuse_if_unmatched() const {
  for (const Condition& condition : conditions_) {
    if (condition.has_matched) continue;
    const std::vector seen(condition.others_seen.begin(), condition.others_seen.end());
    refuse(Origin::in("--where"), "",
           fmt::format("no row has {} in {}; {}", quote(condition.value), quote(condition.name),
                       suggest(condition.value, seen)));
  }
}

}  // namespace racksim
