#include "report/text/text_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "results/figures.hpp"

namespace racksim {
namespace {

// A word that is wider than a line comes in pieces.
std::vector<std::string> words_of(std::string_view paragraph, std::size_t widest) {
  std::vector<std::string> words;
  for (const std::string& word : split(printable(paragraph), ' ')) {
    std::string_view rest = word;
    do {
      rest.remove_prefix(words.emplace_back(cut_to_width(rest, widest)).size());
    } while (!rest.empty());
  }
  return words;
}

Rows with_broken_header(Rows rows, std::size_t narrowest) {
  Rows header;  // By column, each from its last line up.
  std::size_t height = 0;
  for (const std::string& heading : rows.front()) {
    const std::vector<std::string> words = split(heading, ' ');
    std::size_t width = narrowest;
    for (const std::string& word : words) width = std::max(width, display_width(word));
    for (auto row = rows.begin() + 1; row != rows.end(); ++row)
      width =
          std::max(width, header.size() < row->size() ? display_width((*row)[header.size()]) : 0);
    std::vector<std::string>& lines = header.emplace_back();
    for (const std::string& word : words) {
      const bool fits =
          !lines.empty() && display_width(lines.front()) + 1 + display_width(word) <= width;
      fits ? void(lines.front() += " " + word) : void(lines.insert(lines.begin(), word));
    }
    height = std::max(height, lines.size());
  }
  rows.erase(rows.begin());
  for (std::size_t line = 0; line < height; ++line) {
    std::vector<std::string>& row = *rows.emplace(rows.begin());
    for (const std::vector<std::string>& lines : header)
      row.push_back(line < lines.size() ? lines[line] : "");
  }
  return rows;
}

bool is_large_sum(double value, const std::string& figure) {
  return std::abs(value) >= 1e5 && std::isfinite(value) && figure_named(figure).is_money();
}

int decimals_for_digits(double value, int digits) {
  if (!(std::abs(value) > 0)) return 0;
  return std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 6);
}

}  // namespace

std::string fixed(double value, int decimals) {
  return std::isfinite(value) ? with_commas(value, decimals) : "none";
}

std::string readable(double value) {
  return fixed(value, value == std::floor(value) ? 0 : decimals_for_digits(value, 3));
}

std::string percent(double share, int decimals) {
  const double smallest = std::pow(10.0, -decimals);
  if (share > 0 && share * 100 < smallest / 2) return "<" + fixed(smallest, decimals) + "%";
  if (share < 1 - 1e-12 && (1 - share) * 100 < smallest / 2)
    return ">" + fixed(100 - smallest, decimals) + "%";
  return fixed(share * 100, decimals) + "%";
}

std::string show_figure(double value, const std::string& figure) {
  if (is_large_sum(value, figure)) return fixed(value / 1e6, 2) + "M";
  return is_share(figure) && !std::isnan(value) ? percent(value) : readable(value);
}

std::string show_change(double value, const std::string& figure) {
  if (std::isnan(value)) return "none";
  return (value > 0 ? "+" : "") +
         (is_share(figure) ? fixed(value * 100, 3) : show_figure(value, figure));
}

std::pair<std::string, std::string> mean_and_interval(const Estimate& estimate, bool is_share) {
  const double width = estimate.ci95_high - estimate.ci95_low;
  if (!(width > 0)) return {is_share ? percent(estimate.mean) : readable(estimate.mean), ""};
  const auto show = [&](double value) {
    if (is_share) return percent(value, std::clamp(decimals_for_digits(width * 100, 1), 2, 4));
    return fixed(value,
                 std::max(decimals_for_digits(width, 1), decimals_for_digits(estimate.mean, 3)));
  };
  if (show(estimate.ci95_low) == show(estimate.ci95_high)) return {show(estimate.mean), ""};
  return {show(estimate.mean), show(estimate.ci95_low) + " to " + show(estimate.ci95_high)};
}

std::string bar(double share_of_width, int width) {
  constexpr std::array parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const long eighths =
      std::max(std::lround(share_of_width * width * 8), share_of_width > 0 ? 1L : 0L);
  std::string text;
  for (long block = 0; block < eighths / 8; ++block) text += "█";
  return text + parts[eighths % 8];
}

std::string columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                    std::string_view indent) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(printable(row[i])));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      const std::string padding(widths[i] - display_width(cell), ' ');
      line += alignment[i] == 'r' ? padding + cell : cell + padding;
      line += "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

bool fits_the_screen(const std::string& text) {
  return std::ranges::all_of(split(text, '\n'), [](const std::string& line) {
    return display_width(line) <= screen_width;
  });
}

std::string columns_under_labels(const Rows& rows, std::string_view alignment) {
  std::string text;
  for (const std::size_t width : {16, 12, 9}) {
    text = columns(with_broken_header(rows, width), alignment);
    if (fits_the_screen(text)) break;
  }
  return text;
}

std::string shortened(std::string_view text, std::size_t width) {
  std::string shown = printable(text);
  if (display_width(shown) <= width) return shown;
  return std::string(cut_to_width(shown, width - 3)) + "...";
}

std::string wrap(std::string_view paragraph, std::string_view indent, std::size_t width) {
  std::string text;
  std::string line;
  for (const std::string& word : words_of(paragraph, width - indent.size())) {
    if (!line.empty() && display_width(line) + 1 + display_width(word) > width) {
      text += line + "\n";
      line.clear();
    }
    line += line.empty() ? indent : " ";
    line += word;
  }
  return text + line + "\n";
}

}  // namespace racksim
