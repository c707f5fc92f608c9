#include "study/sweep/sbatch_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

#include "base/problems.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

// A dash before a digit or a blank is part of a value.
bool opens_option(std::string_view text) {
  if (!text.starts_with('-')) return false;
  text.remove_prefix(text.starts_with("--") ? 2 : 1);
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0;
}

std::string_view option_name(std::string_view option) {
  return option.substr(0, option.starts_with("--") ? option.find_first_of("= ") : 2);
}

// Takes the value that opens `text`, which runs to the next option. Quotes around it, or around
// what follows an equals sign in it, hold that part together and are dropped.
std::string take_option_value(std::string_view& text) {
  std::string value;
  while (!text.empty() && (text.front() != ' ' || !opens_option(trim(text)))) {
    const bool may_quote =
        (text.front() == '"' || text.front() == '\'') && (value.empty() || value.back() == '=');
    const std::size_t closing = may_quote ? text.find(text.front(), 1) : std::string_view::npos;
    const bool is_quoted = closing != std::string_view::npos;
    value += is_quoted ? text.substr(1, closing - 1) : text.substr(0, 1);
    text.remove_prefix(is_quoted ? closing + 1 : 1);
  }
  return value;
}

std::string take_option(std::string_view& text) {
  std::string name(option_name(text));
  const bool is_long = name.starts_with("--");
  text = trim(text.substr(name.size()));
  if (text.empty() || opens_option(text)) return name;
  if (is_long && text.starts_with('=')) text.remove_prefix(1);
  name += (is_long ? "=" : "") + take_option_value(text);
  text = trim(text);
  return name;
}

void refuse_if_reserved(const std::string& option) {
  static const std::map<std::string, std::string> reasons = {
      {"--array -a", "racksim numbers the tasks itself. Limit them with --slurm-tasks"},
      {"--chdir -D", "the tasks run in the present folder. Leave it out"},
      {"--wait -W", "racksim waits for the array itself. Leave it out"},
      {"--quiet -Q", "it hides the job's id, by which racksim follows the array. Leave it out"},
      {"--wrap --test-only --help -h --usage --version -V",
       "sbatch would not submit the sweep. Leave it out"}};
  for (const auto& [names, reason] : reasons) {
    const std::vector<std::string> reserved = split(names, ' ');
    if (std::find(reserved.begin(), reserved.end(), option_name(option)) != reserved.end())
      refuse(Origin::in("--sbatch"), "", fmt::format("found {}; {}", quote(option), reason));
  }
}

}  // namespace

std::vector<std::string> read_sbatch_options(const std::vector<std::string>& texts) {
  std::vector<std::string> options;
  for (const std::string& text : texts) {
    if (printable(text) != text || !opens_option(text)) {
      refuse(Origin::in("--sbatch"), "",
             fmt::format("found {}; expected an option of sbatch, as in --sbatch=--time=10",
                         quote(text)));
    }
    for (std::string_view rest = text; !rest.empty();)
      refuse_if_reserved(options.emplace_back(take_option(rest)));
  }
  return options;
}

std::vector<std::string> clusters_asked_for(const std::vector<std::string>& options) {
  // As for sbatch, the last of these wins.
  std::string names;
  for (const char* const variable : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) {
    if (const char* const value = std::getenv(variable)) names = value;
  }
  for (const std::string& option : options) {
    for (const std::string_view name : {"--clusters=", "--cluster=", "-M"}) {
      if (option.starts_with(name)) names = option.substr(name.size());
    }
  }
  return names.empty() ? std::vector<std::string>{} : split(names, ',');
}

}  // namespace racksim
