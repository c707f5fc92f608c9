// A result's figures without its replications: what a sweep keeps of a point.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace racksim {

struct FigureSummary {
  Estimate estimate;
  std::array<double, kept_percentiles.size()> percentiles{};
  std::array<Range, kept_percentiles.size()> ranges{};  // Of each. An open end is unknown.
};

struct Summary {
  std::string error;  // Why the point is invalid. It then has nothing else.
  int replications = 0;
  std::map<std::string, FigureSummary> figures;
  std::vector<std::string> warnings;
  std::vector<std::string> jobs;             // Those under `jobs`.
  std::shared_ptr<const Scenario> scenario;  // As it ran. Decoding leaves it out.
  // Those of Result::lower_bound() that are known, by names such as `cost.total` or
  // `cost.total.p5`.
  std::map<std::string, double> lower_bounds;
  std::vector<CauseResult> causes;
  std::string currency;

  bool valid() const { return error.empty(); }
  // A search leaves out the designs that cannot win.
  bool is_skipped() const { return valid() && replications == 0; }
  bool has_outlook() const { return figures.contains(in_outlook("goodput")); }
  // Unknown if it has none of that name.
  const FigureSummary& operator[](const std::string& name) const;

  double value(const Statistic& statistic) const;
  // Where the runs were too short to tell it, what it is at least.
  std::optional<double> lower_bound(const Statistic& statistic) const;
  // As Result::range().
  Range range(const Statistic& statistic) const;
};

Summary summarize(const Result& result);

// As JSON, with the version of its format.
std::string encode(const Summary& summary);
// The same, as a file that tells what it is a point of, and that `run` takes as a scenario.
std::string encode_with_scenario(const Summary& summary);
// Nothing for text that is not whole. Throws InputError for a newer format.
std::optional<Summary> decode_summary(std::string_view text, const Origin& origin = {});

}  // namespace racksim
