#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/version.hpp"
#include "report/fit_report.hpp"
#include "scenario/yaml/json.hpp"

namespace racksim {
namespace {

constexpr int fit_format = 1;

Json with_figures(Json json, const HostsDown& down) {
  json["hosts_down_mean"] = down.mean;
  json["hosts_down_p99"] = down.p99;
  return json;
}

Json to_json(const LengthFit& fit) {
  Json json{{"distribution", name_of(fit.family)}, {"mean_hours", fit.mean_hours()}};
  if (fit.family == Family::weibull) json["shape"] = 1 / fit.spread;
  if (fit.family == Family::lognormal) json["sigma"] = fit.spread;
  return json;
}

Json estimates_json(const Fit& fit) {
  const FaultParameters& found = fit.parameters;
  const HostPatterns& hosts = found.hosts;
  Json json{{"mtbi_gpu_hours", fit.fleet.gpus_per_host / found.poisson_per_hour},
            {"sound_mtbi_gpu_hours", fit.fleet.gpus_per_host / hosts.per_hour},
            {"repair", {{"distribution", "empirical"}, {"mean_hours", found.repair.mean_hours()}}}};
  for (const char* pattern : {"lifetime", "burst", "drift", "lemons", "relapse"})
    json[pattern] = nullptr;
  if (found.repair.fitted) json["repair"] = to_json(*found.repair.fitted);
  json["repair"]["unseen_share"] = found.repair.unseen_share;
  if (hosts.lifetime) {
    json["lifetime"] = to_json(*hosts.lifetime);
    json["lifetime"]["starts_new"] = hosts.starts_new;
  }
  for (const CauseParameters& cause : found.causes) {
    json["causes"][cause.name] = {{"share", cause.share},
                                  {"repair_mean_hours", cause.repair.mean_hours()}};
  }
  if (const auto& burst = found.burst)
    json["burst"] = {{"size", burst->size}, {"within_hours", to_hours(burst->within)}};
  if (const auto& drift = found.drift)
    json["drift"] = {{"sigma", drift->sigma}, {"period_hours", to_hours(drift->period)}};
  if (hosts.lemon_share > 0)
    json["lemons"] = {{"share", hosts.lemon_share}, {"factor", hosts.lemon_factor}};
  if (hosts.relapse_share > 0)
    json["relapse"] = {{"share", hosts.relapse_share}, {"after_hours", hosts.relapse_hours}};
  return json;
}

Json to_json(const Candidate& candidate) {
  return with_figures({{"model", candidate.kind_name()},
                       {"block_hours", candidate.block ? Json(to_hours(*candidate.block)) : Json()},
                       {"matches", candidate.matches()}},
                      candidate.trial.average);
}

}  // namespace

std::string fit_json(const OutageLog& log, const Fit& fit) {
  Json json{{"format", fit_format}, {"racksim", version()}};
  json["log"] = with_figures({{"form", log.reading.form},
                              {"outages", log.outages.size()},
                              {"hosts", fit.fleet.hosts},
                              {"hosts_with_outages", log.hosts.size()},
                              {"gpus_per_host", fit.fleet.gpus_per_host},
                              {"span_hours", to_hours(log.span)}},
                             fit.with_earlier);
  json["log"].update(reading_json(log));
  for (const HalfOfLog& half : fit.halves)
    json["halves"].push_back(with_figures({{"outages", half.outages}}, half.down));
  json["estimates"] = estimates_json(fit);
  json["replications"] = fit.replications;
  for (const Candidate& candidate : fit.candidates)
    json["candidates"].push_back(to_json(candidate));
  json["chosen"] = to_json(fit.chosen);
  json["notes"] = Json::array();
  for (const RowNote& note : log.reading.notes) json["notes"].push_back(note.text);
  json["warnings"] = fit.warnings;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace racksim
