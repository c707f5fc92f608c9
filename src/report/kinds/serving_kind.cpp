// What the reports say of serving.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/text/jobs_text.hpp"
#include "study/comparison.hpp"

namespace racksim {
namespace {

std::string ads(double rate) {
  return round_quantity(rate, Dimension::amount);
}

std::string serving_table(const Result& result, const JobPlan& job) {
  const auto figure = [&](const std::string& name) {
    return result.figure(job.figure("serving." + name));
  };

  Rows rows;
  if (result.has_chance()) rows.push_back({"", "mean", "95% interval"});
  const auto add = [&](const char* label, const std::string& name, const std::string& remark) {
    const auto [value, interval] = mean_and_interval(figure(name), is_share("serving." + name));
    rows.push_back({label, value, interval, remark});
  };
  add("Demand served", "served", ads(figure("ads_per_second").mean) + " ads a second");
  add("Within latency", "within_latency", "of the time");
  add("Enough boxes", "availability", "of the time");
  add("Boxes up", "boxes_up_mean", "of " + with_commas(job.given->serving.value().boxes));

  return columns(rows, "lrll");
}

std::string describe_box(const ServingRules& rules) {
  constexpr std::array<const char*, box_resources.size()> in_prose{"compute", "HBM", "the link"};
  const char* bottleneck = "";
  std::vector<std::string> others;
  for (std::size_t index = 0; index < box_resources.size(); ++index) {
    if (box_resources.at(index) == rules.bottleneck()) {
      bottleneck = in_prose.at(index);
    } else if (rules.limits.at(index) != HUGE_VAL) {
      others.push_back(
          fmt::format("{} would allow {}", in_prose.at(index), ads(rules.limits.at(index))));
    }
  }
  std::string text =
      fmt::format("A box serves {} ads a second. Its bottleneck is {}{}{}.", ads(rules.box_rate),
                  bottleneck, others.empty() ? "" : "; ", join(others, ", and "));
  const auto boxes_at = [&](double load) { return fixed(rules.boxes_for_peak(load), 0); };
  text += rules.most_load > 0
              ? fmt::format(" The peak takes {} boxes, or {} within the latency target.",
                            boxes_at(1), boxes_at(rules.most_load))
              : fmt::format(" The peak takes {} boxes. Even an idle one misses the latency target.",
                            boxes_at(1));
  return text;
}

class ServingKind final : public JobKind {
 public:
  std::string name() const override { return "serving"; }

  std::string text_section(const Result& result, const JobPlan& job) const override {
    return heading_for(job, "Serving") + serving_table(result, job) +
           wrap(describe_box(job.serving.value()), "  ");
  }

  // If it is the only job, the headline has told of its demand.
  std::string paragraph(const Result& result, const JobPlan& job) const override {
    std::string box = describe_box(job.serving.value());
    if (result.plan->sole_job() != nullptr) return box;
    return fmt::format("{} of the demand is served, within the latency target {} of the time. {}",
                       percent(result.figure(job.figure("serving.served")).mean),
                       percent(result.figure(job.figure("serving.within_latency")).mean), box);
  }

  void add_history(HistoryCharts& charts, const JobPlan& job,
                   const JobHistory& history) const override {
    const ServingRules& rules = job.serving.value();
    std::vector<Series> lines{series_of(history.workers_up, "up", charts.time())};
    if (rules.most_load > 0) {
      lines.push_back(charts.level_line("needed at the peak, within latency",
                                        rules.boxes_for_peak(rules.most_load)));
    }
    charts.add_for(job, "boxes", "Boxes that serve", charts.band_caption(), {"boxes"},
                   std::move(lines));
  }

  void add_fields(Json& json, const JobPlan& job) const override {
    if (!json["serving"].is_null())
      json["serving"]["bottleneck"] = job.serving.value().bottleneck();
  }

  bool goes_by_goodput() const override { return false; }

  std::optional<std::string> answer(const Result& result) const override {
    return fmt::format("{} of demand served, within latency {} of the time",
                       percent(result.figure("serving.served").mean),
                       percent(result.figure("serving.within_latency").mean));
  }

  std::vector<Tile> tiles(const Result& result) const override {
    const ServingRules& rules = result.plan->sole_job()->serving.value();
    return {tile_for(result, "Demand served", "serving.served"),
            tile_for(result, "Time within latency", "serving.within_latency"),
            {"Ads a second of a box", ads(rules.box_rate),
             fmt::format("the bottleneck is {}", rules.bottleneck())},
            tile_for(result, "Boxes up", "serving.boxes_up_mean")};
  }

  std::string figure_to_spread() const override { return "serving.boxes_up_mean"; }
  std::string figure_to_rank_inputs() const override { return "serving.within_latency"; }

  std::optional<std::string> deciding_figure(const Result& base,
                                             const Result& other) const override {
    for (const char* figure : {"serving.box_rate", "serving.served"}) {
      if (difference(base, other, figure).is_clear()) return figure;
    }
    return "serving.within_latency";
  }
};

}  // namespace

const JobKind& serving_kind() {
  static const ServingKind kind;
  return kind;
}

}  // namespace racksim
