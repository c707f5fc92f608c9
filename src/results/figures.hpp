// The figures of a result. Each is declared once, and `expect`, every output and the reference
// page come from that.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/sample.hpp"

namespace racksim {

struct Layout;
struct Subject;

using Measure = std::function<Term(const Subject&)>;

// What a planner wants of a figure.
enum class Better { higher, lower, neither };

enum class Estimation {
  mean,                 // The runs' terms are pooled, as a total over a total.
  chance,               // The same, of a yes or a no, which leaves doubt even if all runs agree.
  total_of_a_run,       // A mean, but only a lower bound while `work` is undone.
  time_between_faults,  // A mean, with the margins of a rate, and a lower bound without a fault.
  level_of_hosts_down,  // The level that 99% of the time of all runs is within.
  fixed                 // It follows from the scenario, and has no interval.
};

// The unit of a share, which is kept as a fraction of 1.
inline constexpr std::string_view percent_unit = "%";

// The unit of a sum of money, which is in `cost.currency`.
inline constexpr std::string_view money_unit = "currency";

struct Figure {
  std::string name;  // Within its section.
  std::string label;
  std::string_view unit;
  Better better = Better::neither;
  std::string help;
  Measure measure;  // What one run adds to it.
  Estimation estimation = Estimation::mean;
  bool is_of_job = true;           // Each of several jobs has it as well.
  bool falls_with_faults = false;  // Every fault adds to its spread, as to that of goodput.
  std::function<double(const Layout&)> of_layout;  // In place of `measure`, for the cluster.

  bool is_share() const { return unit == percent_unit; }
  bool is_money() const { return unit == money_unit; }
};

struct FigureSection {
  std::string title;
  std::string prefix;  // Of its figures' full names, such as "ledger.".
  bool is_of_job = true;
  std::vector<Figure> figures;
  std::string condition;  // When its figures have no value, as a sentence for the reference.
};

// In the order of the outputs.
std::span<const FigureSection> figure_sections();
std::span<const Figure> figures_under(std::string_view prefix);
// In the order of Bucket.
inline std::span<const Figure> ledger_figures() {
  return figures_under("ledger.");
}

// "goodput", "ledger.waiting", "cluster.domains" and the rest, and then "jobs.NAME.goodput" and so
// on for each of `jobs`.
std::vector<std::string> figure_names(const std::vector<std::string>& jobs = {});

// Before a figure's name, it means that figure over runs that each draw the uncertain inputs anew.
inline constexpr std::string_view outlook_prefix = "outlook.";
bool is_of_outlook(std::string_view name);
// Both leave a name as it is if it already is so.
std::string in_outlook(std::string_view name);
std::string as_stated(std::string_view name);
// The names, and then each in the outlook.
std::vector<std::string> with_outlook(std::vector<std::string> names);

struct FigureName {
  std::string job;     // Empty for a figure of the whole fleet.
  std::string figure;  // Without the prefix of the outlook.
};
FigureName split_figure(std::string_view name);

// Why it is none of figure_names(jobs), as stated or in the outlook, with what would be. Empty if
// it is one.
std::string figure_name_error(const std::string& name, const std::vector<std::string>& jobs);

// By its full name, with or without a job. A name that is not known gives a plain number.
const Figure& figure_named(std::string_view name);

inline bool is_estimated_as(std::string_view name, Estimation estimation) {
  return figure_named(name).estimation == estimation;
}

inline bool is_share(std::string_view name) {
  return figure_named(name).is_share();
}

}  // namespace racksim
