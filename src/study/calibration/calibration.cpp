#include "study/calibration/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/statistics.hpp"
#include "base/text.hpp"
#include "run/auto_interval.hpp"
#include "run/drawn_runs.hpp"
#include "scenario/yaml/yaml_writer.hpp"
#include "study/calibration/screening.hpp"

namespace racksim {
namespace {

template <class Value>
std::vector<Value> at_places(const std::vector<Value>& all, std::span<const std::size_t> places) {
  std::vector<Value> some(places.size());
  std::ranges::transform(places, some.begin(), [&](std::size_t place) { return all[place]; });
  return some;
}

Range spread_of(const Outlook& outlook, const std::string& figure) {
  Column values(outlook.runs.size());
  std::ranges::transform(outlook.terms(figure), values.begin(), &Term::value);
  std::ranges::sort(values);
  return {percentile(values, 0.05), percentile(values, 0.95)};
}

class Calibrator {
 public:
  Calibrator(Calibration& found, const Plan& plan, const RunOptions& options)
      : found_(found),
        plan_(plan),
        options_(options),
        runs_in_all_(found.runs + central_candidates * runs_of_candidate) {
    constexpr int draws_for_each_run = 25;
    draws_ = draw_inputs(*found.scenario, std::min(draws_for_each_run * found.runs, 100'000));
    for (std::size_t input = 0; input < found.scenario->uncertain.size(); ++input) {
      Column amounts = amounts_of(draws_, input);
      inputs_.push_back(normal_scores(amounts));
      std::ranges::sort(amounts);
      sorted_inputs_.push_back(std::move(amounts));
    }
  }

  void run() {
    const Outlook first = run_all({draws_.begin(), draws_.begin() + found_.runs / 3});
    const FigureCloud broad(first, found_.observed);
    found_.drawn = draw_inputs(*found_.scenario, 1000);
    for (const ObservedFigure& observed : found_.observed)
      found_.figures_drawn.push_back(spread_of(first, observed.figure));
    const bool is_far_out = 100 * broad.runs_beyond() < broad.runs();
    if (is_far_out) runs_in_all_ += fewest_kept;
    if (close_in(broad) && (!is_far_out || kept_draws_repeat_the_figures())) return;
    found_.widening = widening(broad);
    found_.kept.clear();
    found_.central.clear();
    found_.spreads_left.clear();
  }

 private:
  static constexpr int fewest_kept = 60;
  static constexpr int central_candidates = 12;
  static constexpr int runs_of_candidate = 6;

  Outlook run_all(std::vector<InputDraw> draws) {
    check_draws(plan_, draws, options_.most_events);
    Execution execution = options_.execution.in_silence();
    execution.on_progress = [&](int /*done*/, int /*all*/) {
      if (options_.execution.on_progress) options_.execution.on_progress(++done_, runs_in_all_);
    };
    return run_draws(plan_, std::move(draws), options_.most_events, execution);
  }

  // Two more rounds, each of the draws that the round before leaves promising.
  bool close_in(const FigureCloud& broad) {
    Places promising(draws_.size());
    std::iota(promising.begin(), promising.end(), 0);
    FigureCloud cloud = broad;
    for (std::size_t rounds_left = 2; rounds_left > 0; --rounds_left) {
      std::vector<Column> inputs;
      inputs.reserve(inputs_.size());
      for (const Column& scores : inputs_) inputs.push_back(at_places(scores, promising));
      promising = at_places(promising, promising_draws(inputs, cloud, rounds_left * broad.runs()));
      const std::span first(promising.begin(), broad.runs());
      cloud = FigureCloud(run_all(at_places(draws_, first)), found_.observed);
    }
    return cloud.holds_observed() && keep(cloud, promising);
  }

  // A freak draw can give nearly any figure once: a job that stands still has few interruptions.
  // Run again, such draws scatter far more than all of the ranges do.
  bool kept_draws_repeat_the_figures() {
    const Outlook again = run_all({found_.kept.begin(), found_.kept.begin() + fewest_kept});
    for (std::size_t place = 0; const ObservedFigure& observed : found_.observed) {
      const Range before = found_.figures_drawn[place++];
      // A figure that is nearly always 0 has no spread to compare with.
      if (before.high <= 0) continue;
      const Range after = spread_of(again, observed.figure);
      // A larger figure may scatter more.
      const double growth = std::max(1.0, observed.value / before.high);
      if (after.high - after.low > 2 * growth * (before.high - before.low)) return false;
    }
    return FigureCloud(again, found_.observed).runs_beyond() > 0;
  }

  // The input that has to move furthest, in the least move of all of them that gives the figures.
  Widening widening(const FigureCloud& broad) const {
    if (const Places two = broad.contradicting_figures(); !two.empty())
      return {.contradicting = {found_.observed[two[0]].figure, found_.observed[two[1]].figure}};
    constexpr double least_effect = 0.15;
    std::vector<Column> inputs = inputs_;
    for (Column& scores : inputs) scores.resize(broad.runs());
    std::vector<Column> effects(inputs.size());
    for (const Column& scores : broad.figures()) {
      const std::vector<double> weights = least_squares(inputs, scores);
      for (std::size_t input = 0; input < inputs.size(); ++input)
        effects[input].push_back(std::abs(weights[input]) > least_effect ? weights[input] : 0);
    }
    const std::vector<double> moves = least_squares(effects, broad.observed());
    const auto furthest =
        std::ranges::max_element(moves, {}, [](double move) { return std::abs(move); });
    if (*furthest == 0) return {};
    return {furthest - moves.begin(), *furthest > 0};
  }

  // The nearest runs still miss the observations a little. So each input is moved by what that miss
  // goes with among them. Returns false if one ends in the last thousandth of its range's tails.
  bool keep(const FigureCloud& near, const Places& promising) {
    // More would all lie on one side of an unusual figure.
    const std::size_t around = std::min(near.runs() / 4, 2 * near.runs_beyond());
    const Places nearest = near.nearest_runs(std::clamp<std::size_t>(around, fewest_kept, 400));
    std::vector<Column> misses;
    std::vector<Column> regressors;
    for (std::size_t figure = 0; figure < near.figures().size(); ++figure) {
      Column& miss = misses.emplace_back(at_places(near.figures()[figure], nearest));
      for (double& score : miss) score -= near.observed()[figure];
      regressors.push_back(centred(miss));
    }
    const Places kept = at_places(promising, nearest);
    found_.kept = at_places(draws_, kept);
    Column from_middle(kept.size());
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      Column scores = at_places(inputs_[input], kept);
      const std::vector<double> weights = least_squares(regressors, centred(scores));
      for (std::size_t index = 0; index < kept.size(); ++index) {
        for (std::size_t figure = 0; figure < misses.size(); ++figure)
          scores[index] -= weights[figure] * misses[figure][index];
        const double share = std::erfc(-scores[index] / std::sqrt(2.0)) / 2;
        found_.kept[index][input].amount =
            sorted_inputs_[input][pick(share, static_cast<int>(draws_.size()))];
      }
      if (std::abs(mean_of(scores)) > normal_quantile(0.9995)) return false;
      const double before = variance_of(inputs_[input]);
      const double after = variance_of(scores);
      found_.spreads_left.push_back(before > 0 ? std::sqrt(after / before) : 1);
      for (std::size_t index = 0; const double offset : centred(scores))
        from_middle[index++] += offset * offset / (after + 1e-9);
    }
    // The nearest come first, and were moved least.
    from_middle.resize(from_middle.size() / 4);
    found_.central = central_draw(from_middle);
    return true;
  }

  // A kept draw may have given the figures by luck, so those nearest the middle are run again.
  InputDraw central_draw(const Column& from_middle) {
    Places candidates(from_middle.size());
    std::iota(candidates.begin(), candidates.end(), 0);
    std::ranges::stable_sort(candidates, {}, [&](std::size_t kept) { return from_middle[kept]; });
    std::vector<InputDraw> again;
    for (const std::size_t kept : std::span(candidates).first(central_candidates))
      again.insert(again.end(), runs_of_candidate, found_.kept[kept]);
    const Outlook runs = run_all(std::move(again));
    Column misses = FigureCloud(runs, found_.observed).misses_of_batches(runs_of_candidate);
    // Goodput is the file's first answer, so it should be a middle one even if it was not observed.
    Column goodputs(central_candidates);
    for (std::size_t run = 0; const Term& term : runs.terms("goodput"))
      goodputs[run++ / runs_of_candidate] += term.value;
    std::ranges::transform(misses, normal_scores(goodputs), misses.begin(),
                           [](double miss, double score) { return miss + score * score; });
    return found_.kept[candidates[std::ranges::min_element(misses) - misses.begin()]];
  }

  Calibration& found_;
  const Plan& plan_;
  const RunOptions& options_;
  int runs_in_all_;
  std::vector<InputDraw> draws_;
  std::vector<Column> inputs_;         // The normal scores of the draws.
  std::vector<Column> sorted_inputs_;  // In their own units.
  int done_ = 0;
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

std::vector<Setting> Calibration::settings() const {
  std::vector<Setting> all;
  Node document = scenario->document;
  for (std::size_t input = 0; input < central.size(); ++input) {
    const std::string& key = scenario->uncertain[input].name;
    const RangeValue& stated = central[input];
    // A factor of 0 would leave nothing for the others to scale.
    const bool moves_the_base = stated.is_factor && stated.amount > 0;
    if (moves_the_base) put_drawn_value(document, key, stated, {});
    all.push_back(
        {key + "=" +
             (stated.is_factor ? to_yaml_line(*node_at(document, key)) : stated.spell_roughly()),
         "--observed"});
    std::vector<std::string> values;
    values.reserve(kept.size());
    for (const InputDraw& draw : kept) {
      RangeValue value = draw[input];
      if (moves_the_base) value.amount /= stated.amount;
      values.push_back(value.spell_roughly());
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
  const int runs = 3 * (std::clamp(20 * scenario->replications, 600, 10'000) / 3);
  if (runs * expected_events(*plan) > options.most_events) {
    refuse({}, "",
           fmt::format("{} of this scenario are over the limit of {:.3g} events. Shorten "
                       "`duration`, or raise --max-events",
                       counted(runs, "run"), options.most_events));
  }
  choose_intervals(*plan, options.execution.in_silence());
  Calibration found{std::move(scenario), std::move(observed), runs};
  Calibrator(found, *plan, options).run();
  return found;
}

}  // namespace racksim
