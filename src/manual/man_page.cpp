#include <fmt/format.h>

#include "base/version.hpp"
#include "manual/manual.hpp"

namespace racksim {
namespace {

// Left alone, roff would set hyphens and quotes that a shell does not take.
std::string roff(std::string_view text) {
  static const std::map<char, std::string> escapes{
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'"', "\\(dq"}};
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text)
    escaped += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
  return escaped;
}

std::string spelling(const Flag& flag) {
  if (flag.is_positional()) return "\\fI" + flag.name + "\\fR" + (flag.repeats ? "..." : "");
  return "\\fB" + roff(flag.name) + "\\fR" +
         (flag.value.empty() ? "" : " \\fI" + roff(flag.value) + "\\fR");
}

std::string command_section(const Command& command) {
  std::string usage = "\\fBracksim " + command.name + "\\fR";
  std::string entries;
  for (const Flag& flag : command.flags) {
    if (flag.required) {
      usage += " " + spelling(flag);
    } else if (flag.is_positional()) {
      usage += " [" + spelling(flag) + "]";
    }
    const std::string short_name =
        flag.short_name.empty() ? "" : "\\fB" + roff(flag.short_name) + "\\fR, ";
    entries += fmt::format(".TP\n{}{}\n{}.\n", short_name, spelling(flag), roff(flag.help));
  }
  return fmt::format(".SS {}\n{} [\\fIflags\\fR]\n.PP\n{}.\n{}.PP\nExample:\n.RS\n{}\n.RE\n",
                     command.name, usage, roff(command.summary), entries, roff(command.example));
}

}  // namespace

std::string man_page(const std::vector<Command>& commands) {
  std::string sections;
  for (const Command& command : commands) sections += command_section(command);
  return fmt::format(R"(.TH RACKSIM 1 "" "racksim {}" "User Commands"
.nh
.ad l
.SH NAME
racksim \- a reliability simulator for giant GPU training clusters
.SH SYNOPSIS
\fBracksim\fR \fIcommand\fR [\fIarguments\fR]
.br
\fBracksim\fR [\fIcommand\fR] \fB\-\-help\fR
.br
\fBracksim \-\-version\fR
.SH DESCRIPTION
racksim injects faults into a fleet of GPUs, and reports the goodput of its jobs, the mean time
between their interruptions, and where the time went.
A \fISCENARIO\fR is a YAML file, or one of the names that \fBracksim list\fR shows.
Results go to standard output, and logs and progress to standard error.
.SH COMMANDS
{}.SH EXIT STATUS
.IP 0
Done.
.IP 1
An expectation or a target was missed.
.IP 2
Bad input or usage.
.IP 3
Any other failure.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Unless it is empty, messages have no colour even on a terminal.
.SH FILES
These are under the prefix of the installation, such as \fI/usr\fR.
.TP
.I share/racksim/
The JSON Schema of scenarios, and copies of the built-in scenarios, platforms and presets.
The program has its own, so a change here has no effect.
.TP
.I share/doc/racksim/
The manual, which begins at \fIREADME.md\fR.
)",
                     version(), sections);
}

}  // namespace racksim
