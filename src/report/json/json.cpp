#include "report/json/json.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "base/version.hpp"
#include "report/json/json_parts.hpp"
#include "report/kinds/job_kind.hpp"
#include "report/outlook_words.hpp"
#include "report/text/jobs_text.hpp"
#include "report/text/run_text.hpp"
#include "results/closed_form.hpp"
#include "results/shop_figures.hpp"

namespace racksim {
namespace {

constexpr int result_format = 1;

// A path need not be UTF-8. NaN comes out as null.
std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json to_json(const Inventory& cluster) {
  Json json;
  for (const Figure& figure : figures_under("cluster.")) {
    json[std::string(figure.name)] = plain_json(cluster[figure.name], figure.is_share());
  }
  return json;
}

Json figures(const Result& result, const std::string& prefix, std::span<const Figure> infos) {
  Json json;
  for (const Figure& figure : infos) {
    const std::string name(figure.name);
    if (result.has_figure(prefix + name)) json[name] = estimate_json(result.figure(prefix + name));
  }
  return json;
}

// Null without a total.
Json figures_with_total(const Result& result, const std::string& prefix) {
  if (std::isnan(result.figure(prefix + "total").mean)) return nullptr;
  return figures(result, prefix, figures_under(as_stated(prefix)));
}

Json finish(const Result& result, std::optional<JobId> job, const std::string& prefix) {
  const Estimate on_time = result.figure(prefix + "finish.on_time");
  const bool ends =
      job ? result.plan->jobs[*job].training.work.has_value() : result.plan->has_an_end();
  if (!ends && std::isnan(on_time.mean)) return nullptr;
  Json json;
  for (const int percent : {50, 90}) {
    const double hours =
        ends ? result.hours_to_finish(percent / 100.0, job, is_of_outlook(prefix)) : unknown;
    const std::string date = date_after(result.scenario(), hours);
    json["p" + std::to_string(percent)] = {{"hours", hours},
                                           {"date", date.empty() ? Json() : Json(date)}};
  }
  json["on_time"] = std::isnan(on_time.mean) ? Json() : estimate_json(on_time);
  return json;
}

// All null without a job that trains.
Json derived_for(const Result& result, std::optional<JobId> id) {
  const JobPlan none;
  const bool trains = id && result.plan->jobs[*id].trains();
  const TrainingRules& rules = (trains ? result.plan->jobs[*id] : none).training;
  const auto& exchange = rules.exchange;
  const auto seconds = [&](Duration length) { return trains ? Json(to_seconds(length)) : Json(); };
  return {
      {"step_seconds", seconds(rules.step)},
      {"compute_seconds", exchange ? Json(exchange->compute_seconds) : Json()},
      {"exchange_seconds",
       exchange ? Json(exchange->healthy.inside + exchange->healthy.across) : Json()},
      {"checkpoint_bytes", rules.checkpoint_bytes > 0 ? Json(rules.checkpoint_bytes) : Json()},
      {"checkpoint_interval_seconds", seconds(rules.interval)},
      {"upload_seconds", seconds(result.tallies.front().jobs[id.value_or(JobId{0})].full_upload)}};
}

Json derived(const Result& result) {
  const Plan& plan = *result.plan;
  Json mtbfs = Json::object();
  for (const ResolvedClass& fault_class : plan.faults.classes) {
    for (const GroupRate& rate : fault_class.groups) {
      const bool is_optic = fault_class.given->component == Component::optic;
      mtbfs[fault_class.given->name]
           [is_optic ? plan.layout.network.optic_kinds[rate.group.optic].name : "network"] =
               1 / rate.per_hour;
    }
    for (const PlatformId platform : fault_class.rates.ids()) {
      mtbfs[fault_class.given->name][plan.layout.platforms[platform].name] =
          1 / fault_class.rates[platform].per_hour;
    }
  }
  Json json =
      derived_for(result, plan.sole_job() != nullptr ? std::optional(JobId{0}) : std::nullopt);
  json["component_mtbf_hours"] = mtbfs;
  return json;
}

Json causes_json(const Result& result, std::optional<JobId> job) {
  Json json = Json::object();
  for (const CauseResult& cause : result.causes(job)) {
    json[cause.name] = {{"faults", cause.faults},
                        {"strikes", cause.strikes},
                        {"interruptions", cause.interruptions},
                        {"lost_gpu_hours", cause.lost_gpu_hours}};
  }
  return json;
}

// What a job and the whole fleet both have. `outlook` is that one's prefix, or nothing.
void add_work(Json& json, const Result& result, std::optional<JobId> job,
              const std::string& outlook = "") {
  const std::string prefix = outlook + (job ? result.plan->jobs[*job].figure("") : "");
  const auto if_any = [&](const std::string& kind, std::span<const Figure> infos) {
    const bool has_them =
        !std::isnan(result.figure(prefix + kind + std::string(infos.front().name)).mean);
    return has_them ? figures(result, prefix + kind, infos) : Json();
  };
  json["metrics"] = figures(result, prefix, figures_under(""));
  json["ledger"] = figures(result, prefix + "ledger.", ledger_figures());
  json["rl"] = if_any("rl.", figures_under("rl."));
  json["serving"] = if_any("serving.", figures_under("serving."));
  for (const JobId id : result.plan->jobs.ids()) {
    const JobPlan& each = result.plan->jobs[id];
    if (outlook.empty() && job.value_or(id) == id) kind_of(*each.given).add_fields(json, each);
  }
  json["finish"] = finish(result, job, prefix);
  if (outlook.empty()) json["causes"] = causes_json(result, job);
}

void add_money_and_power(Json& json, const Result& result, const std::string& outlook = "") {
  json["cost"] = figures_with_total(result, outlook + "cost.");
  json["power"] =
      result.plan->power ? figures(result, outlook + "power.", figures_under("power.")) : Json();
  json["energy"] = figures_with_total(result, outlook + "energy.");
  json["shop"] = figures(result, outlook + "shop.", figures_under("shop."));
}

Json outlook_json(const Result& result) {
  if (!result.has_draws()) return nullptr;
  const std::string prefix(outlook_prefix);
  const std::string figure = figure_of_outlook(result);
  Json json{
      {"replications", result.replications()}, {"figure", figure}, {"drivers", Json::array()}};
  for (const Driver& driver : drivers_of(result, figure))
    json["drivers"].push_back(
        {{"key", driver.name()}, {"share", driver.share}, {"keys", driver.keys}});
  json["cluster"] = figures(result, prefix + "cluster.", figures_under("cluster."));
  add_work(json, result, {}, prefix);
  json["jobs"] = nullptr;
  for (const JobId id : result.plan->jobs.ids()) {
    const std::string& name = result.plan->jobs[id].given->name;
    if (!name.empty()) add_work(json["jobs"][name], result, id, prefix);
  }
  add_money_and_power(json, result, prefix);
  return json;
}

Json jobs_json(const Result& result) {
  Json json;
  for (const JobId id : result.plan->jobs.ids()) {
    const JobPlan& job = result.plan->jobs[id];
    if (job.given->name.empty()) continue;
    Json& entry = json[job.given->name] = {{"kind", kind_of(*job.given).name()},
                                           {"gpus", result.plan->layout.gpus_of(id)},
                                           {"derived", derived_for(result, id)}};
    add_work(entry, result, id);
  }
  return json;
}

}  // namespace

Json json_header() {
  return {{"format", result_format}, {"racksim", version()}};
}

Json estimate_json(const Estimate& estimate) {
  return {{"mean", estimate.mean},
          {"ci95", {estimate.ci95_low, estimate.ci95_high}},
          {"p5", estimate.p5},
          {"p50", estimate.p50},
          {"p95", estimate.p95}};
}

Json plain_json(double value, bool is_share) {
  return !is_share && value == std::floor(value) ? Json(static_cast<std::int64_t>(value))
                                                 : Json(value);
}

Json currency_json(const std::string& currency) {
  return currency.empty() ? Json() : Json(currency);
}

std::string json_page(const Json& json) {
  return dump(json, 2) + "\n";
}

std::string run_json(const Result& result) {
  Json json = json_header();
  json["scenario"] = to_json(result.scenario().document);
  json["derived"] = derived(result);
  json["cluster"] = to_json(result.cluster);
  json["replications"] = result.replications();
  json["currency"] = currency_json(result.scenario().cost.currency);
  add_work(json, result, {});
  json["jobs"] = jobs_json(result);
  add_money_and_power(json, result);
  json["parts"] = Json::object();
  for (const SparePartResult& part : spare_parts_of(result))
    json["parts"][part.given->name] = {
        {"awaiting", part.awaited}, {"found", part.found}, {"used", part.used}};
  json["outlook"] = outlook_json(result);

  const auto form = closed_form(result);
  json["closed_form"] = form ? Json{{"goodput", form->goodput},
                                    {"mtbi_gpu_hours", form->mtbi_gpu_hours},
                                    {"exact", form->exact}}
                             : Json();
  json["warnings"] = result.warnings();
  return json_page(json);
}

std::string size_json(const Inventory& cluster, std::optional<std::int64_t> bought) {
  Json json = to_json(cluster);
  if (bought)
    json.update({{"bought_gpus", *bought}, {"left_over_gpus", *bought - cluster.count("gpus")}});
  return json_page(json);
}

std::string check_json(const std::vector<CheckedScenario>& scenarios) {
  Json json = json_header();
  json["passed"] = true;
  for (const CheckedScenario& scenario : scenarios) {
    Json verdicts = Json::array();
    for (const Finding& finding : scenario.findings()) {
      verdicts.push_back({{"figure", finding.figure},
                          {"against", finding.against},
                          {"passed", finding.passed},
                          {"found", finding.found},
                          {"expected", finding.expected}});
    }
    if (!scenario.passed()) json["passed"] = false;
    json["scenarios"].push_back(
        {{"name", scenario.name}, {"passed", scenario.passed()}, {"checks", verdicts}});
  }
  return json_page(json);
}

std::string rows_json(const std::vector<std::vector<std::string>>& rows) {
  Json json = Json::array();
  for (std::size_t row = 1; row < rows.size(); ++row) {
    Json& entry = json.emplace_back();
    for (std::size_t i = 0; i < rows[row].size(); ++i) entry[rows.front()[i]] = rows[row][i];
  }
  return json_page(json);
}

std::string json_string(const std::string& text) {
  return dump(text, -1);
}

}  // namespace racksim
