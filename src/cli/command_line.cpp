#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>

#include "base/problems.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/file_endings.hpp"
#include "cli/output.hpp"

namespace racksim {
namespace {

void declare(CLI::App& parser, const Flag& flag) {
  const std::string names = flag.short_name.empty() ? flag.name : flag.short_name + "," + flag.name;
  if (flag.value.empty() && !flag.is_positional()) {
    // Or --update=false would count as --update.
    parser.add_flag(names)->description(flag.help)->disable_flag_override();
    return;
  }
  CLI::Option* const option = parser.add_option(names)->description(flag.help);
  option->type_name(flag.value)->required(flag.required);
  option->multi_option_policy(flag.is_positional() && !flag.repeats
                                  ? CLI::MultiOptionPolicy::Throw
                                  : CLI::MultiOptionPolicy::TakeAll);
  if (flag.is_positional() && flag.repeats) option->expected(1, -1)->allow_extra_args();
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& word) {
  std::vector<std::string> flags;
  for (const Flag& flag : command.flags) {
    if (!flag.is_positional()) flags.push_back(flag.name);
  }
  refuse({}, "",
         word.starts_with('-') ? fmt::format("{} has no flag {}; {}", command.name, quote(word),
                                             suggest(word.substr(0, word.find('=')), flags))
                               : fmt::format("{} does not expect {}. Example: {}", command.name,
                                             quote(word), command.example));
}

Arguments collect(const Command& command, const CLI::App& parser) {
  for (const std::string& word : parser.remaining()) {
    if (word != "--") refuse_extra(command, word);
  }
  Arguments arguments;
  arguments.flags = command.flags;
  for (const Flag& flag : command.flags) {
    const CLI::Option* const option = parser.get_option(flag.name);
    if (option->count() > 0) arguments.set(flag.name, option->results());
  }
  return arguments;
}

}  // namespace

ExitStatus dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
  CLI::App program("A reliability simulator for giant GPU training clusters.", "racksim");
  program.set_version_flag("--version", std::string("racksim ") + version());
  program.footer("Example: racksim run prometheus-32k");
  program.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    CLI::App* const parser = program.add_subcommand(command.name, command.summary);
    parser->footer("Example: " + command.example)->allow_extras();
    for (const Flag& flag : command.flags) declare(*parser, flag);
    names.push_back(command.name);
  }
  if (words.empty()) refuse({}, "", "name a command: " + one_of(names) + ". See racksim --help");
  if (words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::string name = words.front();
  const auto chosen = std::find(names.begin(), names.end(), name);
  if (chosen == names.end() && !name.starts_with('-')) {
    refuse({}, "", fmt::format("unknown command {}; {}", quote(name), suggest(name, names)));
  }

  try {
    program.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForVersion& request) {
    print(std::string(request.what()) + "\n");
    return ExitStatus::done;
  } catch (const CLI::CallForHelp&) {
    print(program.help());
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    refuse({}, "",
           fmt::format("{}. See racksim {}--help", printable(error.what()),
                       chosen == names.end() ? "" : name + " "));
  }
  if (chosen == names.end()) refuse({}, "", "name the command first. See racksim --help");
  const Command& command = commands[chosen - names.begin()];
  Arguments arguments = collect(command, *program.get_subcommand(name));
  arguments.words = std::move(words);
  follow_ending_of_output(arguments);
  return command.run(arguments);
}

}  // namespace racksim
