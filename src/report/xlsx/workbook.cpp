#include "report/xlsx/workbook.hpp"

#include <fmt/format.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <memory>
#include <span>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "report/private_folders.hpp"

namespace racksim {
namespace {

void check_written(lxw_error error) {
  if (error != LXW_NO_ERROR)
    throw std::runtime_error(fmt::format("cannot write the workbook: {}", lxw_strerror(error)));
}

class WorkbookWriter {
 public:
  WorkbookWriter(const std::string& path, const std::vector<std::string>& hidden)
      : hidden_(hidden), book_(workbook_new(path.c_str()), lxw_workbook_free) {
    if (!book_) throw std::bad_alloc();
    // The same input gives the same bytes only without today's date.
    lxw_doc_properties properties{.created = 946'684'800};
    check_written(workbook_set_properties(book_.get(), &properties));
    format_set_bold(heading_);
    format_set_text_wrap(heading_);
    format_set_num_format(share_, "0.00%");
    format_set_num_format(large_, "#,##0");
  }

  void add(const std::string& name, const std::vector<std::string>& header,
           std::span<const SheetRow> rows) {
    constexpr std::size_t narrowest = 14;
    constexpr std::size_t widest = 70;
    lxw_worksheet* const sheet = workbook_add_worksheet(book_.get(), name.c_str());
    if (sheet == nullptr) throw std::bad_alloc();
    const auto columns = static_cast<lxw_col_t>(std::min<std::size_t>(header.size(), LXW_COL_MAX));
    for (lxw_col_t column = 0; column < columns; ++column) {
      write_text(sheet, 0, column, header[column], heading_);
      std::size_t width = narrowest;
      for (lxw_row_t row = 0; row < rows.size(); ++row) {
        if (column < rows[row].size())
          width = std::max(width, write(sheet, row + 1, column, rows[row][column]));
      }
      worksheet_set_column(sheet, column, column, static_cast<double>(std::min(width + 1, widest)),
                           nullptr);
    }
    worksheet_freeze_panes(sheet, 1, 0);
    worksheet_autofilter(sheet, 0, 0, static_cast<lxw_row_t>(rows.size()), columns - 1);
  }

  void close() { check_written(workbook_close(book_.release())); }

 private:
  // Both return the width that the cell wants.
  std::size_t write_text(lxw_worksheet* sheet, lxw_row_t row, lxw_col_t column, std::string text,
                         lxw_format* format) const {
    constexpr std::size_t most_bytes = 32'000;
    for (const std::string& part : hidden_) erase_all(text, part);
    text = cut_near_byte(printable(text), most_bytes);
    const std::size_t width = display_width(text);
    // A spreadsheet would read _x0041_ as the letter with that number.
    for (auto at = text.find("_x"); at != std::string::npos; at = text.find("_x", at + 2)) {
      if (text.find_first_not_of("0123456789ABCDEFabcdef", at + 2) == at + 6 &&
          text[at + 6] == '_') {
        text.insert(at, "_x005F");
        at += 6;
      }
    }
    if (!text.empty())
      check_written(worksheet_write_string(sheet, row, column, text.c_str(), format));
    return width;
  }

  std::size_t write(lxw_worksheet* sheet, lxw_row_t row, lxw_col_t column,
                    const SheetCell& cell) const {
    if (const auto* const text = std::get_if<std::string>(&cell))
      return write_text(sheet, row, column, *text, nullptr);
    const auto* const share = std::get_if<Share>(&cell);
    const double value = share != nullptr ? share->value : std::get<double>(cell);
    if (!std::isfinite(value)) return 0;
    lxw_format* const format = share != nullptr          ? share_
                               : std::abs(value) >= 1000 ? large_
                                                         : nullptr;
    check_written(worksheet_write_number(sheet, row, column, value, format));
    return with_commas(value, 0).size();
  }

  const std::vector<std::string>& hidden_;
  std::unique_ptr<lxw_workbook, void (*)(lxw_workbook*)> book_;
  lxw_format* heading_ = workbook_add_format(book_.get());
  lxw_format* share_ = workbook_add_format(book_.get());
  lxw_format* large_ = workbook_add_format(book_.get());
};

}  // namespace

std::string workbook_of(const std::vector<Sheet>& sheets, const std::vector<std::string>& hidden) {
  constexpr std::size_t most_rows = LXW_ROW_MAX - 1;
  // The library writes only to a path, and an output has to appear whole or not at all.
  const std::unique_ptr<std::FILE, void (*)(std::FILE*)> scratch(
      std::tmpfile(), [](std::FILE* file) { static_cast<void>(std::fclose(file)); });
  if (!scratch)
    throw std::system_error(errno, std::generic_category(), "cannot write the workbook");
  const std::string path = fmt::format("/proc/self/fd/{}", fileno(scratch.get()));
  WorkbookWriter writer(path, hidden);
  for (const Sheet& sheet : sheets) {
    for (std::size_t first = 0; first < sheet.rows.size(); first += most_rows) {
      writer.add(
          first == 0 ? sheet.name : fmt::format("{} {}", sheet.name, first / most_rows + 1),
          sheet.header,
          std::span(sheet.rows).subspan(first, std::min(most_rows, sheet.rows.size() - first)));
    }
  }
  writer.close();
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace racksim
