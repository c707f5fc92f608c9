#include "base/problems.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "racksim/input_error.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_problems_shown = 100;

std::string describe(const Origin& origin, const std::string& key, const std::string& message) {
  constexpr std::size_t longest_key = 200;
  std::vector<std::string> parts{origin.describe(), printable(key.substr(0, longest_key)), message};
  std::erase(parts, "");
  return join(parts, ": ");
}

}  // namespace

Origin Origin::in(std::string source, int line) {
  return {std::make_shared<const std::string>(std::move(source)), line};
}

std::string Origin::describe() const {
  if (!source) return "";
  return line > 0 ? fmt::format("{}:{}", printable(*source), line) : printable(*source);
}

std::string Origin::describe_briefly() const {
  return source ? in(source->substr(source->rfind('/') + 1), line).describe() : "";
}

void Problems::add(const Origin& origin, const std::string& key, const std::string& message) {
  ++count_;
  if (entries_.size() < most_problems_shown) {
    entries_.push_back({origin, key, describe(origin, key, message)});
  }
}

bool Problems::touch(const std::string& key) const {
  const auto related = [&](const Entry& entry) {
    return entry.key == key || entry.key.starts_with(key + ".") || key.starts_with(entry.key + ".");
  };
  return count_ > entries_.size() || std::any_of(entries_.begin(), entries_.end(), related);
}

void Problems::throw_if_any() const {
  if (entries_.empty()) return;
  std::vector<Entry> sorted = entries_;
  std::stable_sort(sorted.begin(), sorted.end(), [](const Entry& left, const Entry& right) {
    const auto place = [](const Origin& origin) {
      return std::pair(origin.source ? *origin.source : "", origin.line);
    };
    return place(left.origin) < place(right.origin);
  });
  std::vector<std::string> lines;
  for (const Entry& entry : sorted) {
    if (lines.empty() || lines.back() != entry.text) lines.push_back(entry.text);
  }
  if (count_ > entries_.size()) {
    lines.push_back(fmt::format("and {} more", count_ - entries_.size()));
  }
  throw InputError(join(lines, "\n"));
}

void refuse(const Origin& origin, const std::string& key, const std::string& message) {
  throw InputError(describe(origin, key, message));
}

}  // namespace racksim
