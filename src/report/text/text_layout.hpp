// Numbers, columns and paragraphs for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "racksim/estimate.hpp"

namespace racksim {

using Row = std::vector<std::string>;
using Rows = std::vector<Row>;

inline constexpr std::size_t screen_width = 80;

// "1,234.50", or "none" for a value that is unknown.
std::string fixed(double value, int decimals);

// Three significant digits, but all of those before the point.
std::string readable(double value);

// "95.6%", "<0.01%" for a trace, and ">99.99%" for all but a trace.
std::string percent(double share, int decimals = 2);

// A value of a figure, and a change of it, which for a share is in percentage points.
std::string show_figure(double value, const std::string& figure);
std::string show_change(double value, const std::string& figure);

// The mean, and "LOW to HIGH" or nothing, with the digits that the interval supports.
std::pair<std::string, std::string> mean_and_interval(const Estimate& estimate, bool is_share);

std::string bar(double share_of_width, int width);

// `alignment` has 'l' or 'r' for each column. Cells are made printable.
std::string columns(const Rows& rows, std::string_view alignment, std::string_view indent = "  ");

bool fits_the_screen(const std::string& text);

// As columns(), for a table whose first row has long headings. They are broken into several lines.
std::string columns_under_labels(const Rows& rows, std::string_view alignment);

// The text is made printable, and is cut to end in "..." if it takes over `width` columns.
std::string shortened(std::string_view text, std::size_t width);

// The paragraph is made printable, and is broken into lines that fit the width.
std::string wrap(std::string_view paragraph, std::string_view indent,
                 std::size_t width = screen_width);

}  // namespace racksim
