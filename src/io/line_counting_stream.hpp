// Text as a stream that tells which line its reader has reached, for a parser that does not.
#pragma once

#include <sstream>
#include <string>
#include <utility>

namespace racksim {

class LineCountingStream : public std::istringstream {
 public:
  explicit LineCountingStream(std::string text) : std::istringstream(std::move(text)) {}

  // The line, from 1, of the last character read. A newline belongs to the line that it ends, since
  // a parser has to read one character past a number.
  int line() {
    const std::size_t read = rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    for (const std::string_view text = view(); counted_ + 1 < read; ++counted_) {
      if (text[counted_] == '\n') ++line_;
    }
    return line_;
  }

 private:
  std::size_t counted_ = 0;
  int line_ = 1;
};

}  // namespace racksim
