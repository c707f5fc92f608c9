// The text of a log's file.
#pragma once

#include <string>
#include <string_view>

namespace racksim {

struct LogText {
  std::string text;        // A byte that could not be decoded is spelled out, as in \xe9.
  int undecoded_line = 0;  // The line of the first undecoded byte, or 0.
};

// Throws InputError if the file is no text.
LogText read_log_text(const std::string& path, const std::string& encoding);

bool is_json(std::string_view text);

}  // namespace racksim
