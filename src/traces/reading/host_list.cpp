#include "traces/reading/host_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "traces/reading/names.hpp"

namespace racksim {
namespace {

using Hosts = std::vector<std::string>;

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t most_hosts_in_a_cell = 200'000;

bool is_numeral(std::string_view text) {
  return !text.empty() && text.size() < 10 &&
         text.find_first_not_of(decimal_digits) == std::string_view::npos;
}

// `gpu011` has the stem `gpu`.
std::string stem_of(std::string_view name) {
  return lower_case(name.substr(0, name.find_first_of("0123456789[{")));
}

void refuse_if_too_many(std::size_t hosts) {
  if (hosts <= most_hosts_in_a_cell) return;
  throw BadHosts(fmt::format("this row lists over {} hosts. Mend its range",
                             with_commas(most_hosts_in_a_cell)));
}

// Each is as wide as the first, as in 008, 009 and 010.
void add_numerals(std::string_view first, std::string_view last, Hosts& numerals) {
  if (!is_numeral(first) || !is_numeral(last) ||
      std::stoi(std::string(first)) > std::stoi(std::string(last))) {
    throw BadHosts(
        fmt::format("cannot read the range of hosts from {} to {}. Write it as gpu[01-16]",
                    quote(first), quote(last)));
  }
  const int from = std::stoi(std::string(first));
  const int to = std::stoi(std::string(last));
  refuse_if_too_many(numerals.size() + static_cast<std::size_t>(to - from) + 1);
  for (int number = from; number <= to; ++number)
    numerals.push_back(fmt::format("{:0{}}", number, first.size()));
}

// What stands between brackets, such as `1-4,7`.
Hosts numerals_in(std::string_view ranges) {
  Hosts numerals;
  for (const std::string& range : split(ranges, ',')) {
    const std::size_t mark = std::min(range.find_first_of("-.:"), range.size());
    const std::string first = range.substr(0, mark);
    const std::string last = range.substr(range.find_last_of("-.:") + 1);
    add_numerals(trim(first), trim(last), numerals);
  }
  return numerals;
}

// Both ends need the stem, since `rack01-02` is as likely to be one host.
std::optional<Hosts> spelled_out_range(std::string_view name) {
  for (const std::string_view mark : {"-", "..", " - ", " to "}) {
    for (auto at = name.find(mark); at != std::string_view::npos; at = name.find(mark, at + 1)) {
      const std::string_view from = name.substr(0, at);
      const std::string_view to = name.substr(at + mark.size());
      const std::size_t length = from.find_last_not_of(decimal_digits) + 1;
      if (length == 0 || !to.starts_with(from.substr(0, length)) ||
          !is_numeral(from.substr(length)) || !is_numeral(to.substr(length)))
        continue;
      Hosts hosts;
      add_numerals(from.substr(length), to.substr(length), hosts);
      for (std::string& host : hosts) host.insert(0, from.substr(0, length));
      return hosts;
    }
  }
  return std::nullopt;
}

Hosts expanded(std::string_view name) {
  Hosts hosts{""};
  for (std::string_view rest = name;;) {
    const std::size_t opens = std::min(rest.find_first_of("[{"), rest.size());
    // Brackets without a number in them, as in `gpu1 [spare]`, are part of the name.
    if (opens == rest.size() || !is_numeral(trim(rest.substr(opens + 1)).substr(0, 1))) {
      if (rest.size() == name.size())
        return spelled_out_range(name).value_or(Hosts{std::string(name)});
      for (std::string& host : hosts) host += rest;
      return hosts;
    }
    const std::size_t closes = rest.find_first_of("]}", opens);
    if (closes == std::string_view::npos)
      throw BadHosts(fmt::format("the list of hosts {} does not close. Complete it", quote(name)));
    const Hosts numerals = numerals_in(rest.substr(opens + 1, closes - opens - 1));
    refuse_if_too_many(hosts.size() * numerals.size());
    Hosts longer;
    for (const std::string& host : hosts) {
      for (const std::string& numeral : numerals)
        longer.push_back(fmt::format("{}{}{}", host, rest.substr(0, opens), numeral));
    }
    hosts = std::move(longer);
    rest.remove_prefix(closes + 1);
  }
}

// Cuts at each of the marks that is outside brackets.
Hosts parts_of(std::string_view cell, std::string_view marks) {
  Hosts parts(1);
  int depth = 0;
  for (const char letter : cell) {
    depth += static_cast<int>(letter == '[' || letter == '{') -
             static_cast<int>(letter == ']' || letter == '}');
    if (depth <= 0 && marks.find(letter) != std::string_view::npos) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  for (std::string& part : parts) part = single_spaced(part);
  std::erase(parts, "");
  return parts;
}

// `Rack 3, slot 4` and `node 17` are one host each.
Hosts listed_in(std::string_view cell) {
  const auto are_alike = [](const Hosts& parts) {
    return std::ranges::all_of(parts, [&](const std::string& part) {
      return stem_of(part) == stem_of(parts.front()) && stem_of(part).size() < part.size();
    });
  };
  if (Hosts words = parts_of(cell, ",;&+\n\t "); are_alike(words)) return words;
  Hosts parts = parts_of(cell, ",;\n");
  const auto is_a_word = [](const std::string& part) { return parts_of(part, " ").size() == 1; };
  if (are_alike(parts) || std::ranges::all_of(parts, is_a_word)) return parts;
  return {single_spaced(cell)};
}

}  // namespace

std::vector<std::string> hosts_in(std::string_view cell) {
  // Python and JSON write a list as ['gpu1', 'gpu2'].
  std::string plain(trim(cell));
  if ((plain.starts_with("['") || plain.starts_with("[\"")) && plain.ends_with(']')) {
    plain = plain.substr(1, plain.size() - 2);
    std::erase_if(plain, [](char letter) { return letter == '\'' || letter == '"'; });
  }
  static const std::set<std::string> vague{"all",      "all nodes", "all hosts", "*",   "-",
                                           "none",     "null",      "(null)",    "n/a", "unknown",
                                           "multiple", "various",   "tbd"};
  if (vague.contains(name_key(plain)) || plain.find_first_of("*?") != std::string::npos)
    throw BadHosts(fmt::format("{} names no host. List them, as in gpu[01-16]", quote(plain)));
  Hosts hosts;
  for (std::string name : listed_in(plain)) {
    // Monitors add a port, and people leave the stem out after the first, as in `gpu40,41`.
    if (const auto colon = name.find(':');
        colon != std::string::npos && name.size() - colon > 4 && is_numeral(name.substr(colon + 1)))
      name.resize(colon);
    if (is_numeral(name) && !hosts.empty())
      name.insert(0, hosts.back(), 0, hosts.back().find_last_not_of(decimal_digits) + 1);
    for (std::string& host : expanded(name)) hosts.push_back(std::move(host));
    refuse_if_too_many(hosts.size());
  }
  if (hosts.empty()) throw BadHosts("the host is missing. Name it or remove the row");
  return hosts;
}

}  // namespace racksim
