// A command as data, from which the parser, the help, the man page and the completion are made.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace racksim {

enum class ExitStatus { done = 0, missed = 1, bad_input = 2, failure = 3 };

struct Flag {
  std::string name;   // "--output", or "SCENARIO" for a positional argument.
  std::string value;  // What the help calls its value. Empty for a switch.
  std::string help;
  bool required = false;
  bool repeats = false;
  std::string short_name;
  std::vector<std::string> choices;  // To complete, where `value` does not list them as a|b.

  bool is_positional() const { return !name.starts_with('-'); }
};

// What was given, by the name of its flag.
class Arguments {
 public:
  void set(const std::string& name, std::vector<std::string> values) {
    values_[name] = std::move(values);
  }

  bool has(const std::string& name) const { return values_.contains(name); }
  std::vector<std::string> all(const std::string& name) const {
    return has(name) ? values_.at(name) : std::vector<std::string>{};
  }
  std::string text(const std::string& name, const std::string& fallback = "") const {
    return has(name) ? values_.at(name).back() : fallback;
  }

  void erase(const std::string& name) { values_.erase(name); }

  // Then -o is for a file to extend, and the report goes to standard output.
  bool writes_a_model() const { return has("TRACE") || has("--observed") || has("--history"); }

  // Those that the command has, given or not.
  std::vector<Flag> flags;
  // All that followed the program's name.
  std::vector<std::string> words;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Flag> flags;
  std::function<ExitStatus(const Arguments&)> run;
};

Command run_command();
Command serve_command();
Command size_command();
Command validate_command();
Command check_command();
Command fit_command();
Command forecast_command();
Command calibrate_command();
Command compare_command();
Command sweep_command();
Command optimize_command();
Command provision_command();
Command sensitivity_command();
Command topology_command();
Command init_command();
Command list_command();
Command schema_command();

inline std::vector<Command> all_commands() {
  return {run_command(),       serve_command(),       size_command(),      validate_command(),
          check_command(),     compare_command(),     sweep_command(),     optimize_command(),
          provision_command(), sensitivity_command(), calibrate_command(), fit_command(),
          forecast_command(),  topology_command(),    init_command(),      list_command(),
          schema_command()};
}

}  // namespace racksim
