// The figures of serving.
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

// Rounding must not leave a trace where nothing is left.
Term rest_of(const Term& share) {
  return {share.value > 1 - 1e-12 ? 0 : 1 - share.value, share.weight};
}

Term served_share(const ServingRules& /*rules*/, const JobTally& job) {
  return job.serving.demanded > 0 ? rest_of(ratio_of(job.serving.unserved, job.serving.demanded))
                                  : Term{1};
}

}  // namespace

FigureSection serving_figures() {
  FigureSection section{"Serving", "serving."};
  section.condition = "These figures are null unless a job has `serving`.";
  const auto add = [&](const char* name, const char* label, std::string_view unit, Better better,
                       const char* help, auto value) {
    const auto of_job = [=](const JobPlan& plan, const JobTally& job) {
      return value(plan.serving.value(), job);
    };
    section.figures.push_back(
        {name, label, unit, better, help, of_the_one_with(&JobPlan::serving, of_job)});
  };
  using Rules = const ServingRules&;
  using Counted = const JobTally&;
  add("served", "Demand served", percent_unit, Better::higher,
      "The share of all demand that was served.", served_share);
  add("within_latency", "Time within the latency target", percent_unit, Better::higher,
      "The share of time within the latency target.",
      [](Rules, Counted job) { return rest_of(for_each_second(job.serving.late_seconds, job)); });
  add("availability", "Availability", percent_unit, Better::higher,
      "The share of time in which the boxes that were up could carry the demand.",
      [](Rules, Counted job) { return rest_of(for_each_second(job.serving.short_seconds, job)); });
  add("ads_per_second", "Ads served", "ads/s", Better::higher,
      "The ads served a second, on average.", [](Rules rules, Counted job) {
        return for_each_second(served_share(rules, job).value * job.serving.demanded, job);
      });
  add("boxes_up_mean", "Boxes up", "boxes", Better::higher,
      "The mean number of boxes that serve over time.",
      [](Rules, Counted job) { return for_each_second(job.serving.box_seconds, job); });
  add("boxes_lost", "Boxes lost", "boxes", Better::lower,
      "Times that a fault took a serving box out. These are no interruptions.",
      [](Rules, Counted job) { return static_cast<double>(job.serving.boxes_lost); });
  add("box_rate", "Rate of a box", "ads/s", Better::higher, "The most ads a second of one box.",
      [](Rules rules, Counted) { return rules.box_rate; });
  // By its position among box_resources.
  const auto use_of = [](std::size_t resource) {
    return [resource](Rules rules, Counted) { return rules.box_rate / rules.limits.at(resource); };
  };
  add("compute_used", "Compute used", percent_unit, Better::neither,
      "The share of a box's compute that it uses at `box_rate`. The bottleneck is at 100%.",
      use_of(0));
  add("hbm_used", "HBM bandwidth used", percent_unit, Better::neither,
      "The share of a box's HBM bandwidth that it uses at `box_rate`.", use_of(1));
  add("link_used", "Link used", percent_unit, Better::neither,
      "The share of a box's link that it uses at `box_rate`.", use_of(2));
  return section;
}

}  // namespace racksim
