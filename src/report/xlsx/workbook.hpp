// Tables as an Excel workbook. Text is never taken for a formula or a number.
#pragma once

#include <string>
#include <variant>
#include <vector>

namespace racksim {

struct Share {
  double value = 0;
};

// A number that is not finite leaves its cell empty.
using SheetCell = std::variant<std::string, double, Share>;
using SheetRow = std::vector<SheetCell>;

struct Sheet {
  std::string name;
  std::vector<std::string> header;
  std::vector<SheetRow> rows;
};

// The bytes of the file. Sheets without rows are left out. `hidden` is erased from all text.
std::string workbook_of(const std::vector<Sheet>& sheets, const std::vector<std::string>& hidden);

}  // namespace racksim
