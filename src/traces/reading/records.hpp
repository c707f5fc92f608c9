// Delimited text cut into records, each with the line that it starts on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace racksim {

struct Dialect {
  char delimiter = ',';
  bool quotes = true;  // Without quotes a record is a line, and every delimiter counts.
};

struct TextRecord {
  int line = 0;
  std::vector<std::string> cells;
  bool open_quote = false;  // An open quote cuts the record and its cells at the first line.
};

class Records {
 public:
  Records(std::string_view text, Dialect dialect);

  // Passes over records whose cells are all empty. False at the end.
  bool next(TextRecord& record);

 private:
  std::string_view take_line();
  void read_quoted(TextRecord& record);

  std::string_view rest_;
  Dialect dialect_;
  int line_ = 0;
};

}  // namespace racksim
