#include "report/comparison_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "report/figure_choice.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/labels.hpp"
#include "results/warnings.hpp"

namespace racksim {
namespace {

std::string interval_of(const Difference& difference, const std::string& figure) {
  const Estimate& change = difference.change;
  if (!(change.ci95_high > change.ci95_low)) return "";
  return show_change(change.ci95_low, figure) + " to " + show_change(change.ci95_high, figure);
}

std::string remark_on(const Difference& difference) {
  if (difference.is_clear() || std::isnan(difference.change.mean)) return "";
  if (std::isnan(difference.change.ci95_low)) return "unsure from one replication";
  return difference.change.ci95_low == difference.change.ci95_high ? "the same"
                                                                   : "too small to tell";
}

bool is_cut_short(const Result& result, const std::string& figure) {
  return result.has_figure(figure) && !std::isnan(result.lower_bound(figure));
}

std::string show_mean(const Result& result, const std::string& figure) {
  return is_cut_short(result, figure) ? "≥ " + show_figure(result.lower_bound(figure), figure)
                                      : show_figure(mean_if_any(result, figure), figure);
}

std::string show_standing(const Standing& standing, const Statistic& statistic) {
  const Result& result = standing.contender->result;
  const std::string& figure = statistic.figure;
  const double least =
      result.has_figure(figure) ? result.lower_bound(figure, statistic.share()) : unknown;
  return std::isnan(least) ? show_figure(standing.estimate.mean, figure)
                           : "≥ " + show_figure(least, figure);
}

// "restarts" for the time lost to them.
std::string loss_in_brief(const Figure& bucket) {
  std::string words = lower_case(bucket.label);
  for (const std::string_view opening : {"time lost ", "to "}) {
    if (words.starts_with(opening)) words.erase(0, opening.size());
  }
  return words;
}

std::string currency_after(const std::string& figure, const std::string& currency) {
  return figure_named(figure).is_money() && !currency.empty() ? " " + currency : "";
}

// Empty if nothing is lost.
std::string largest_loss(const Result& result) {
  const auto share_in = [&](const Figure& bucket) {
    return result.figure("ledger." + bucket.name).mean;
  };
  const Figure& largest = *std::ranges::max_element(ledger_figures().subspan(1), {}, share_in);
  return share_in(largest) > 0 ? loss_in_brief(largest) : "";
}

Row of_either(const std::string& figure, const Result& base, const Result& other) {
  Row jobs = base.scenario().job_names();
  add_new(jobs, other.scenario().job_names());
  return of_fleet_or_jobs(figure, jobs, [&](const std::string& name) {
    return !std::isnan(mean_if_any(base, name)) || !std::isnan(mean_if_any(other, name));
  });
}

bool are_alike(const Plan& first, const Plan& second) {
  bool alike = first.jobs.size() == second.jobs.size();
  for (const JobId id : alike ? first.jobs.ids() : IdRange<JobId>{}) {
    alike = alike && first.layout.gpus_of(id) == second.layout.gpus_of(id) &&
            first.jobs[id].training.speed == second.jobs[id].training.speed;
  }
  return alike;
}

bool differ(double one, double other) {
  return std::abs(one - other) > 1e-6 * std::abs(one);
}

bool differ_in_cost(const Result& base, const Result& other) {
  const auto each_hour = [](const Result& result) {
    return result.figure("cost.total").mean / result.figure("elapsed_hours").mean;
  };
  return differ(each_hour(base), each_hour(other));
}

bool are_as_fast(const Result& base, const Result& other) {
  const auto speed = [](const Result& result) {
    return result.figure(cost_of_productive_hour).mean / result.figure(cost_of_effective_hour).mean;
  };
  return !differ(speed(base), speed(other));
}

std::string answer_to(const Result& base, const Result& other) {
  const std::string figure = deciding_figure(base, other);
  const Difference found = difference(base, other, figure);
  const std::string label = in_sentence(label_of_figure(figure));
  const std::string subject = label + (figure == "effective_gpus" ? " are" : " is");
  if (remark_on(found) == "the same") return subject + " the same";
  if (!found.is_clear()) return "the change in " + label + " is " + remark_on(found);
  const double size = std::abs(found.change.mean);
  return fmt::format("{} {} {}", subject,
                     is_share(figure)
                         ? fixed(size * 100, 3) + " points"
                         : show_with_currency(size, figure, base.scenario().cost.currency),
                     found.change.mean > 0 ? "higher" : "lower");
}

// `work` is a time at the job's own size, so a smaller job has less to do.
std::string remark_on_work(const Plan& base, const Plan& other) {
  const auto gpu_hours = [](const Plan& plan) {
    double sum = 0;
    for (const JobPlan& job : plan.jobs)
      sum += to_hours(job.given->work.value_or(no_time)) * job.training.gpus;
    return sum;
  };
  const double change = gpu_hours(other) / gpu_hours(base) - 1;
  if (!std::isfinite(change) || change == -1 || change == 0) return "";
  return fmt::format(", for {} {} GPU-hours of work", percent(std::abs(change), 1),
                     change < 0 ? "fewer" : "more");
}

// What a run that finishes its work gains or loses, or nothing.
std::string time_and_money(const Result& base, const Result& other) {
  const auto clear_change = [&](const std::string& figure) {
    if (!base.plan->has_an_end() || !other.plan->has_an_end() || is_cut_short(base, figure) ||
        is_cut_short(other, figure))
      return 0.0;
    const Difference found = difference(base, other, figure);
    return found.is_clear() ? found.change.mean : 0;
  };
  std::vector<std::string> parts;
  if (const double hours = clear_change("elapsed_hours"); hours != 0) {
    parts.push_back(fmt::format("ends {} {}",
                                round_quantity(std::abs(hours) * 3600, Dimension::time),
                                hours < 0 ? "sooner" : "later"));
  }
  if (const double money = clear_change("cost.total"); money != 0) {
    parts.push_back(fmt::format("costs {} {}",
                                percent(std::abs(money) / base.figure("cost.total").mean, 1),
                                money < 0 ? "less" : "more"));
  }
  return parts.empty() ? ""
                       : "; it " + join(parts, " and ") + remark_on_work(*base.plan, *other.plan);
}

}  // namespace

// Goodput is a share of the job, and misleads where that differs in size, speed or price.
std::string deciding_figure(const Result& base, const Result& other) {
  if (const JobKind& kind = leading_kind(base.scenario());
      &kind == &leading_kind(other.scenario())) {
    if (const auto own = kind.deciding_figure(base, other)) return *own;
  }
  for (const std::string& served : of_either("serving.served", base, other)) {
    if (std::abs(mean_if_any(other, served) - mean_if_any(base, served)) > telling_share_of_demand)
      return served;
  }
  if (differ_in_cost(base, other))
    return are_as_fast(base, other) ? cost_of_productive_hour : cost_of_effective_hour;
  return are_alike(*base.plan, *other.plan) ? "goodput" : "effective_gpus";
}

std::string answer_of(const Contender& base, const Contender& other) {
  return fmt::format("{} against {}: {}{}", other.label, base.label,
                     answer_to(base.result, other.result),
                     time_and_money(base.result, other.result));
}

std::vector<std::string> figures_to_compare(const Result& base, const Result& other) {
  std::vector<std::string> figures{"goodput", "fleet_goodput", "effective_gpus", "mtbi_gpu_hours"};
  if (base.plan->has_an_end() || other.plan->has_an_end()) figures.emplace_back("elapsed_hours");
  add_new(figures, of_either("finish.on_time", base, other));
  add_new(figures, of_either(cost_of_productive_hour, base, other));
  add_new(figures, {deciding_figure(base, other)});
  for (const char* figure :
       {"rl.steps_per_hour", "serving.box_rate", "serving.served", "serving.within_latency"})
    add_new(figures, of_either(figure, base, other));
  for (const std::string& name : figures_of_either(base, other)) {
    const FigureName parts = split_figure(name);
    if (!parts.job.empty() && parts.figure == "goodput" && !is_of_outlook(name))
      figures.push_back(name);
  }
  for (const std::string name :
       {"cluster.gpus", "cluster.spare_domains", "cluster.buildings", "cost.total",
        "power.peak_watts", "power.largest_ramp_watts", "power.drops", "energy.total"}) {
    if (difference(base, other, name).is_clear()) figures.push_back(name);
  }
  for (const Figure& bucket : ledger_figures().subspan(1)) {
    const std::string name = "ledger." + std::string(bucket.name);
    if (base.figure(name).mean + other.figure(name).mean > 0) figures.push_back(name);
  }
  return figures;
}

Row comparison_row(const Result& base, const Result& other, const std::string& figure) {
  const std::string label = heading_of({figure, {}}, base.scenario().cost.currency);
  if (is_cut_short(base, figure) || is_cut_short(other, figure)) {
    return {label, show_mean(base, figure), show_mean(other, figure), "",
            is_estimated_as(figure, Estimation::total_of_a_run) ? "work is undone" : ""};
  }
  const Difference change = difference(base, other, figure);
  return {label, show_mean(base, figure), show_mean(other, figure),
          show_change(change.change.mean, figure),
          change.is_clear() ? interval_of(change, figure) : remark_on(change)};
}

Rows comparison_rows(const Result& base, const Result& other) {
  Rows rows{{"", "from", "to", "change", "95% interval"}};
  for (const std::string& name : figures_to_compare(base, other))
    rows.push_back(comparison_row(base, other, name));
  return rows;
}

std::string figure_for_all(const std::vector<Contender>& contenders) {
  std::set<std::string> figures;
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other)
    figures.insert(deciding_figure(contenders.front().result, other->result));
  if (figures.contains(cost_of_effective_hour)) return cost_of_effective_hour;
  if (figures.contains(cost_of_productive_hour))
    return figures.contains("effective_gpus") ? cost_of_effective_hour : cost_of_productive_hour;
  return figures.contains("effective_gpus") ? "effective_gpus" : *figures.begin();
}

