#include "traces/reading/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/text.hpp"

namespace racksim {
namespace {

// The bytes of the space that opens `text`, or 0.
std::size_t space_length(std::string_view text) {
  if (text[0] == ' ' || text[0] == '\t' || text[0] == '\n') return 1;
  if (static_cast<unsigned char>(text[0]) < 0x80) return 0;
  // Spreadsheets put these before PM and between thousands.
  for (const std::string_view space : {"\u00a0", "\u202f", "\u2009"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace

std::string single_spaced(std::string_view text) {
  std::string spaced;
  spaced.reserve(text.size());
  while (!text.empty()) {
    const std::size_t space = space_length(text);
    if (space == 0) {
      spaced += text[0];
    } else if (!spaced.empty() && spaced.back() != ' ') {
      spaced += ' ';
    }
    text.remove_prefix(space == 0 ? 1 : space);
  }
  if (spaced.ends_with(' ')) spaced.pop_back();
  return spaced;
}

std::string name_key(std::string_view name) {
  std::string key = lower_case(single_spaced(name));
  if (std::ranges::any_of(key, [](unsigned char byte) { return byte >= 0x80; })) {
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> folded(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(key.c_str())), &std::free);
    if (folded) key = reinterpret_cast<const char*>(folded.get());
  }
  if (key.ends_with('.')) key.pop_back();
  return key;
}

std::vector<std::string> words_of(std::string_view text) {
  std::string spaced = lower_case(text);
  for (char& letter : spaced) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = ' ';
  }
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

int Names::number_of(std::string_view name) {
  std::string spelling = single_spaced(name);
  const auto [entry, is_new] =
      numbers_.try_emplace(name_key(spelling), static_cast<int>(spellings_.size()));
  if (is_new) {
    spellings_.push_back(std::move(spelling));
  } else if (spelling < spellings_[entry->second]) {
    spellings_[entry->second] = std::move(spelling);
  }
  return entry->second;
}

int HostNames::number_of(std::string_view cluster, std::string_view host) {
  std::string name = trim(cluster).empty() ? "" : std::to_string(clusters_.number_of(cluster));
  name += '/';
  name += trim(host);
  return hosts_.number_of(name);
}

std::vector<std::string> HostNames::all() const {
  Names distinct;
  std::vector<int> numbers;
  for (const std::string& held : hosts_.all()) {
    const std::size_t slash = held.find('/');
    const bool tells_cluster = slash > 0 && clusters_.all().size() > 1;
    numbers.push_back(distinct.number_of(tells_cluster
                                             ? clusters_.all()[std::stoi(held)] + held.substr(slash)
                                             : held.substr(slash + 1)));
  }
  // Beside gpu1.east and gpu1.west, a plain gpu1 could be either.
  const auto short_name = [](const std::string& name) {
    return name_key(name.substr(0, name.find('.', name.rfind('/') + 1)));
  };
  std::unordered_map<std::string, std::vector<int>> alike;
  for (int number = 0; number < std::ssize(distinct.all()); ++number)
    alike[short_name(distinct.all()[number])].push_back(number);
  std::vector<std::string> names;
  names.reserve(numbers.size());
  for (const int number : numbers) {
    const std::string& own = names.emplace_back(distinct.all()[number]);
    const std::vector<int>& group = alike[short_name(own)];
    if (group.size() != 2) continue;
    const std::string& other = distinct.all()[group[0] + group[1] - number];
    if (name_key(other) == short_name(own)) names.back() = other;
  }
  return names;
}

}  // namespace racksim
