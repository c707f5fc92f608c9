// What is wrong with some input, collected so that all of it can be reported at once.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace racksim {

// Where something was written: a file and a line, or a flag.
struct Origin {
  // Who wrote the file. A saved result holds each default too, so little of it is a user's choice.
  enum class Author { user, built_in, saved_result };

  std::shared_ptr<const std::string> source;
  int line = 0;  // From 1, or 0 where there are no lines.
  Author author = Author::user;
  std::shared_ptr<const std::string> citation;  // What the file's `sources` say of the value.

  static Origin in(std::string source, int line = 0);
  std::string describe() const;
  // Without the folders of its path, for output that is handed on.
  std::string describe_briefly() const;
};

class Problems {
 public:
  // `key` may be empty.
  void add(const Origin& origin, const std::string& key, const std::string& message);
  std::size_t count() const { return count_; }

  // Whether a problem may concern the dotted key, a key below it, or a section that holds it.
  bool touch(const std::string& key) const;

  // Throws an InputError with the problems by source and line, if there are any.
  void throw_if_any() const;

 private:
  struct Entry {
    Origin origin;
    std::string key;
    std::string text;
  };

  std::vector<Entry> entries_;
  std::size_t count_ = 0;
};

[[noreturn]] void refuse(const Origin& origin, const std::string& key, const std::string& message);

}  // namespace racksim
