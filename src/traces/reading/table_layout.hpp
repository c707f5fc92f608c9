// Finds the table in a text: its delimiter, its header and its columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/problems.hpp"
#include "traces/reading/columns.hpp"
#include "traces/reading/records.hpp"

namespace racksim {

// Without All_Time or Start=, it lists only the events since yesterday.
inline constexpr std::string_view sacctmgr_command = "`sacctmgr -P show event All_Time`";

struct TableLayout {
  Dialect dialect;
  int first_line = 0;               // Of the header, or of the first row if there is none.
  std::vector<std::string> header;  // Empty names if there is none.
  Columns columns;
  bool slurm = false;
};

// Throws InputError.
TableLayout find_table(std::string_view text, const ColumnChoice& choice, const Origin& file);

}  // namespace racksim
