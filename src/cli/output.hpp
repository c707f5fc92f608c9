// Where a command's result goes, and in which format.
#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "io/output_file.hpp"

namespace racksim {

enum class Format { text, json, csv, dot, xlsx };

Flag format_flag();
// The same flags, but --format offers a workbook too.
std::vector<Flag> with_workbook(std::vector<Flag> flags);
Flag output_flag();
Flag also_flag();
Flag html_flag();

// Throws InputError if any output of the command is one of the files of a scenario.
void refuse_to_overwrite(const Arguments& arguments, const std::vector<std::string>& files);

// The file that `flag` names, or standard output. Refuses the log or the baseline that the command
// reads, a file that another of its flags writes, and an ending that promises another format.
std::string output_path(const Arguments& arguments, const std::string& flag = "--output");

// The file of a flag such as --html, opened before the work, or none if the flag is not given.
class SideFile {
 public:
  SideFile(const Arguments& arguments, const std::string& flag) {
    if (arguments.has(flag)) file_.emplace(output_path(arguments, flag));
  }

  explicit operator bool() const { return file_.has_value(); }
  OutputFile& operator*() { return file_.value(); }
  OutputFile* operator->() { return &file_.value(); }

 private:
  std::optional<OutputFile> file_;
};

// Where a command's result goes: to -o or standard output, and to each file of --also. They are
// opened before the work.
class ResultFiles {
 public:
  explicit ResultFiles(const Arguments& arguments);

  // That of --format, which the ending of -o may have set, or else text.
  Format first_format() const { return files_.front().first; }
  bool wants(Format format) const;
  void deliver(const std::function<std::string(Format)>& result_as);

 private:
  std::list<std::pair<Format, OutputFile>> files_;
};

// Writes all of `text` and makes it visible.
void deliver(OutputFile& file, std::string_view text);
void print(std::string_view text);

}  // namespace racksim
