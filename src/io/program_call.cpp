#include "io/program_call.hpp"

#include <boost/version.hpp>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <system_error>
#include <utility>  // The Asio of Boost 1.74 uses std::exchange without including this.

#if BOOST_VERSION >= 108600
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/io.hpp>
#include <boost/process/v1/search_path.hpp>
#else
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
#endif

namespace racksim {
namespace {

#if BOOST_VERSION >= 108600
namespace process = boost::process::v1;
#else
namespace process = boost::process;
#endif

// A file in memory. Unlike a pipe, it never makes its writer wait for a reader, and its reader does
// not wait for what the program left running.
class CapturedStream {
 public:
  CapturedStream() : file_(::fdopen(::memfd_create("racksim", MFD_CLOEXEC), "r")) {
    if (file_ == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot call a program");
  }
  ~CapturedStream() { (void)std::fclose(file_); }
  CapturedStream(const CapturedStream&) = delete;
  CapturedStream& operator=(const CapturedStream&) = delete;

  std::FILE* file() const { return file_; }

  std::string text() const {
    std::string all;
    std::array<char, 4096> block{};
    for (ssize_t length = 0;
         (length = ::pread(::fileno(file_), block.data(), block.size(), std::ssize(all))) > 0;) {
      all.append(block.data(), length);
    }
    return all;
  }

 private:
  std::FILE* file_;
};

process::environment environment_without(const std::vector<std::string>& withheld) {
  const auto inherited = boost::this_process::environment();
  process::environment kept = inherited;
  for (const auto& variable : inherited) {
    const std::string name = variable.get_name();
    const auto is_match = [&](const std::string& start) { return (name + '=').starts_with(start); };
    if (std::ranges::any_of(withheld, is_match)) kept.erase(name);
  }
  return kept;
}

// Empty if the program is not on the PATH.
std::string path_of_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  // Left to itself, Boost would also take a variable named `path` for the PATH.
  const std::vector<std::string> folders = boost::this_process::environment()["PATH"].to_vector();
  const std::vector<boost::filesystem::path> path(folders.begin(), folders.end());
  return process::search_path(name, path).string();
}

}  // namespace

ProgramOutcome call_program(const std::vector<std::string>& words,
                            const std::vector<std::string>& withheld) {
  const std::string program = path_of_program(words.front());
  if (program.empty()) return {.found = false};
  const CapturedStream output;
  const CapturedStream errors;
  // Boost's own list of arguments reads the first character of each word, even of an empty one.
  std::vector<std::string> own_words = words;
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(own_words, arguments.begin(),
                         [](std::string& word) { return word.data(); });
  const auto pass_words = [&](auto& call) { call.cmd_line = arguments.data(); };
  std::error_code failure;
  process::child child(process::exe = program, process::extend::on_exec_setup = pass_words,
                       environment_without(withheld), (process::std_in < process::null),
                       (process::std_out > output.file()), (process::std_err > errors.file()),
                       failure);
  if (failure) return {.found = false};
  child.wait(failure);
  return {true, !failure && child.exit_code() == 0, output.text(), errors.text()};
}

}  // namespace racksim
