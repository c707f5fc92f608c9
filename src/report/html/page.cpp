#include "report/html/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/version.hpp"
#include "report/html/assets.hpp"
#include "report/labels.hpp"
#include "report/private_folders.hpp"
#include "report/typed_command.hpp"
#include "results/figures.hpp"

namespace racksim {
namespace {

std::string element(std::string_view tag, std::string_view text, std::string_view css_class = "") {
  return fmt::format("<{0}{1}>{2}</{0}>", tag,
                     css_class.empty() ? "" : fmt::format(" class=\"{}\"", css_class),
                     escape_markup(text));
}

void erase_from_chart(Chart& chart, const std::string& part) {
  for (ChartAxis* axis : {&chart.x, &chart.y}) {
    erase_all(axis->title, part);
    for (std::string& label : axis->labels) erase_all(label, part);
  }
  for (Series& series : chart.series) erase_all(series.label, part);
}

// The rows of the table in docs/sources.md whose name occurs in `text`.
Rows works_named_in(const std::string& text) {
  Rows rows{{"named above", "work"}};
  for (const std::string& line : split(asset("sources.md"), '\n')) {
    const std::vector<std::string> cells = split(line, '|');
    if (!line.starts_with("| ") || cells.size() < 3 || trim(cells[1]) == "name") continue;
    if (text.find(trim(cells[1])) != std::string::npos)
      rows.push_back({std::string(trim(cells[1])), std::string(trim(cells[2]))});
  }
  return rows;
}

}  // namespace

Page::Page(std::string answer, const std::string& subject, std::vector<std::string> command)
    : answer_(std::move(answer)),
      command_(std::move(command)),
      body_(element("h1", answer_) + element("p", subject, "subject") + "\n<noscript>" +
            element("p", "The charts need JavaScript.", "warning") + "</noscript>\n" +
            R"(<label class="switch"><input type="checkbox" id="keys"> Show keys</label>)") {
  for (const std::string& figure : with_outlook(figure_names()))
    know(label_of_figure(figure), figure);
}

void Page::know(const std::string& label, const std::string& key) {
  keys_[label] = key;
}

std::string Page::labelled(std::string_view tag, const std::string& text,
                           std::string_view css_class, const std::string& key) const {
  const auto known = keys_.find(text);
  const std::string& own = key.empty() && known != keys_.end() ? known->second : key;
  std::string markup = element(tag, text, css_class);
  if (!own.empty() && own != text)
    markup.insert(1 + tag.size(),
                  fmt::format(R"( title="{0}" data-key="{0}")", escape_markup(own)));
  return markup;
}

void Page::add_tiles(const std::vector<Tile>& tiles) {
  body_ += "<dl class=\"tiles\">";
  for (const Tile& tile : tiles)
    body_ += "<div>" + labelled("dt", tile.label) + element("dd", tile.value, "value") +
             element("dd", tile.remark) + "</div>";
  body_ += "</dl>\n";
}

void Page::add_note(const std::string& text) {
  body_ += element("p", text, "note") + "\n";
}

void Page::add_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) body_ += element("p", warning, "warning") + "\n";
}

void Page::add_heading(const std::string& text) {
  body_ += element("h2", text) + "\n";
}

void Page::add_paragraph(const std::string& text) {
  body_ += element("p", text) + "\n";
}

void Page::add_table(const Rows& rows, std::string_view alignment, const Row& keys) {
  body_ += "<div class=\"table\"><table><thead>";
  for (const auto& row : rows) {
    const bool is_header = &row == &rows.front();
    body_ += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column)
      body_ += labelled(
          is_header ? "th" : "td", row[column], alignment.at(column) == 'r' ? "number" : "",
          column == 0 && !is_header && !keys.empty() ? keys.at(&row - rows.data() - 1) : "");
    body_ += is_header ? "</tr></thead><tbody>\n" : "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
}

void Page::add_figure(const std::string& title, const std::string& caption,
                      const std::string& content) {
  body_ += "<figure><figcaption>" + labelled("h3", title) + element("p", caption) +
           "</figcaption>" + content + "</figure>\n";
}

void Page::add_chart(const std::string& title, const std::string& caption, Chart chart) {
  add_figure(title, caption,
             fmt::format(
                 R"(<div class="chart"><canvas id="{}" role="img" aria-label="{}"></canvas></div>)",
                 chart.id, escape_markup(title)));
  charts_.push_back(std::move(chart));
}

void Page::add_drawing(const std::string& title, const std::string& caption,
                       const std::string& svg) {
  add_figure(title, caption, svg);
}

void Page::add_assumptions(const Assumptions& assumptions) {
  add_heading("Assumptions and their sources");
  std::string all_sources;
  for (const FileNote& note : assumptions.notes) {
    body_ +=
        "<p class=\"note\">" + element("b", note.file + ": ") + escape_markup(note.text) + "</p>\n";
    all_sources += note.text + "\n";
  }
  Rows rows{{"input", "value", "source"}};
  Row keys;
  for (const Assumption& each : assumptions.values) {
    const std::string whose = each.whose.empty() ? "" : each.whose + ": ";
    rows.push_back({whose + label_of_key(each.key), each.value, each.source});
    keys.push_back(whose + each.key);
    all_sources += each.source + "\n";
  }
  body_ += "<div class=\"assumptions\">";
  add_table(rows, "lll", keys);
  body_ += "</div>\n";
  if (const Rows works = works_named_in(all_sources); works.size() > 1) {
    body_ += "<div class=\"works\">";
    add_table(works, "ll");
    body_ += "</div>\n";
  }
}

std::string Page::finish() {
  for (const std::string& folder : private_folders(command_)) {
    erase_all(answer_, folder);
    erase_all(body_, escape_markup(folder));
    for (std::string& word : command_) erase_all(word, folder);
    for (Chart& chart : charts_) erase_from_chart(chart, folder);
  }
  add_heading("To make this again");
  body_ += element("pre", typed_command(command_));
  add_note(fmt::format("Made by racksim {}. The same input gives the same figures.", version()));
  // The policy is a second guard: the page can load nothing, whatever is in it.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{}
<style>
{}</style></head>
<body><main>
{}
</main>
<script type="application/json" id="charts">{}</script>
<!-- Chart.js draws the charts.
{}-->
<script>{}</script>
<script type="module">
{}
for (const spec of JSON.parse(document.getElementById('charts').textContent))
  drawChart(spec, document.getElementById(spec.id));
</script>
</body></html>
)",
                     element("title", answer_), asset("page.css"), body_, charts_json(charts_),
                     asset("chart-js-licence.txt"), asset("chart.min.js"), asset("charts.js"));
}

}  // namespace racksim
