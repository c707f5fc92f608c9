// racksim init
#include <fmt/format.h>

#include <filesystem>

#include "base/problems.hpp"
#include "base/text.hpp"
#include "cli/file_endings.hpp"
#include "cli/output.hpp"
#include "scenario/builtins.hpp"

namespace racksim {
namespace {

ExitStatus init(const Arguments& arguments) {
  const EmbeddedFile* file = builtin::find("configs", "starter");
  if (arguments.has("--from")) {
    const std::string name = arguments.text("--from");
    file = builtin::find(builtin::scenarios, name);
    if (file == nullptr) {
      refuse(Origin::in("--from"), "",
             fmt::format("unknown scenario {}; {}", quote(name),
                         suggest(name, builtin::names(builtin::scenarios))));
    }
  }
  if (arguments.has("FILE") && arguments.has("--output")) {
    refuse(Origin::in("--output"), "", "FILE names the output as well. Give one of them");
  }
  const std::string path = arguments.text("FILE", arguments.text("--output", "-"));
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored) && !arguments.has("--force")) {
    refuse(Origin::in(path), "", "this file exists. Name another, or add --force to replace it");
  }
  refuse_misleading_ending(arguments, arguments.has("FILE") ? "FILE" : "--output");
  OutputFile output(path);
  deliver(output, file->text);
  return ExitStatus::done;
}

}  // namespace

Command init_command() {
  return {"init",
          "Write a commented starter scenario",
          "racksim init what-if.yaml",
          {{"FILE", "", "Default: standard output"},
           {.name = "--from",
            .value = "NAME",
            .help = "Copy this built-in scenario instead",
            .choices = builtin::names(builtin::scenarios)},
           {"--force", "", "Replace a file that exists"},
           output_flag()},
          init};
}

}  // namespace racksim
