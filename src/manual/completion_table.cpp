#include <fmt/format.h>

#include "base/text.hpp"
#include "manual/manual.hpp"
#include "scenario/builtins.hpp"

namespace racksim {
namespace {

std::string offer_for(const Flag& flag) {
  if (!flag.choices.empty()) return join(flag.choices, " ");
  if (flag.value.find('|') != std::string::npos) return join(split(flag.value, '|'), " ");
  if (flag.name == "SCENARIO") return ":file " + join(builtin::names(builtin::scenarios), " ");
  if (flag.is_positional() || flag.value == "FILE") return ":file";
  return flag.value == "DIR" ? ":directory" : "";
}

std::string table_entry(const std::string& key, const std::string& offer) {
  return fmt::format("  ['{}']='{}'\n", key, offer);
}

std::string entries_for(const Command& command) {
  std::string entries;
  std::string flags = "--help";
  for (const Flag& flag : command.flags) {
    if (flag.is_positional()) {
      entries += table_entry(command.name, offer_for(flag));
      continue;
    }
    flags += " " + flag.name;
    for (const std::string& name : {flag.name, flag.short_name}) {
      if (!name.empty() && !flag.value.empty())
        entries += table_entry(command.name + " " + name, offer_for(flag));
    }
  }
  return entries + table_entry(command.name + " -", flags);
}

}  // namespace

std::string completion_table(const std::vector<Command>& commands) {
  std::string names = "help";
  std::string entries;
  for (const Command& command : commands) {
    names += " " + command.name;
    entries += entries_for(command);
  }
  return "_racksim_offers=(\n" + table_entry("help", names) + entries + ")\n";
}

}  // namespace racksim