std::string answer_of(const Ranking& ranking) {
  const Standing& best = ranking.standings.front();
  const std::string& figure = ranking.statistic.figure;
  const bool is_tied =
      !ranking.statistic.percentile && !remark_on(ranking.standings[1].against_best).empty();
  return fmt::format("Of {}, {} has the {} {}: {}{}", ranking.standings.size(),
                     best.contender->label,
                     figure_named(figure).better == Better::lower ? "lowest" : "highest",
                     in_sentence(label_of(ranking.statistic)),
                     show_standing(best, ranking.statistic) +
                         currency_after(figure, best.contender->result.scenario().cost.currency),
                     is_tied ? ", with no clear lead" : "");
}

Rows ranking_rows(const Ranking& ranking) {
  const std::string& figure = ranking.statistic.figure;
  const std::string& currency =
      ranking.standings.front().contender->result.scenario().cost.currency;
  Rows rows{{"", "", heading_of(ranking.statistic, currency), "95% interval", "against 1",
             "largest loss"}};
  const auto has_prices = [](const Standing& each) {
    return !std::isnan(each.contender->result.figure("cost.total").mean);
  };
  // A ranking by cost shows the goodput, and any other the cost.
  const std::string beside = figure_named(figure).is_money() ? "goodput"
                             : std::ranges::any_of(ranking.standings, has_prices)
                                 ? cost_of_productive_hour
                                 : "";
  if (!beside.empty()) rows[0].back() = heading_of({beside, {}}, currency);
  for (const Standing& standing : ranking.standings) {
    const auto& [contender, estimate, against_best, wins] = standing;
    const Result& result = contender->result;
    const bool is_known = !is_cut_short(result, figure);
    // Percentiles are not paired, so their difference stands without a verdict.
    const std::string remark = ranking.statistic.percentile ? "" : remark_on(against_best);
    const std::string against = rows.size() == 1 || !is_known ? ""
                                : remark.empty() ? show_change(against_best.change.mean, figure)
                                                 : remark;
    rows.push_back({std::to_string(rows.size()), contender->label,
                    show_standing(standing, ranking.statistic),
                    is_known ? mean_and_interval(estimate, is_share(figure)).second : "", against,
                    beside.empty() ? largest_loss(result) : show_mean(result, beside)});
  }
  return rows;
}

