#include "report/outlook_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/labels.hpp"
#include "report/text/run_text.hpp"

namespace racksim {
namespace {

// The inputs that make most of the variance, of which there are seldom over three.
std::string what_to_measure(const std::vector<Driver>& drivers, Naming naming) {
  std::vector<std::string> named;
  double covered = 0;
  for (const Driver& driver : drivers) {
    if (named.size() == 3 || covered > 0.8 || driver.share < 0.05) break;
    covered += driver.share;
    if (driver.keys.empty()) continue;
    named.push_back(fmt::format(
        "{} ({}{})",
        naming == Naming::keys ? describe(driver, naming) : in_sentence(describe(driver, naming)),
        percent(driver.share, 0), named.empty() ? " of the variance" : ""));
  }
  if (named.empty()) return drivers.empty() ? "" : " Nearly all of that is chance.";
  return " Measure first: " + join(named, ", ") + ".";
}

std::string time_to_finish(const Result& result, bool of_outlook) {
  const auto spelled = [&](double hours) {
    const std::string date = date_after(result.scenario(), hours);
    return round_quantity(hours * 3600, Dimension::time) + (date.empty() ? "" : ", on " + date);
  };
  const double usual = result.hours_to_finish(0.5, {}, of_outlook);
  const double late = result.hours_to_finish(0.9, {}, of_outlook);
  if (std::isnan(usual)) return "Most runs reach `duration` with work undone. Raise it for a date.";
  return fmt::format("Done after {} (P50), or {} (P90).", spelled(usual),
                     std::isnan(late) ? "past `duration`" : "after " + spelled(late));
}

std::string chance_of_being_on_time(const Result& result, const std::string& figure) {
  const Estimate chance = result.figure(figure);
  if (std::isnan(chance.mean)) return "";
  const std::string share = percent(chance.mean, 1);
  if (!std::isnan(result.lower_bound(figure)))
    return chance.mean > 0 ? fmt::format(" On time in at least {} of runs.", share) : "";
  if (!(chance.ci95_high > chance.ci95_low)) return fmt::format(" On time in {} of runs.", share);
  return fmt::format(" On time in {} of runs, so the chance is {} to {}.", share,
                     percent(chance.ci95_low, 1), percent(chance.ci95_high, 1));
}

}  // namespace

std::string figure_of_outlook(const Result& result) {
  return leading_kind(result.scenario()).figure_to_rank_inputs();
}

std::string outlook_of(const Result& result, Naming naming) {
  if (!result.has_draws()) return "";
  constexpr int fewest_to_trust = 50;
  const std::string figure = figure_of_outlook(result);
  const Estimate drawn = result.figure(in_outlook(figure));
  if (result.replications() == 1)
    return "One replication cannot show how far the assumptions move this.";
  const auto show = [&](double value) {
    return is_share(figure) ? percent(value, drawn.p95 - drawn.p5 < 0.002 ? 2 : 1)
                            : show_figure(value, figure);
  };
  return fmt::format("The uncertain inputs put {} at {} to {} (P5 to P95{}).{}",
                     naming == Naming::keys ? figure : in_sentence(label_of_figure(figure)),
                     show(drawn.p5), show(drawn.p95),
                     result.replications() < fewest_to_trust
                         ? fmt::format(" of only {} draws", result.replications())
                         : "",
                     what_to_measure(drivers_of(result, figure), naming));
}

std::string finish_of(const Result& result) {
  const auto tell = [&](bool of_outlook) {
    return std::string(
        trim((result.plan->has_an_end() ? time_to_finish(result, of_outlook) : "") +
             chance_of_being_on_time(
                 result, of_outlook ? in_outlook("finish.on_time") : "finish.on_time")));
  };
  std::string stated = tell(false);
  const std::string drawn = result.has_draws() ? tell(true) : stated;
  if (drawn == stated) return stated;
  // The date to plan with comes first.
  std::string text = "With the uncertain inputs: " + drawn;
  return stated.empty() ? text : text + " At the stated values: " + stated;
}

std::string describe(const Driver& driver, Naming naming) {
  const std::string name = naming == Naming::keys ? driver.name() : label_of_key(driver.name());
  return driver.keys.size() > 1 ? fmt::format("{} and {} more", name, driver.keys.size() - 1)
                                : name;
}

std::string show_drawn(const RangeValue& value) {
  if (value.is_factor || value.is_whole || value.dimension == Dimension::share)
    return value.spell(3);
  return value.dimension == Dimension::gpu_time ? readable(value.amount) + " gpu-h"
                                                : round_quantity(value.amount, value.dimension);
}

std::array<RangeValue, 3> spread_among(const std::vector<InputDraw>& draws, std::size_t input) {
  std::vector<double> amounts = amounts_of(draws, input);
  std::ranges::sort(amounts);
  const auto at = [&](double share) {
    RangeValue value = draws.front()[input];
    value.amount = percentile(amounts, share);
    return value;
  };
  return {at(0.05), at(0.5), at(0.95)};
}

Rows outlook_rows(const Ranking& ranking) {
  if (std::isnan(ranking.standings.front().wins)) return {};
  const std::string figure = in_outlook(ranking.statistic.figure);
  Rows rows{{label_of_figure(ranking.statistic.figure), "P5", "P50", "P95", "best in"}};
  for (const Standing& standing : ranking.standings) {
    const Result& result = standing.contender->result;
    if (!result.has_figure(figure)) continue;
    auto& row = rows.emplace_back(1, standing.contender->label);
    const std::vector<double> sorted = result.sorted_values(figure);
    for (const double share : {0.05, 0.5, 0.95}) {
      const double least = result.lower_bound(figure, share);
      row.push_back(std::isnan(least) ? show_figure(percentile(sorted, share), figure)
                                      : "≥ " + show_figure(least, figure));
    }
    row.push_back(percent(standing.wins, 0) + " of draws");
  }
  return rows;
}

}  // namespace racksim
