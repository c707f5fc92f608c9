#include "base/units.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <vector>

#include "base/text.hpp"

namespace racksim {
namespace {

constexpr std::string_view prefixes = "kmgtpe";

std::optional<Unit> find_time_unit(const std::string& word) {
  static const std::vector<std::pair<std::string_view, Unit>> spellings = {
      {"us µs μs microsecond", {"us", 1, -6}},
      {"ms msec millisecond", {"ms", 1, -3}},
      {"s sec second", {"s", 1}},
      {"m min minute", {"min", 60}},
      {"h hr hour", {"h", 3600}},
      {"d day", {"d", 86400}},
      {"w wk week", {"w", 7 * 86400}},
      {"y yr year", {"y", 365 * 86400}}};
  if (word == "mo" || word == "month" || word == "months") {
    throw BadQuantity("months differ in length: write days, as in 30d");
  }
  for (const auto& [names, unit] : spellings) {
    for (const std::string& name : split(names, ' ')) {
      if (word == name || (name.size() > 1 && word == name + "s")) return unit;
    }
  }
  return std::nullopt;
}

// `base` with an optional prefix from kilo up, in any case.
std::optional<Unit> find_prefixed(std::string_view word, std::string_view base, double factor) {
  if (word == base) return Unit{"", factor};
  const auto rank = word.empty() ? std::string_view::npos : prefixes.find(word[0]);
  if (rank == std::string_view::npos) return std::nullopt;
  if (word.substr(1) != base) return std::nullopt;
  return Unit{"", factor, 3 * (static_cast<int>(rank) + 1)};
}

std::optional<Unit> find_size_unit(std::string_view spelling) {
  std::string word = lower_case(spelling);
  if (word.ends_with("bytes") || word.ends_with("bits")) word.pop_back();
  const bool bytes = word.ends_with("byte") || spelling.ends_with('B');
  for (const std::string_view base : {"byte", "bit", "b"}) {
    if (!word.ends_with(base)) continue;
    const double factor = bytes ? 1 : 0.125;
    const auto rank = prefixes.find(word[0]);
    if (rank != std::string_view::npos && word.substr(1) == "i" + std::string(base)) {
      return Unit{"", factor * std::pow(1024.0, static_cast<double>(rank + 1))};
    }
    return find_prefixed(word, base, factor);
  }
  return std::nullopt;
}

// "14tb" is terabits by the letter, but whoever writes no capitals may well mean bytes.
std::optional<Unit> find_unambiguous_size_unit(std::string_view spelling) {
  const auto unit = find_size_unit(spelling);
  if (unit && spelling.size() > 1 && spelling.ends_with('b') && spelling[0] != 'k' &&
      spelling == lower_case(spelling)) {
    const std::string prefix = static_cast<char>(spelling[0] - 'a' + 'A') +
                               std::string(spelling.substr(1, spelling.size() - 2));
    throw BadQuantity(fmt::format("write {0}B for bytes or {0}b for bits", prefix));
  }
  return unit;
}

std::optional<Unit> find_bandwidth_unit(std::string_view spelling) {
  const std::string word = lower_case(spelling);
  for (const std::string_view per_second : {"/s", "/sec", "ps"}) {
    if (!word.ends_with(per_second)) continue;
    const auto size = spelling.substr(0, spelling.size() - per_second.size());
    return per_second == "ps" ? find_size_unit(size) : find_unambiguous_size_unit(size);
  }
  return std::nullopt;
}

std::optional<Unit> find_gpu_time_unit(std::string word) {
  std::erase_if(word, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  if (!word.starts_with("gpu")) return std::nullopt;
  auto unit = find_time_unit(word.substr(3));
  if (unit) unit->factor /= 3600;
  return unit;
}

std::optional<Unit> find_amount_unit(const std::string& word) {
  static const std::map<std::string, std::string> words = {{"thousand", "k"}, {"million", "m"},
                                                           {"b", "g"},        {"bn", "g"},
                                                           {"billion", "g"},  {"trillion", "t"}};
  const auto known = words.find(word);
  if (known == words.end() && word.size() != 1) return std::nullopt;
  return find_prefixed(known == words.end() ? word : known->second, "", 1);
}

std::optional<Unit> find_ramp_unit(const std::string& word) {
  const std::vector<std::string> parts = split(word, '/');
  if (parts.size() != 2) return std::nullopt;
  const auto power = find_prefixed(trim(parts[0]), "w", 1);
  const auto time = find_time_unit(std::string(trim(parts[1])));
  if (!power || !time) return std::nullopt;
  return Unit{"", 1 / time->factor, power->exponent - time->exponent};
}

std::optional<Unit> find_distance_unit(std::string word) {
  if (word.size() > 2 && word.ends_with('s')) word.pop_back();
  if (word == "m" || word == "metre" || word == "meter") return Unit{};
  if (word == "km" || word == "kilometre" || word == "kilometer") return Unit{"", 1, 3};
  if (word == "mi" || word == "mile") return Unit{"", 1609.344};
  return std::nullopt;
}

}  // namespace

std::span<const Unit> written_units(Dimension dimension) {
  static const std::map<Dimension, std::vector<Unit>> units = {
      {Dimension::number, {{""}}},
      {Dimension::amount, {{""}, {"k", 1, 3}, {"M", 1, 6}, {"B", 1, 9}, {"T", 1, 12}}},
      {Dimension::share, {{"%", 1, -2}}},
      {Dimension::time,
       {{"us", 1, -6}, {"ms", 1, -3}, {"s"}, {"min", 60}, {"h", 3600}, {"d", 86400}}},
      {Dimension::gpu_time, {{" gpu-h"}}},
      {Dimension::bytes,
       {{"B"}, {"kB", 1, 3}, {"MB", 1, 6}, {"GB", 1, 9}, {"TB", 1, 12}, {"PB", 1, 15}}},
      {Dimension::bandwidth,
       {{"B/s"}, {"kB/s", 1, 3}, {"MB/s", 1, 6}, {"GB/s", 1, 9}, {"TB/s", 1, 12}, {"PB/s", 1, 15}}},
      {Dimension::distance, {{"m"}, {"km", 1, 3}}},
      {Dimension::power, {{"W"}, {"kW", 1, 3}, {"MW", 1, 6}, {"GW", 1, 9}}},
      {Dimension::ramp, {{"W/s"}, {"kW/s", 1, 3}, {"MW/min", 1.0 / 60, 6}, {"MW/s", 1, 6}}},
      {Dimension::energy,
       {{"J"}, {"Wh", 3600}, {"kWh", 3600, 3}, {"MWh", 3600, 6}, {"GWh", 3600, 9}}},
      {Dimension::compute, {{"FLOPS"}, {"TFLOPS", 1, 12}, {"PFLOPS", 1, 15}, {"EFLOPS", 1, 18}}}};
  return units.at(dimension);
}

std::optional<Unit> find_unit(std::string_view spelling, Dimension dimension) {
  const std::string word = lower_case(spelling);
  switch (dimension) {
    case Dimension::number:
      break;
    case Dimension::amount:
      return find_amount_unit(word);
    case Dimension::share:
      if (word == "%" || word == "percent") return Unit{"%", 1, -2};
      break;
    case Dimension::time:
      if (spelling == "M") throw BadQuantity("write min for minutes, or days, as in 30d");
      return find_time_unit(word);
    case Dimension::gpu_time:
      return find_gpu_time_unit(word);
    case Dimension::bytes:
      return find_unambiguous_size_unit(spelling);
    case Dimension::bandwidth:
      return find_bandwidth_unit(spelling);
    case Dimension::distance:
      return find_distance_unit(word);
    case Dimension::power:
      return find_prefixed(word, "w", 1);
    case Dimension::energy:
      return word.ends_with('j') ? find_prefixed(word, "j", 1) : find_prefixed(word, "wh", 3600);
    case Dimension::ramp:
      return find_ramp_unit(word);
    case Dimension::compute:
      return find_prefixed(word, word.ends_with("/s") ? "flop/s" : "flops", 1);
  }
  return std::nullopt;
}

}  // namespace racksim