std::string pairing_of(const Result& any) {
  return fmt::format("From {} on the same faults. Changes of shares are in points.",
                     counted(any.replications(), "paired replication"));
}

std::vector<std::string> warnings_on(const std::vector<Contender>& contenders) {
  std::vector<std::vector<std::string>> by_scenario;
  by_scenario.reserve(contenders.size());
  for (const Contender& each : contenders) {
    std::vector<std::string>& own = by_scenario.emplace_back(each.result.warnings());
    for (const std::string& key : each.dropped_ranges) {
      own.push_back(fmt::format(
          "The scenarios differ in `{}`, and not all give it a range, so the outlook takes each "
          "one's stated value. To compare ranges, give it one in each.",
          printable(key)));
    }
  }
  return each_warning_once(
      by_scenario, [&](std::size_t index) { return contenders[index].label; }, "In", "scenario");
}

Assumptions assumptions_of_all(const std::vector<Contender>& contenders) {
  const Assumptions base = assumptions_of(contenders.front().result.scenario());
  Assumptions all{{}, base.notes};
  for (auto other = contenders.begin() + 1; other != contenders.end(); ++other) {
    const Assumptions own = assumptions_of(other->result.scenario());
    const auto find_in = [](const Assumptions& some, const std::string& key) {
      return std::find_if(some.values.begin(), some.values.end(),
                          [&](const Assumption& each) { return each.key == key; });
    };
    for (const Assumption& each : own.values) {
      const auto same = find_in(base, each.key);
      if (same == base.values.end() || same->value != each.value)
        all.values.push_back({each.key, each.value, each.source, other->name});
    }
    for (const Assumption& each : base.values) {
      if (find_in(own, each.key) == own.values.end())
        all.values.push_back({each.key, "absent", "", other->name});
    }
    for (const FileNote& note : own.notes) {
      const auto is_it = [&](const FileNote& known) { return known.file == note.file; };
      if (std::none_of(all.notes.begin(), all.notes.end(), is_it)) all.notes.push_back(note);
    }
  }
  all.values.insert(all.values.end(), base.values.begin(), base.values.end());
  return all;
}

std::string unclear_inputs(const Sensitivity& sensitivity) {
  std::vector<std::string> keys;
  for (const Influence& influence : sensitivity.influences) {
    if (influence.error.empty() && !influence.is_clear())
      keys.push_back(in_sentence(label_of_key(influence.key)));
  }
  if (keys.empty()) return "";
  return (std::isnan(sensitivity.base.ci95_low) ? "Unsure from one replication: "
                                                : "Too small to tell: ") +
         join(keys, "; ");
}

}  // namespace racksim
