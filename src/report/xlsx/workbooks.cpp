#include "report/xlsx/workbooks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/version.hpp"
#include "report/comparison_words.hpp"
#include "report/decision.hpp"
#include "report/grid_words.hpp"
#include "report/labels.hpp"
#include "report/private_folders.hpp"
#include "report/sweep_answer.hpp"
#include "report/text/run_text.hpp"
#include "report/xlsx/workbook.hpp"
#include "results/shop_figures.hpp"
#include "results/warnings.hpp"

namespace racksim {
namespace {

// A run, a scenario or a point, with the cells that tell it from the others.
struct Case {
  SheetRow names;
  const Summary* summary;
};

template <class List>
List followed_by(List first, const List& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

SheetCell cell_of(double value, const std::string& figure) {
  return is_share(figure) ? SheetCell(Share{value}) : SheetCell(value);
}

// A number where the key takes a quantity and the value has no unit.
SheetCell value_of_key(const std::string& key, const std::string& value) {
  const bool is_plain =
      !value.empty() && value.find_first_not_of("0123456789.e+-%") == std::string::npos;
  if (!is_plain || quantity_shape_of(key) == nullptr || !common_dimension({value})) return value;
  return value.ends_with('%') ? SheetCell(Share{parse_quantity(value, Dimension::share)})
                              : SheetCell(parse_quantity(value, Dimension::number));
}

SheetRow names_of_figure(const std::string& figure, const std::string& currency) {
  const Figure& named = figure_named(figure);
  return {label_of_figure(figure), figure, named.is_money() ? currency : std::string(named.unit)};
}

// Those that have a value.
std::vector<std::string> figures_in(const Summary& summary) {
  std::vector<std::string> names = figure_names(summary.jobs);
  if (summary.has_outlook()) names = with_outlook(names);
  std::erase_if(names,
                [&](const std::string& name) { return std::isnan(summary[name].estimate.mean); });
  return names;
}

// The figures, the ledger and the causes, each with a row for each case and figure or cause.
std::vector<Sheet> long_sheets(const Row& names, const std::vector<Case>& cases) {
  Row header = followed_by(names, {"Figure", "Key", "Unit", "Mean", "95% low", "95% high"});
  for (const int percent : kept_percentiles) header.push_back(fmt::format("P{}", percent));
  header.emplace_back("Note");
  Sheet figures{"Figures", header};
  Sheet ledger{"Ledger", header};
  Sheet causes{"Causes", followed_by(names, {"Cause", "Faults", "Strikes", "Interruptions",
                                             "Lost GPU-hours"})};
  for (const auto& [own, summary] : cases) {
    for (const std::string& name : figures_in(*summary)) {
      const auto& [estimate, percentiles, ranges] = (*summary)[name];
      Sheet& sheet = split_figure(name).figure.starts_with("ledger.") ? ledger : figures;
      SheetRow& row =
          sheet.rows.emplace_back(followed_by(own, names_of_figure(name, summary->currency)));
      for (const double value : {estimate.mean, estimate.ci95_low, estimate.ci95_high})
        row.push_back(cell_of(value, name));
      for (const double value : percentiles) row.push_back(cell_of(value, name));
      if (summary->lower_bound({name, {}})) row.emplace_back("or more, as work is undone");
    }
    for (const CauseResult& cause : summary->causes)
      causes.rows.push_back(followed_by(own, {cause.name, cause.faults, cause.strikes,
                                              cause.interruptions, cause.lost_gpu_hours}));
  }
  return {figures, ledger, causes};
}

Sheet parts_sheet(const Result& result) {
  Sheet sheet{"Parts", {"Part", "In stock", "Used", "Found at once", "Repairs waiting"}};
  for (const SparePartResult& part : spare_parts_of(result))
    sheet.rows.push_back({part.given->name, static_cast<double>(part.given->stock), part.used,
                          Share{part.found}, part.awaited});
  return sheet;
}

Sheet assumptions_sheet(const Assumptions& assumptions) {
  const bool has_several = std::ranges::any_of(
      assumptions.values, [](const Assumption& each) { return !each.whose.empty(); });
  Sheet sheet{"Assumptions", {"Input", "Key", "Value", "Source"}};
  if (has_several) sheet.header.emplace_back("Only in");
  for (const Assumption& each : assumptions.values)
    sheet.rows.push_back({label_of_key(each.key), each.key, value_of_key(each.key, each.value),
                          each.source, each.whose});
  return sheet;
}

struct Book {
  std::string answer;
  const Result* leading = nullptr;  // The run, or the best design.
  std::vector<std::string> warnings;
  std::vector<Sheet> sheets;
  Assumptions assumptions;
};

std::string bytes_of_book(const Book& book, const std::vector<std::string>& command) {
  Sheet first{"Answer", {"What", "Value", "Remark"}, {{"Answer", book.answer}}};
  std::vector<Sheet> last{assumptions_sheet(book.assumptions)};
  if (book.leading != nullptr) {
    for (const auto& [label, value, remark] : key_figures(*book.leading))
      first.rows.push_back({label, value, remark});
    last.insert(last.begin(), parts_sheet(*book.leading));
  }
  for (const std::string& warning : book.warnings) first.rows.push_back({"Warning", warning});
  Row words{"racksim"};
  for (const std::string& word : command) words.push_back(shell_word(word));
  first.rows.push_back({"Command", join(words, " "), fmt::format("Made by racksim {}", version())});
  return workbook_of(followed_by(followed_by({first}, book.sheets), last),
                     private_folders(command));
}

Row labels_of_keys(const Grid& grid) {
  Row labels;
  for (const Axis& axis : grid.axes()) labels.push_back(label_of_key(axis.key));
  return labels;
}

// `remarks` has one for each point, such as its verdict, or is empty.
struct PointGroup {
  std::vector<Point> points;
  std::vector<SheetRow> remarks;
};

// A sheet with a row for each point, and then the long ones.
Book book_of_grid(const Sweep& sweep, const Row& remark_names, const PointGroup& group, int shown) {
  const Grid& grid = sweep.grid;
  const Row names = followed_by(labels_of_keys(grid), remark_names);
  std::vector<std::string> figures;
  for (const Point& point : group.points) {
    if (const Row own = figures_in(point.summary); own != figures) add_new(figures, own);
  }
  Sheet designs{"Designs", followed_by(names, {"Replications", "Error"})};
  for (const std::string& figure : figures)
    designs.header.push_back(heading_of({figure, {}}, currency_of(group.points)));
  std::vector<Case> cases;
  std::vector<std::vector<std::string>> warnings;
  for (const Point& point : group.points) {
    SheetRow own;
    for (const std::string& value : grid.values(point.number))
      own.push_back(value_of_key(grid.axes()[own.size()].key, value));
    if (!group.remarks.empty()) own = followed_by(own, group.remarks[cases.size()]);
    SheetRow& row = designs.rows.emplace_back(
        followed_by(own, {static_cast<double>(point.summary.replications), point.summary.error}));
    for (const std::string& figure : figures)
      row.push_back(cell_of(point.summary[figure].estimate.mean, figure));
    cases.push_back({own, &point.summary});
    warnings.push_back(point.summary.warnings);
  }
  const auto describe = [&](std::size_t index) {
    return describe_design(grid, group.points[index].number);
  };
  return {.warnings = each_warning_once(warnings, describe, "At", "point"),
          .sheets = followed_by({designs}, long_sheets(names, cases)),
          .assumptions = assumptions_of(*sweep.draft.resolve(grid.settings(shown)))};
}

Book book_of_search(const Sweep& sweep, const Goal& goal, const Optimization& found,
                    const std::vector<Step>& steps) {
  PointGroup group;
  const auto add = [&](const Point& point, const std::string& verdict, const char* seed) {
    group.points.push_back(point);
    group.remarks.push_back({verdict, seed});
  };
  for (const auto& [heading, points] :
       found.winner ? findings_of(goal, found) : decltype(findings_of(goal, found)){}) {
    for (const Point& point : points) add(point, verdict_on(point, goal, found), "fresh");
  }
  for (const Step& step : steps)
    add(step.point,
        step.direction == 0  ? "no step"
        : step.direction < 0 ? "one step fewer"
                             : "one step more",
        "fresh");
  for (const Point& point : found.points) add(point, verdict_on(point, goal, found), "own");
  Book book = book_of_grid(sweep, {"Verdict", "Seed"}, group, point_to_show(found).number);
  book.answer = answer_of(sweep.grid, goal, found);
  book.leading = found.result ? &*found.result : nullptr;
  if (found.winner) book.warnings = found.winner->summary.warnings;
  return book;
}

SheetRow change_cells(const Difference& difference, const std::string& figure) {
  const Estimate& change = difference.change;
  return {cell_of(change.mean, figure), cell_of(change.ci95_low, figure),
          cell_of(change.ci95_high, figure)};
}

}  // namespace

std::string run_xlsx(const Result& result, const std::vector<std::string>& command) {
  Summary summary = summarize(result);
  if (!result.has_draws())
    std::erase_if(summary.figures, [](const auto& entry) { return is_of_outlook(entry.first); });
  return bytes_of_book({answer_of(result), &result, result.warnings(),
                        long_sheets({}, {{{}, &summary}}), assumptions_of(result.scenario())},
                       command);
}

std::string compare_xlsx(const std::vector<Contender>& contenders, const Ranking& ranking,
                         const std::vector<std::string>& command) {
  const Contender& base = contenders.front();
  std::vector<Summary> summaries;
  summaries.reserve(contenders.size());
  std::vector<Case> cases;
  Sheet changes{"Differences",
                {"Scenario", "Against", "Figure", "Key", "Unit", "Change", "95% low", "95% high"}};
  for (const Contender& each : contenders) {
    cases.push_back({{each.label}, &summaries.emplace_back(summarize(each.result))});
    for (const std::string& name :
         &each == &base ? Row{} : figures_of_either(base.result, each.result)) {
      const Difference found = difference(base.result, each.result, name);
      if (std::isnan(found.change.mean)) continue;
      changes.rows.push_back(followed_by(
          followed_by({each.label, base.label}, names_of_figure(name, summaries.front().currency)),
          change_cells(found, name)));
    }
  }
  return bytes_of_book(
      {answer_of(ranking), &ranking.standings.front().contender->result, warnings_on(contenders),
       followed_by({changes}, long_sheets({"Scenario"}, cases)), assumptions_of_all(contenders)},
      command);
}

std::string sweep_xlsx(const Sweep& sweep, const std::vector<Point>& points,
                       const std::optional<Statistic>& named,
                       const std::vector<std::string>& command) {
  if (points.empty()) return bytes_of_book({"This shard has no point"}, command);
  const SweepAnswer best = best_of_sweep(sweep.grid, points, named);
  Book book = book_of_grid(sweep, {}, {points}, best.point->number);
  book.answer = best.sentence;
  add_new(book.warnings, invalid_points(sweep.grid, points));
  return bytes_of_book(book, command);
}

std::string optimize_xlsx(const Sweep& sweep, const Goal& goal, const Optimization& found,
                          const std::vector<std::string>& command) {
  return bytes_of_book(book_of_search(sweep, goal, found, {}), command);
}

std::string provision_xlsx(const Provision& provision, const std::vector<std::string>& command) {
  Book book = book_of_search(provision.sweep, provision.goal, provision.found, provision.steps);
  book.answer = answer_of(provision);
  add_new(book.warnings, provision.warnings);
  return bytes_of_book(book, command);
}

std::string sensitivity_xlsx(const Scenario& scenario, const Sensitivity& sensitivity,
                             const std::vector<std::string>& command) {
  const std::string& figure = sensitivity.figure;
  Sheet inputs{"Inputs",
               {"Input", "Key", "Low", "High", "Error", "Change at low", "At low, 95% low",
                "At low, 95% high", "Change at high", "At high, 95% low", "At high, 95% high"}};
  for (const Influence& each : sensitivity.influences) {
    SheetRow& row = inputs.rows.emplace_back(
        SheetRow{label_of_key(each.key), each.key, value_of_key(each.key, each.low),
                 value_of_key(each.key, each.high), each.error});
    if (each.error.empty())
      row = followed_by(followed_by(row, change_cells(each.at_low, figure)),
                        change_cells(each.at_high, figure));
  }
  const std::string answer =
      fmt::format("What moves {} from {}, the most first", in_sentence(label_of_figure(figure)),
                  show_with_currency(sensitivity.base.mean, figure, scenario.cost.currency));
  return bytes_of_book({answer, nullptr, {}, {inputs}, assumptions_of(scenario)}, command);
}

}  // namespace racksim
