#include "study/sweep/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "study/sweep/misread_values.hpp"

namespace racksim {
namespace {

// At commas outside brackets and quotes. The values keep the blanks around them.
std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  char open_quote = 0;
  bool escaped = false;
  for (const char letter : text) {
    if (open_quote != 0) {
      if (letter == open_quote && !escaped) open_quote = 0;
      escaped = open_quote == '"' && letter == '\\' && !escaped;
    } else if (letter == '"' || (letter == '\'' && trim(values.back()).empty())) {
      open_quote = letter;
    } else if (letter == ',' && depth == 0) {
      values.emplace_back();
      continue;
    } else {
      depth += (letter == '{' || letter == '[' ? 1 : 0) - (letter == '}' || letter == ']' ? 1 : 0);
    }
    values.back() += letter;
  }
  return values;
}

bool is_range(const std::string& text) {
  return text.find(':') != std::string::npos && text.find_first_of("0123456789.-") == 0;
}

// M is millions or metres, and B billions or bytes. Only the key can tell, so a range keeps them.
std::string spell_as_in(const std::vector<std::string>& parts, double value, Dimension dimension) {
  for (const std::string unit : {"M", "B"}) {
    const auto is_in_unit = [&](const std::string& part) {
      return part.substr(part.find_last_of("0123456789 ") + 1) == unit;
    };
    if (std::all_of(parts.begin(), parts.end(), is_in_unit))
      return spell_value(value / parse_quantity("1" + unit, dimension), Dimension::number)
          .append(unit);
  }
  // Within a range k is a thousand, and a key that takes a count would not know that.
  if (dimension == Dimension::amount && could_count_in_1024s(value / 1000))
    return spell_value(value, Dimension::number);
  return spell_value(value, dimension);
}

void add_range(const std::string& text, const Origin& origin, Axis& axis) {
  const auto fail = [&](const std::string& remedy) {
    refuse(origin, axis.key, fmt::format("found {}; {}", quote(text), remedy));
  };
  const std::vector<std::string> parts = split(text, ':');
  const auto dimension = common_dimension(parts);
  if (parts.size() != 3 || !dimension)
    fail("expected FROM:TO:STEP, each with its unit, as in 0:16:4 or 1min:10min:30s");
  const double from = parse_quantity(parts[0], dimension.value());
  const double to = parse_quantity(parts[1], dimension.value());
  const double step = std::copysign(parse_quantity(parts[2], dimension.value()), to - from);
  if (step == 0) fail("STEP has to be more than 0");
  const double steps = std::floor((to - from) / step + 1e-9);
  if (steps >= most_points)
    fail(
        fmt::format("a sweep has at most {} points. Take a longer step", with_commas(most_points)));
  for (int index = 0; index <= steps; ++index) {
    const double value = from + index * step;
    axis.values.push_back(
        spell_as_in(parts, std::abs(value) < 1e-9 * std::abs(step) ? 0 : value, dimension.value()));
  }
  if (const std::string last = spell_as_in(parts, to, dimension.value());
      axis.values.back() != last)
    axis.values.push_back(last);
}

}  // namespace

std::optional<Dimension> common_dimension(const std::vector<std::string>& texts) {
  const auto has_percent = [](const std::string& text) {
    return text.find('%') != std::string::npos;
  };
  for (const Dimension dimension :
       {Dimension::number, Dimension::share, Dimension::time, Dimension::gpu_time,
        Dimension::bandwidth, Dimension::distance, Dimension::power, Dimension::energy,
        Dimension::amount, Dimension::bytes}) {
    try {
      for (const std::string& text : texts) {
        // Beside a share, 1 could be a count as well as 100%.
        if (parse_quantity(text, dimension) != 0 && dimension == Dimension::share &&
            !has_percent(text))
          throw BadQuantity();
      }
      return dimension;
    } catch (const BadQuantity&) {
      continue;
    }
  }
  return std::nullopt;
}

Axis parse_axis(const std::string& text, const Origin& origin) {
  const auto equals = text.find('=');
  Axis axis{std::string(trim(text.substr(0, equals))), {}};
  if (equals == std::string::npos || axis.key.empty()) {
    refuse(origin, "",
           fmt::format("found {}; expected KEY=A,B,C or KEY=FROM:TO:STEP", quote(text)));
  }
  const std::vector<std::string> written = split_values(text.substr(equals + 1));
  refuse_misread_values(axis.key, written, origin);
  for (const std::string& padded : written) {
    const std::string value(trim(padded));
    if (value.empty())
      refuse(origin, axis.key, "one of its values is empty. Remove the comma, or write null");
    is_range(value) ? add_range(value, origin, axis) : axis.values.push_back(value);
  }
  return axis;
}

Axis listed_axis(const std::string& key, const std::vector<std::string>& values,
                 const Origin& origin) {
  refuse_misread_values(key, values, origin);
  return {key, values};
}

Grid::Grid(std::vector<Axis> axes, bool zipped, int most)
    : axes_(std::move(axes)), zipped_(zipped) {
  double points = 1;
  for (auto axis = axes_.begin(); axis != axes_.end(); ++axis) {
    if (std::any_of(axes_.begin(), axis,
                    [&](const Axis& other) { return other.key == axis->key; })) {
      refuse({}, axis->key, "it is varied twice. Give all of its values at once");
    }
    if (zipped && axis->values.size() != axes_.front().values.size()) {
      refuse({}, axis->key,
             fmt::format("it has {} and {} has {}. Zipped keys need as many each",
                         counted(std::ssize(axis->values), "value"), printable(axes_.front().key),
                         axes_.front().values.size()));
    }
    points = (zipped ? 1 : points) * static_cast<double>(axis->values.size());
  }
  if (points > most) {
    refuse({}, "",
           fmt::format("this sweep has {:.0f} points, and at most {} are accepted. Split it, and "
                       "let the parts share a --store",
                       points, with_commas(most)));
  }
  size_ = static_cast<int>(points);
}

std::vector<std::size_t> Grid::positions(int point) const {
  std::vector<std::size_t> chosen(axes_.size());
  for (auto index = std::ssize(axes_) - 1; index >= 0; --index) {
    const auto count = static_cast<int>(axes_[index].values.size());
    chosen[index] = point % count;
    if (!zipped_) point /= count;
  }
  return chosen;
}

int Grid::point_at(const std::vector<std::size_t>& positions) const {
  std::size_t point = 0;
  for (std::size_t index = 0; index < axes_.size(); ++index)
    point = (zipped_ ? 0 : point * axes_[index].values.size()) + positions[index];
  return static_cast<int>(point);
}

std::vector<std::string> Grid::values(int point) const {
  std::vector<std::string> chosen;
  for (const std::size_t position : positions(point))
    chosen.push_back(axes_[chosen.size()].values[position]);
  return chosen;
}

std::vector<Setting> Grid::settings(int point) const {
  std::vector<Setting> settings;
  for (const std::string& value : values(point))
    settings.push_back({axes_[settings.size()].key + "=" + value, "--vary"});
  return settings;
}

std::string Grid::describe(int point) const {
  std::vector<std::string> parts;
  for (const Setting& setting : settings(point)) parts.push_back(setting.assignment);
  return join(parts, " ");
}

}  // namespace racksim
