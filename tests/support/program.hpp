// Runs the built program as a user would, in a scratch folder.
#pragma once

#include <string>
#include <vector>

namespace racksim::testing {

// A path in the checkout.
std::string source_path(const std::string& relative);
std::string program_path();
std::string build_path(const std::string& relative = "");
std::string read_file(const std::string& path);

// All blocks of one language in a Markdown page of the checkout, joined.
std::string code_blocks(const std::string& page, const std::string& language);

struct Outcome {
  int status = 0;  // 128 and up for a signal.
  std::string out;
  std::string err;
};

// A new empty folder, which is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(const std::string& name = "") const { return folder_ + "/work/" + name; }
  // Returns the path, and makes folders on the way.
  std::string write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const { return read_file(path(name)); }
  std::vector<std::string> files() const;

  // Both run here, without standard input. In a script, `racksim` is the built program.
  Outcome racksim(const std::vector<std::string>& arguments) const;
  Outcome shell(const std::string& script) const;
  // What the script prints. The test fails unless each of its commands succeeds.
  std::string succeed(const std::string& script) const;
  // Whether all of these, which have spaces between them, are installed.
  bool has_programs(const std::string& programs) const {
    return shell("PATH=$PATH:/usr/sbin; for p in " + programs + "; do command -v $p || exit; done")
               .status == 0;
  }

 private:
  std::string folder_;
};

}  // namespace racksim::testing
