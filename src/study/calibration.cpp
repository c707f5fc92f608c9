#include "study/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/regression.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "run/auto_interval.hpp"
#include "run/drawn_runs.hpp"
#include "scenario/yaml/yaml_writer.hpp"
#include "study/goal.hpp"

namespace racksim {
namespace {

using Places = std::vector<std::size_t>;

int draws_for(const Scenario& scenario) {
  return std::clamp(20 * scenario.replications, 400, 20'000);
}

Column at_places(const Column& column, const Places& places) {
  Column some(places.size());
  std::ranges::transform(places, some.begin(), [&](std::size_t place) { return column[place]; });
  return some;
}

// Inputs and figures are all held as normal scores among the draws, which gives them one scale.
class Calibrator {
 public:
  Calibrator(Calibration& found, const Outlook& outlook)
      : found_(found), count_(outlook.runs.size()) {
    for (std::size_t input = 0; input < found.scenario->uncertain.size(); ++input) {
      Column amounts(count_);
      std::ranges::transform(found.drawn, amounts.begin(),
                             [&](const InputDraw& draw) { return draw[input].amount; });
      inputs_.push_back(normal_scores(amounts));
      std::ranges::sort(amounts);
      sorted_inputs_.push_back(std::move(amounts));
    }
    for (const ObservedFigure& observed : found.observed)
      add_figure(observed, outlook.terms(observed.figure));
  }

  void run() {
    if (is_beyond_all_ || is_apart_from_all()) {
      found_.widening = widening();
      return;
    }
    keep(nearest_to(observed_, std::clamp<std::size_t>(count_ / 10, 60, 400)));
  }

 private:
  void add_figure(const ObservedFigure& observed, const std::vector<Term>& terms) {
    if (std::ranges::all_of(terms, [](const Term& term) { return term.weight == 0; }))
      refuse(Origin::in("--observed"), observed.figure,
             "this scenario gives it no value. Name another figure");
    Column values;
    values.reserve(terms.size() + 1);
    for (const Term& term : terms) {
      const double rounding =
          Random(0, values.size()).draw({stream_named(observed.figure)})[0] - 0.5;
      values.push_back(term.value + rounding * observed.last_digit);
    }
    const auto [least, most] = std::ranges::minmax(values);
    is_beyond_all_ = is_beyond_all_ || observed.value < least || observed.value > most;
    values.push_back(observed.value);
    Column& scores = figures_.emplace_back(normal_scores(values));
    observed_.push_back(scores.back());
    scores.pop_back();
    std::ranges::transform(terms, values.begin(), &Term::value);
    values.pop_back();
    std::ranges::sort(values);
    found_.figures_drawn.push_back({percentile(values, 0.05), percentile(values, 0.95)});
  }

  Column figures_of(std::size_t run) const {
    Column point(figures_.size());
    std::ranges::transform(figures_, point.begin(),
                           [&](const Column& scores) { return scores[run]; });
    return point;
  }

  double distance(const Column& point, std::size_t run) const {
    double squares = 0;
    for (std::size_t figure = 0; figure < point.size(); ++figure)
      squares += std::pow(figures_[figure][run] - point[figure], 2);
    return squares;
  }

  Places nearest_to(const Column& point, std::size_t count) const {
    std::vector<std::pair<double, std::size_t>> runs(count_);
    for (std::size_t run = 0; run < count_; ++run) runs[run] = {distance(point, run), run};
    std::ranges::partial_sort(runs, runs.begin() + static_cast<std::ptrdiff_t>(count));
    Places places(count);
    for (std::size_t index = 0; index < count; ++index) places[index] = runs[index].second;
    return places;
  }

  // Figures that are each common can still be unheard of together. They then lie further from their
  // neighbours than all but the loneliest runs do from theirs.
  bool is_apart_from_all() const {
    constexpr std::size_t neighbours = 3;
    const double own = distance(observed_, nearest_to(observed_, neighbours).back());
    const std::size_t tried = std::min<std::size_t>(count_, 2000);
    std::size_t lonelier = 0;
    for (std::size_t run = 0; run < tried && lonelier <= tried / 500; ++run) {
      const Column point = figures_of(run);
      lonelier += distance(point, nearest_to(point, neighbours + 1).back()) >= own ? 1 : 0;
    }
    return lonelier <= tried / 500;
  }

  // The input that has to move furthest, in the least move of all of them that gives the figures.
  Widening widening() const {
    constexpr double least_effect = 0.1;
    std::vector<Column> effects(inputs_.size());
    for (const Column& scores : figures_) {
      const std::vector<double> weights = least_squares(inputs_, scores);
      for (std::size_t input = 0; input < inputs_.size(); ++input)
        effects[input].push_back(std::abs(weights[input]) > least_effect ? weights[input] : 0);
    }
    const std::vector<double> moves = least_squares(effects, observed_);
    const auto furthest =
        std::ranges::max_element(moves, {}, [](double move) { return std::abs(move); });
    if (*furthest == 0) return {};
    return {furthest - moves.begin(), *furthest > 0};
  }

  // The nearest runs still miss the observations a little. So each input is moved by what that miss
  // goes with among them.
  void keep(const Places& nearest) {
    std::vector<Column> misses;
    std::vector<Column> regressors;
    for (std::size_t figure = 0; figure < figures_.size(); ++figure) {
      Column& miss = misses.emplace_back(at_places(figures_[figure], nearest));
      for (double& score : miss) score -= observed_[figure];
      regressors.push_back(centred(miss));
    }
    found_.kept.assign(nearest.size(), found_.drawn.front());
    Column from_middle(nearest.size());
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      Column scores = at_places(inputs_[input], nearest);
      const std::vector<double> weights = least_squares(regressors, centred(scores));
      for (std::size_t index = 0; index < nearest.size(); ++index) {
        for (std::size_t figure = 0; figure < misses.size(); ++figure)
          scores[index] -= weights[figure] * misses[figure][index];
        const double share = std::erfc(-scores[index] / std::sqrt(2.0)) / 2;
        found_.kept[index][input].amount =
            sorted_inputs_[input][pick(share, static_cast<int>(count_))];
      }
      const double before = variance_of(inputs_[input]);
      found_.spreads_left.push_back(before > 0 ? std::sqrt(variance_of(scores) / before) : 1);
      const Column offsets = centred(scores);
      for (std::size_t index = 0; index < nearest.size(); ++index)
        from_middle[index] += std::pow(offsets[index], 2) / (variance_of(scores) + 1e-9);
    }
    // The moves are least for the nearest, which come first.
    const auto nearer_half = std::span(from_middle).first(from_middle.size() / 2);
    found_.central = found_.kept[std::ranges::min_element(nearer_half) - nearer_half.begin()];
  }

  Calibration& found_;
  std::size_t count_;
  std::vector<Column> inputs_;
  std::vector<Column> sorted_inputs_;  // In their own units.
  std::vector<Column> figures_;
  Column observed_;
  bool is_beyond_all_ = false;
};

void refuse_unless_it_can_be_calibrated(const Scenario& scenario,
                                        const std::vector<ObservedFigure>& observed) {
  const Origin origin = Origin::in("--observed");
  if (scenario.uncertain.empty()) {
    refuse(origin, "",
           "the scenario has no ranges to narrow. Give the inputs that you are unsure of under "
           "`uncertain`");
  }
  for (const ObservedFigure& each : observed) {
    if (const std::string doubt = figure_name_error(each.figure, scenario.job_names());
        !doubt.empty())
      refuse(origin, each.figure, doubt);
    if (std::ranges::count(observed, each.figure, &ObservedFigure::figure) > 1)
      refuse(origin, each.figure, "it is given twice. Keep one");
  }
}

}  // namespace

ObservedFigure parse_observed(const std::string& text, const Origin& origin) {
  const auto equals = text.find('=');
  const std::string example = fmt::format(
      "found {}; expected FIGURE=VALUE with a plain number or a share, as in goodput=88% or "
      "mtbi_gpu_hours=31000",
      quote(text));
  if (equals == std::string::npos) refuse(origin, "", example);
  ObservedFigure observed{parse_figure(text.substr(0, equals), origin)};
  if (is_of_outlook(observed.figure))
    refuse(origin, observed.figure, "an outlook cannot be observed. Name the figure alone");
  const std::string value(trim(text.substr(equals + 1)));
  try {
    observed.value =
        parse_quantity(value, is_share(observed.figure) ? Dimension::share : Dimension::amount);
  } catch (const BadQuantity&) {
    refuse(origin, "", example);
  }
  if (is_share(observed.figure) && observed.value > 1)
    refuse(origin, "",
           fmt::format("{} is a share of 1. Write {}%", observed.figure, observed.value));
  // The same text with only its last digit, as 1, tells how large that digit is.
  if (value.find_first_of("eE/") == std::string::npos) {
    std::string unit = value;
    std::ranges::replace_if(
        unit, [](char letter) { return letter >= '1' && letter <= '9'; }, '0');
    unit[unit.rfind('0')] = '1';
    observed.last_digit = std::abs(
        parse_quantity(unit, is_share(observed.figure) ? Dimension::share : Dimension::amount));
  }
  return observed;
}

std::vector<Setting> Calibration::settings() const {
  std::vector<Setting> all;
  Node document = scenario->document;
  for (std::size_t input = 0; input < central.size(); ++input) {
    const std::string& key = scenario->uncertain[input].name;
    put_drawn_value(document, key, central[input], {});
    all.push_back({key + "=" + to_yaml_line(*node_at(document, key)), "--observed"});
    std::vector<std::string> values;
    values.reserve(kept.size());
    for (const InputDraw& draw : kept) {
      RangeValue value = draw[input];
      if (value.is_factor && central[input].amount > 0) value.amount /= central[input].amount;
      values.push_back(value.spell(4));
    }
    all.push_back(
        {fmt::format("uncertain.{}={{group: calibrated, values: [{}]}}", key, join(values, ", ")),
         "--observed"});
  }
  return all;
}

Calibration calibrate(SharedScenario scenario, std::vector<ObservedFigure> observed,
                      const RunOptions& options) {
  refuse_unless_it_can_be_calibrated(*scenario, observed);
  const std::shared_ptr<Plan> plan = make_plan(scenario, options);
  const int draws = draws_for(*scenario);
  if (draws * expected_events(*plan) > options.most_events) {
    refuse({}, "",
           fmt::format("{} of this scenario are over the limit of {:.3g} events. Lower "
                       "`replications`, or raise --max-events",
                       counted(draws, "draw"), options.most_events));
  }
  check_draws(*plan, draws, options.most_events);
  choose_intervals(*plan, options.execution.in_silence());
  const Outlook outlook = run_draws(*plan, draws, options.most_events, options.execution);
  Calibration found{std::move(scenario), std::move(observed), outlook.draws};
  Calibrator(found, outlook).run();
  return found;
}

}  // namespace racksim
