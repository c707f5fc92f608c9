// A file that appears whole or not at all.
#pragma once

#include <string>
#include <string_view>

namespace racksim {

// Opening it early finds a bad path before a long run. Until commit() nothing is visible, and an
// older file of the name stays as it was. A pipe or a device is written directly.
class OutputFile {
 public:
  // "-" is standard output. Throws InputError if the path cannot be written.
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // These throw std::system_error.
  void write(std::string_view text);
  void commit();

 private:
  void open_draft();
  void flush();
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;  // Empty when writing directly.
  std::string draft_;   // Empty while the draft has no name.
  std::string buffer_;
  int descriptor_ = -1;
};

// False on an error, which is then in errno.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace racksim
