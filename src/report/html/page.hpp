// A report as one HTML file that needs nothing else. All text goes in as text.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/decision.hpp"
#include "report/html/chart.hpp"
#include "report/text/text_layout.hpp"
#include "scenario/assumptions.hpp"

namespace racksim {

using Tile = KeyFigure;

class Page {
 public:
  // `command` is the words after the program's name.
  Page(std::string answer, const std::string& subject, std::vector<std::string> command);

  // Wherever this label stands alone from now on, its key is at hand. Those of figures always are.
  void know(const std::string& label, const std::string& key);

  void add_tiles(const std::vector<Tile>& tiles);
  void add_warnings(const std::vector<std::string>& warnings);
  void add_heading(const std::string& text);
  void add_paragraph(const std::string& text);
  void add_note(const std::string& text);
  // The first row is the header. `alignment` has 'l' or 'r' for each column. `keys` are those of
  // the other rows' first cells.
  void add_table(const Rows& rows, std::string_view alignment, const Row& keys = {});
  void add_chart(const std::string& title, const std::string& caption, Chart chart);
  // Markup in which all text is already escaped.
  void add_drawing(const std::string& title, const std::string& caption, const std::string& svg);

  // These go under one heading, after all else.
  void add_assumptions(const Assumptions& assumptions);
  std::string finish();

 private:
  std::string labelled(std::string_view tag, const std::string& text,
                       std::string_view css_class = "", const std::string& key = "") const;
  void add_figure(const std::string& title, const std::string& caption, const std::string& content);

  std::string answer_;
  std::vector<std::string> command_;
  std::string body_;
  std::map<std::string, std::string> keys_;  // By label.
  std::vector<Chart> charts_;
};

}  // namespace racksim
