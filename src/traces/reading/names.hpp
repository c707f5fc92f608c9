// The names of hosts or causes, each held once however it was typed.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace racksim {

// Trimmed, with one plain space for each run of spaces of any kind and line breaks.
std::string single_spaced(std::string_view text);

// Names have one key if they differ only in case, spacing, a closing full stop, or the way in which
// Unicode writes a letter.
std::string name_key(std::string_view name);

// The runs of ASCII letters and digits, in lower case: "Start time (UTC)" has start, time and utc.
std::vector<std::string> words_of(std::string_view text);

class Names {
 public:
  int number_of(std::string_view name);

  // The names by number, each in the spelling that sorts first, so the order of the rows has no
  // say.
  const std::vector<std::string>& all() const { return spellings_; }

 private:
  std::unordered_map<std::string, int> numbers_;
  std::vector<std::string> spellings_;
};

// Hosts of one name in two clusters are two hosts.
class HostNames {
 public:
  // The cluster may be empty.
  int number_of(std::string_view cluster, std::string_view host);

  // The names by number, with the cluster only where there are several, as in `east/gpu1`. Two
  // numbers have the same name if one is the other with its domain, as in `gpu1.example.org`.
  std::vector<std::string> all() const;

 private:
  Names clusters_;
  Names hosts_;  // Each is `CLUSTER/HOST`, with the number of its cluster or with nothing.
};

}  // namespace racksim
