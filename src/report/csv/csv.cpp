#include "report/csv/csv.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/date.hpp"
#include "base/text.hpp"
#include "report/topology.hpp"

namespace racksim {
namespace {

// A simulated log has no dates of its own, so it begins with the year 2000.
std::string time_cell(Duration since_start) {
  constexpr std::chrono::sys_days first_day{std::chrono::year{2000} / 1 / 1};
  return spell_utc(iso_date_and_time, first_day.time_since_epoch() + since_start);
}

}  // namespace

// A spreadsheet takes a cell that opens with one of = + - @ for a formula, unless a ' leads.
std::string text_cell(std::string_view text) {
  const std::string shown = printable(text);
  const bool formula = trim(shown).find_first_of("=+-@") == 0;
  std::string cell = formula ? "'" : "";
  for (const char letter : shown) cell.append(letter == '"' ? 2 : 1, letter);
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

std::string number_cell(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "";
}

std::string csv_line(const Row& cells) {
  return join(cells, ",") + "\n";
}

void add_headings(const std::string& figure, Row& header) {
  header.push_back(text_cell(figure));
  if (figure.starts_with("cluster.")) return;
  for (const char* ending : {"_lo", "_hi"}) header.push_back(text_cell(figure + ending));
  if (!is_of_outlook(figure)) return;
  for (const char* ending : {".p5", ".p50", ".p95"}) header.push_back(text_cell(figure + ending));
}

void add_cells(const std::string& figure, const Estimate& estimate, Row& row) {
  row.push_back(number_cell(estimate.mean));
  if (figure.starts_with("cluster.")) return;
  for (const double value : {estimate.ci95_low, estimate.ci95_high})
    row.push_back(number_cell(value));
  if (!is_of_outlook(figure)) return;
  for (const double value : {estimate.p5, estimate.p50, estimate.p95})
    row.push_back(number_cell(value));
}

std::string run_csv(const Result& result) {
  Row header{"scenario", "replications"};
  Row row{text_cell(result.scenario().label), number_cell(result.replications())};
  const Row names = result.figure_names();
  for (const std::string& name : result.has_draws() ? with_outlook(names) : names) {
    add_headings(name, header);
    add_cells(name, result.figure(name), row);
  }
  return csv_line(header) + csv_line(row);
}

std::string runs_csv(const Result& result) {
  Rows rows{{"replication"}};
  for (int run = 0; run < result.replications(); ++run) rows.push_back({std::to_string(run)});
  Row names = result.figure_names();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("cluster."); });
  for (const std::string& name : result.has_draws() ? with_outlook(names) : names) {
    rows.front().push_back(text_cell(name));
    for (std::size_t row = 1; const double value : result.values(name))
      rows.at(row++).push_back(number_cell(value));
  }
  std::string text;
  for (const Row& row : rows) text += csv_line(row);
  return text;
}

std::string size_csv(const Inventory& cluster, std::optional<std::int64_t> bought) {
  Row header;
  Row row;
  for (const Figure& figure : figures_under("cluster.")) {
    header.emplace_back(figure.name);
    row.push_back(number_cell(cluster[figure.name]));
  }
  if (bought) {
    header.insert(header.end(), {"bought_gpus", "left_over_gpus"});
    row.insert(row.end(),
               {std::to_string(*bought), std::to_string(*bought - cluster.count("gpus"))});
  }
  return csv_line(header) + csv_line(row);
}

std::string check_csv(const std::vector<CheckedScenario>& scenarios) {
  std::string text = csv_line({"scenario", "figure", "passed", "found", "expected", "against"});
  for (const CheckedScenario& scenario : scenarios) {
    for (const Finding& finding : scenario.findings()) {
      text += csv_line({text_cell(scenario.name), text_cell(finding.figure),
                        finding.passed ? "true" : "false", number_cell(finding.found),
                        text_cell(finding.expected), finding.against});
    }
  }
  return text;
}

std::string outages_csv(const OutageLog& log) {
  std::string text = csv_line({"host", "start", "end", "cause"});
  for (const LoggedOutage& outage : log.outages) {
    text += csv_line({text_cell(log.hosts[outage.host]), time_cell(outage.start),
                      outage.open ? "" : time_cell(outage.start + outage.length),
                      text_cell(log.causes[outage.cause])});
  }
  return text;
}

std::string topology_csv(const NetworkAnalysis& analysis) {
  const NetworkLayout& network = analysis.layout().network;
  std::string text =
      csv_line({"name", "from", "to", "bytes_per_second", "metres", "planes", "optic", "optics"});
  for (const BagLink& link : network.links) {
    text +=
        csv_line({text_cell(link.name), text_cell(near_end(analysis.layout(), link)),
                  text_cell(network.hubs[link.hub]), number_cell(link.bandwidth),
                  number_cell(link.metres), number_cell(link.planes.count),
                  text_cell(network.optic_kinds[link.optic].name), number_cell(link.optics.count)});
  }
  return text;
}

std::string rows_csv(const std::vector<Row>& rows) {
  std::string text;
  for (Row row : rows) {
    for (std::string& cell : row) cell = text_cell(cell);
    text += csv_line(row);
  }
  return text;
}

}  // namespace racksim
