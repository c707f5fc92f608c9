#include "report/text/run_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/date.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/decision.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/labels.hpp"
#include "report/outlook_words.hpp"
#include "report/text/jobs_text.hpp"
#include "report/text/text_layout.hpp"
#include "results/closed_form.hpp"
#include "results/shop_figures.hpp"

namespace racksim {
namespace {

constexpr int bar_width = 24;

std::string span_of(double seconds) {
  return round_quantity(seconds, Dimension::time);
}

std::string headline_figures(const Result& result) {
  if (!leading_kind(result.scenario()).goes_by_goodput()) return "";
  const JobPlan* const job = result.plan->sole_job();
  const auto mean = [&](const char* name) { return result.figure(name).mean; };
  Rows rows{{"", "mean", "95% interval", ""}};
  const auto add = [&](const char* label, const char* name, const std::string& remark) {
    const auto [value, interval] = mean_and_interval(result.figure(name), is_share(name));
    rows.push_back({label, value, interval, remark});
  };
  add("Goodput", "goodput", percent(mean("fleet_goodput"), 1) + " with spares counted");
  add("Effective GPUs", "effective_gpus",
      job == nullptr ? "" : fmt::format("at relative speed {:.4g}", job->training.speed));
  if (job != nullptr && job->training.exchange) {
    const double step = to_seconds(job->training.step);
    rows.push_back({"Step", span_of(step), "",
                    percent(std::max(0.0, 1 - job->training.exchange->compute_seconds / step), 1) +
                        " of it is exchange"});
  }
  add("MTBI, GPU-hours", "mtbi_gpu_hours",
      readable(mean("interruptions_per_day_per_8k")) + " a day per 8,000 GPUs");
  add("MTBF, GPU-hours", "mtbf_gpu_hours", "");
  add("Interruptions", "interruptions",
      mean("replica_recoveries") > 0 ? readable(mean("job_restarts")) + " restart " +
                                           (job != nullptr && job->syncer ? "a learner" : "the job")
                                     : "");
  if (job != nullptr && job->syncer)
    add("Uptime", "uptime",
        "any of " + counted(job->given->learner_count(), "learner") + " trains");
  if (result.plan->has_an_end()) {
    add("Hours to finish", "elapsed_hours",
        std::isnan(result.lower_bound("elapsed_hours")) ? "" : "or more, as work is undone");
  }
  if (const auto form = closed_form(result)) {
    rows.insert(rows.begin() + 2,
                {"  by formula", percent(form->goodput), "",
                 form->exact ? "if spares never ran out" : "roughly, if no spare ran out"});
  }
  const auto has_interval = [](const auto& row) { return !row[2].empty(); };
  if (std::none_of(rows.begin() + 1, rows.end(), has_interval)) rows.erase(rows.begin());
  return "\n" + columns(rows, "lrll");
}

// The losses get a scale of their own, on which a few percent can be told apart.
std::string ledger(const Result& result) {
  std::vector<std::pair<double, std::string>> losses;
  for (const Figure& bucket : ledger_figures().subspan(1)) {
    const double share = result.figure("ledger." + std::string(bucket.name)).mean;
    if (share > 0) losses.emplace_back(share, bucket.name);
  }
  std::stable_sort(losses.begin(), losses.end(),
                   [](const auto& left, const auto& right) { return left.first > right.first; });
  const double productive = result.figure("goodput").mean;
  int zoom = 1;
  for (const int candidate : {2, 5, 10, 20, 50, 100}) {
    if (!losses.empty() && losses.front().first * candidate <= 0.8 * productive) zoom = candidate;
  }
  const bool has_prices = !std::isnan(result.figure("cost.total").mean);
  Rows rows;
  const auto add = [&](const std::string& bucket, double share, int times) {
    rows.push_back({label_of_figure("ledger." + bucket), percent(share),
                    bar(share * times, bar_width),
                    has_prices ? fixed(result.figure("cost." + bucket).mean, 0) : ""});
  };
  add("productive", productive, 1);
  for (const auto& [share, name] : losses) add(name, share, zoom);
  const std::string scale = zoom > 1 ? fmt::format(" (losses drawn {} times as long)", zoom) : "";
  std::string text = "\nWhere the time went" + std::string(has_prices ? ", and what it cost" : "") +
                     scale + "\n" + columns(rows, "lrlr");
  for (const JobPlan& job : result.plan->jobs) {
    if (!job.trains() || job.given->checkpoint.interval) continue;
    text += wrap(fmt::format("The checkpoint interval chosen{} is {}.",
                             job.given->name.empty() ? "" : " for " + quote(job.given->name),
                             span_of(to_seconds(job.training.interval))),
                 "  ");
  }
  return text;
}

std::string costliest_causes(const Result& result, std::size_t most_shown) {
  constexpr std::size_t longest_name = 32;
  std::vector<CauseResult> causes = costly_causes(result);
  if (causes.empty()) return "";
  const double gpu_hours = result.mean_gpu_hours();
  Rows rows{{"Costliest causes", "of all time", "GPU-hours", "interruptions"}};
  causes.resize(std::min(causes.size(), most_shown));
  for (const CauseResult& cause : causes) {
    rows.push_back({"  " + shortened(cause.name, longest_name),
                    percent(cause.lost_gpu_hours / gpu_hours), readable(cause.lost_gpu_hours),
                    readable(cause.interruptions)});
  }
  return "\n" + columns(rows, "lrrr", "");
}

std::string bill(const Result& result) {
  const Rows rows = bill_rows(result);
  if (rows.empty()) return "";
  constexpr std::string_view opening = "Cost of ";
  std::vector<std::string> shares;
  for (const Row& row : std::span(rows).subspan(1, rows.size() - 2))
    shares.push_back(lower_case(row[0].substr(row[0].starts_with(opening) ? opening.size() : 0)) +
                     " " + row[2]);
  return "\n" +
         wrap(fmt::format("Cost: {} in all. Its shares are {}.",
                          money(result.figure("cost.total").mean, result.scenario().cost.currency),
                          all_of(shares)),
              "");
}

std::string power(const Result& result) {
  if (!result.plan->power) return "";
  const auto mean = [&](const char* name) { return result.figure(name).mean; };
  const auto most = [&](const char* name) {
    return round_quantity(result.extremes(name).high, Dimension::power);
  };
  const auto energy = [&](const char* name) {
    return round_quantity(mean(name) * 3.6e9, Dimension::energy);
  };
  std::string text = fmt::format(
      "{} on average and {} at the peak. A step swings it by {}, and the largest ramp is {}. {} in "
      "all",
      round_quantity(mean("power.mean_watts"), Dimension::power), most("power.peak_watts"),
      most("power.swing_watts"), most("power.largest_ramp_watts"), energy("energy.total"));
  const double each = mean("energy.kwh_per_productive_gpu_hour");
  text +=
      std::isnan(each) ? "." : fmt::format(", or {} kWh a productive GPU-hour.", readable(each));
  if (mean("energy.floor") > 0) text += fmt::format(" The floor took {}.", energy("energy.floor"));
  if (mean("energy.backup") > 0)
    text += fmt::format(" The stores gave {}.", energy("energy.backup"));
  if (const double over = mean("power.overload_seconds"); over > 0)
    text +=
        fmt::format(" The draw was over a limit for {}.", round_quantity(over, Dimension::time));
  if (mean("power.drops") > 0)
    text += fmt::format(" Load drops: {} a run on average.", readable(mean("power.drops")));
  return "\n" + wrap("Power: " + text, "");
}

// The mean counts forced runs too, so it can tell of a chance that no replication shows.
std::string chance_of_shortage(const Result& result) {
  const bool is_one = result.plan->sole_job() != nullptr;
  const char* const who = is_one ? "The job" : "Some job";
  const Estimate chance = result.figure("hardware_short_chance");
  const std::string share = percent(result.figure("hardware_short_share").mean);
  if (chance.mean == 0) {
    const std::string text =
        is_one ? "The job never lacked a domain" : "No job ran out of the domains that it owns";
    return chance.ci95_high > 0
               ? fmt::format("{}, but up to {} of runs may.", text, percent(chance.ci95_high, 1))
               : text + ".";
  }
  if (!(chance.ci95_high > chance.ci95_low))
    return fmt::format("{} lacked a domain for {} of the time.", who, share);
  return fmt::format("{} runs out of domains in {} of runs ({} to {}), for {} of all time.", who,
                     percent(chance.mean, 1), percent(chance.ci95_low, 1),
                     percent(chance.ci95_high, 1), share);
}

std::string spares(const Result& result) {
  const auto mean = [&](const char* name) { return result.figure(name).mean; };
  const std::int64_t spare_domains = result.cluster.count("spare_domains");
  if (spare_domains == 0 && !leading_kind(result.scenario()).goes_by_goodput()) return "";
  std::string text =
      spare_domains == 0
          ? "No spare domains."
          : fmt::format("{} of {} free on average, and {} in the tightest pool at its worst.",
                        readable(mean("spare_domains_free_mean")),
                        counted(spare_domains, "spare domain"),
                        fixed(result.extremes("spare_domains_free_min").low, 0));
  const auto ends_early = [](const JobPlan& job) {
    return job.training.work && !job.given->borrows;
  };
  if (result.plan->sole_job() == nullptr && spare_domains > 0 &&
      std::any_of(result.plan->jobs.begin(), result.plan->jobs.end(), ends_early))
    text += " That counts the domains of jobs that are done.";
  if (const double degraded = mean("degraded_domains_mean"); degraded > 0)
    text += fmt::format(" Domains that run degraded: {} on average.", readable(degraded));
  text += fmt::format(" {} Hosts under repair: {} on average, {} at P99, {} at most.",
                      chance_of_shortage(result), readable(mean("hosts_down_mean")),
                      fixed(mean("hosts_down_p99"), 0),
                      fixed(result.extremes("hosts_down_max").high, 0));
  for (const SparePartResult& part : spare_parts_of(result)) {
    if (std::isnan(part.found)) continue;
    text += fmt::format(" {} of repairs find their {}, and {} wait for one.",
                        percent(part.found, 0), quote(part.given->name), readable(part.awaited));
  }
  if (const std::string crews = crews_of(result); !crews.empty()) text += " " + crews;
  return "\nSpares\n" + wrap(text, "  ");
}

}  // namespace

std::string answer_of(const Result& result) {
  const auto mean = [&](const char* name) { return result.figure(name).mean; };
  const std::string& label = result.scenario().label;
  const std::string why = result.plan->can_fail() ? "" : "; nothing in it can fail";
  const double each = mean("cost.per_productive_gpu_hour");
  const std::string cost =
      std::isnan(each)
          ? ""
          : " at " + money(each, result.scenario().cost.currency) + " a productive GPU-hour";
  if (const auto own = leading_kind(result.scenario()).answer(result))
    return label + ": " + *own + (cost.empty() ? "" : "," + cost) + why;
  const std::string goodput =
      fmt::format("{}: {} goodput{}", label, percent(mean("goodput"), 1), cost);
  if (result.plan->sole_job() == nullptr)
    return goodput + " over " + counted(result.plan->jobs.size(), "job") + why;
  if (mean("interruptions") == 0) return goodput + (why.empty() ? ", never interrupted" : why);
  return goodput + ", interrupted every " +
         span_of(mean("elapsed_hours") * 3600 / mean("interruptions"));
}

std::string subject_of(const Result& result) {
  return fmt::format("{}; {}, {}", describe_cluster(result.cluster),
                     span_of(result.figure("elapsed_hours").mean * 3600),
                     counted(result.replications(), "replication"));
}

std::vector<CauseResult> costly_causes(const Result& result) {
  std::vector<CauseResult> causes = result.causes();
  std::erase_if(causes, [](const CauseResult& cause) { return cause.lost_gpu_hours == 0; });
  std::stable_sort(causes.begin(), causes.end(), [](const auto& left, const auto& right) {
    return left.lost_gpu_hours > right.lost_gpu_hours;
  });
  return causes;
}

std::string describe_cluster(const Inventory& cluster) {
  return fmt::format("{} on {} in {}", counted(cluster.count("active_gpus"), "GPU"),
                     counted(cluster.count("domains"), printable(cluster.platforms()) + " domain"),
                     counted(cluster.count("buildings"), "building"));
}

std::string date_after(const Scenario& scenario, double hours) {
  if (!scenario.start || std::isnan(hours)) return "";
  return spell_utc(iso_date, scenario.start->offset + from_hours(hours));
}

std::string run_text(const Result& result) {
  constexpr int screen_lines = 36;
  const std::string finish = finish_of(result);
  const std::string top = wrap(answer_of(result), "") +
                          (result.has_draws() ? wrap(outlook_of(result, Naming::keys), "") : "") +
                          (finish.empty() ? "" : wrap(finish, "")) + wrap(subject_of(result), "") +
                          headline_figures(result) + jobs_table(result) +
                          workload_sections(result) + ledger(result);
  std::string warnings;
  for (const std::string& warning : result.warnings()) warnings += wrap("Warning: " + warning, "");
  const std::string bottom =
      spares(result) + power(result) + bill(result) + (warnings.empty() ? "" : "\n" + warnings);
  // The lesser causes give way, if the report then fits the screen.
  const auto with_causes = [&](std::size_t causes) {
    return top + costliest_causes(result, causes) + bottom;
  };
  for (const std::size_t causes : {4, 3, 2, 1}) {
    if (std::string text = with_causes(causes); std::ranges::count(text, '\n') <= screen_lines)
      return text;
  }
  return with_causes(4);
}

std::string size_text(const Inventory& cluster, std::optional<std::int64_t> bought) {
  const auto count = [&](const char* name) { return with_commas(cluster.count(name)); };
  const auto split_up = [&](const char* active, const char* spare) {
    return fmt::format("{} active, {} spare", count(active), count(spare));
  };
  Rows rows{{"Domains", count("domains"), split_up("active_domains", "spare_domains")},
            {"GPUs", count("gpus"), split_up("active_gpus", "spare_gpus")},
            {"Hosts", count("hosts")},
            {"Buildings", count("buildings")},
            {"Overhead", percent(cluster["spare_share_of_provisioned"], 1),
             fmt::format("of provisioned GPUs, which is {} of the active",
                         percent(cluster["spare_share_of_active"], 1))}};
  if (const double watts = cluster["power_watts"]; !std::isnan(watts)) {
    rows.push_back({"Power", round_quantity(watts, Dimension::power), "all domains under load"});
  }
  const std::string purchase =
      !bought ? ""
              : wrap(fmt::format("Of {} bought, {} train, {} are spare and {} are left over.",
                                 counted(*bought, "GPU"), count("active_gpus"), count("spare_gpus"),
                                 with_commas(*bought - cluster.count("gpus"))),
                     "");
  return purchase + wrap(describe_cluster(cluster), "") + "\n" + columns(rows, "lrl");
}

}  // namespace racksim
