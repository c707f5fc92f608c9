#include "report/typed_command.hpp"

#include "base/text.hpp"

namespace racksim {
namespace {

// A page cannot hold control characters, so they get the shell's escapes.
std::string typed_word(const std::string& word) {
  if (printable(word) == word) return shell_word(word);
  std::string guarded;
  for (const char letter : word) {
    if (letter == '\\' || letter == '\'') guarded += '\\';
    guarded += letter;
  }
  return "$'" + printable(guarded) + "'";
}

}  // namespace

std::string typed_command(const std::vector<std::string>& words) {
  std::string command = "racksim";
  for (const std::string& word : words) command += " " + typed_word(word);
  return command;
}

}  // namespace racksim
