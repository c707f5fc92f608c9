#include "traces/fitting/model_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace racksim {
namespace {

std::string four_digits(double value) {
  return fmt::format("{}", parse_quantity(fmt::format("{:.4g}", value), Dimension::number));
}

std::string spell_hours(double hours) {
  constexpr double longest = 36'000 * 24;
  if (hours >= 100) return four_digits(std::min(hours, longest) / 24) + "d";
  if (hours >= 1) return four_digits(hours) + "h";
  return four_digits(std::round(hours * 3600e3) / 1e3) + "s";
}

std::string line(int depth, const std::string& content, const std::string& comment = "") {
  const std::string text = std::string(2 * static_cast<std::size_t>(depth), ' ') + content;
  return comment.empty() ? text + "\n" : fmt::format("{:<30}  # {}\n", text, comment);
}

// With escapes, the model reads the same under the --encoding of a file that extends it.
std::string quoted_in_ascii(const std::string& name) {
  const std::string shown = printable(name);
  std::string text = "\"";
  for (std::string_view rest = shown; !rest.empty();) {
    const std::int32_t code = take_character(rest).code;
    if (code == '"' || code == '\\') text += '\\';
    if (code < 0x80) {
      text += static_cast<char>(code);
    } else {
      text += code > 0xffff ? fmt::format("\\U{:08x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return text + '"';
}

std::string source_line(const std::string& key, const std::string& source) {
  return line(1, quoted_in_ascii(key) + ": " + quoted_in_ascii(source));
}

// The log's rates and lengths already hold whatever the keys that are switched off here did to the
// logged fleet.
std::string opening_of_faults() {
  return "faults:\n" +
         line(1, "replaces: [gpu, host]", "Classes of racks, switches and the like stay.") +
         line(1, "timeline: null", "Each null switches off what would be inherited.") +
         line(1, "screening: null") + line(1, "idle_factor: null");
}

std::string shape_line(int depth, const LengthFit& fit) {
  if (fit.family == Family::exponential) return "";
  return line(depth, fit.family == Family::weibull ? "shape: " + four_digits(1 / fit.spread)
                                                   : "sigma: " + four_digits(fit.spread));
}

std::string repair_lines(const RepairTimes& repair) {
  if (const auto& fit = repair.fitted) {
    return line(3, "repair:") + line(4, std::string("distribution: ") + name_of(fit->family)) +
           line(4, "mean: " + spell_hours(fit->mean_hours())) + shape_line(4, *fit);
  }
  if (spell_hours(repair.hours.front()) == spell_hours(repair.hours.back()))
    return line(3, "repair: " + spell_hours(repair.hours.front()));
  constexpr std::size_t in_row = 8;
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < repair.hours.size(); ++i) {
    if (i % in_row == 0) rows.emplace_back();
    rows.back() += (i % in_row == 0 ? "" : ", ") + spell_hours(repair.hours[i]);
  }
  return line(3, "repair:") + line(4, "distribution: empirical") +
         line(4, "values: [" + join(rows, ",\n" + std::string(17, ' ')) + "]");
}

// The classes of the model. A lifetime is of the whole host, whatever ends it.
std::vector<CauseParameters> classes_of(const FaultParameters& found) {
  if (found.hosts.lifetime) return {{"outage", 1, found.repair, found.burst}};
  std::vector<CauseParameters> classes = found.causes;
  std::vector<std::string> causes(classes.size());
  std::ranges::transform(classes, causes.begin(), &CauseParameters::name);
  const std::vector<std::string> names = class_names(causes);
  for (std::size_t index = 0; index < classes.size(); ++index) classes[index].name = names[index];
  return classes;
}

std::string class_lines(const CauseParameters& cause, const HostPatterns& hosts) {
  std::string text = line(2, quoted_in_ascii(cause.name) + ":") + line(3, "component: host") +
                     line(3, "share: " + four_digits(100 * cause.share) + "%") +
                     repair_lines(cause.repair);
  if (const auto& fit = hosts.lifetime) {
    text += line(3, "lifetime:") + line(4, std::string("distribution: ") + name_of(fit->family)) +
            shape_line(4, *fit);
    if (hosts.starts_new) text += line(4, "age: 0s", "The logged hosts were new at the start.");
  }
  if (!cause.burst) return text;
  return text + line(3, "burst:") + line(4, "size: " + four_digits(cause.burst->size)) +
         line(4, "within: " + spell_hours(to_hours(cause.burst->within))) + line(4, "scope: site");
}

std::string pattern_lines(const FaultParameters& found) {
  const HostPatterns& hosts = found.hosts;
  std::string text =
      !found.drift ? line(1, "drift: null")
                   : line(1, "drift:") + line(2, "sigma: " + four_digits(found.drift->sigma)) +
                         line(2, "period: " + spell_hours(to_hours(found.drift->period)));
  text += hosts.lemon_share == 0
              ? line(1, "lemons: null")
              : line(1, "lemons:") +
                    line(2, "share: " + four_digits(100 * hosts.lemon_share) + "%") +
                    line(2, "factor: " + four_digits(hosts.lemon_factor));
  text += line(1, "shop:", "A logged outage has its waits and stages in its length.");
  for (const std::string key :
       {"crews", "hands_on", "shift", "parts", "automatic", "diagnosis", "quarantine", "retire"})
    text += line(2, key + ": null");
  if (hosts.relapse_share == 0) return text + line(2, "relapse: null");
  return text + line(2, "relapse:") +
         line(3, "share: " + four_digits(100 * hosts.relapse_share) + "%") +
         line(3,
              "after: {distribution: exponential, mean: " + spell_hours(hosts.relapse_hours) + "}");
}

}  // namespace

std::vector<std::string> class_names(const std::vector<std::string>& causes) {
  constexpr int longest_name = 60;
  std::vector<std::string> names;
  for (const std::string& cause : causes) {
    std::string stem = printable(cut_near_byte(cause, longest_name));
    std::ranges::replace_if(
        stem,
        [](char letter) { return std::string_view(".=[]").find(letter) != std::string_view::npos; },
        '_');
    if (stem == "<<") stem = "__";  // YAML would merge it.
    std::string name = stem;
    for (int number = 2; std::ranges::count(names, name) > 0; ++number)
      name = fmt::format("{} {}", stem, number);
    names.push_back(name);
  }
  return names;
}

std::string parametric_text(const FaultParameters& found, const LoggedFleet& fleet) {
  const double mtbi = std::clamp(fleet.gpus_per_host / found.hosts.per_hour, 1e-3, 1e15);
  std::string text = opening_of_faults() + line(1, "trace: null") +
                     line(1, "mtbi: " + four_digits(mtbi) + " gpu-h",
                          "So the rates hold for each GPU on any platform.") +
                     line(1, "classes:");
  for (const CauseParameters& cause : classes_of(found)) text += class_lines(cause, found.hosts);
  return text + pattern_lines(found);
}

std::string parametric_sources(const FaultParameters& found, const std::string& basis) {
  const HostPatterns& hosts = found.hosts;
  const std::string likelihood = "Fitted by maximum likelihood.";
  const std::string moments = "Fitted by moments.";
  const bool is_all = hosts.lemon_share == 0 && hosts.relapse_share == 0;
  std::string text = "sources:\n";
  text +=
      source_line("faults.mtbi", (is_all ? "Up time for each outage, by maximum likelihood. "
                                         : "Of sound hosts. Lemons and relapses come on top. ") +
                                     basis);
  for (const CauseParameters& cause : classes_of(found)) {
    const std::string key = "faults.classes." + cause.name;
    text += source_line(key + ".share", "Counted in the log.");
    text += source_line(key + ".repair",
                        found.repair_is_given ? "Assumed: given with --repair."
                        : cause.repair.fitted
                            ? "Fitted by maximum likelihood, with open outages censored."
                            : "Kaplan-Meier's estimate, as no family fits.");
    if (hosts.lifetime) text += source_line(key + ".lifetime", likelihood);
    if (!cause.burst) continue;
    text += source_line(key + ".burst", moments);
    text +=
        source_line(key + ".burst.scope", "Assumed: the log does not say where its hosts stand.");
  }
  if (found.drift) text += source_line("faults.drift", moments);
  if (hosts.lemon_share != 0) text += source_line("faults.lemons", likelihood);
  if (hosts.relapse_share != 0) text += source_line("faults.shop.relapse", likelihood);
  return text;
}

std::string trace_sources(const std::string& basis) {
  return "sources:\n" + source_line("faults.trace.outages", basis);
}

std::vector<Outage> outages_to_play(const OutageLog& log, const RepairTimes& repair) {
  std::vector<Outage> outages;
  outages.reserve(log.outages.size());
  for (const LoggedOutage& logged : repair.completed(log.outages))
    outages.push_back({logged.host, logged.cause, logged.start, logged.length});
  return outages;
}

std::string trace_text(const OutageLog& log, const LoggedFleet& fleet,
                       std::span<const Outage> outages, std::optional<Duration> block,
                       const TraceScales& scales) {
  std::string text = opening_of_faults() + pattern_lines({}) + line(1, "trace:") +
                     line(2, fmt::format("hosts: {}", fleet.hosts)) +
                     line(2, fmt::format("gpus_per_host: {}", fleet.gpus_per_host)) +
                     line(2, "span: " + spell_duration(log.span));
  text += block ? line(2, "block: " + spell_duration(*block),
                       "Stretches this long, from random points of the log.")
                : line(2, "block: null", "The log is replayed as it was.");
  text += line(2, "tiles: null") + line(2, "scale: " + scales.rate) +
          line(2, "repair_scale: " + scales.repair);
  text += line(2, "causes:");
  for (const std::string& name : log.causes) text += line(3, "- " + quoted_in_ascii(name));

  text += line(2, "# Host, start and length in seconds, and the cause unless it is the first.");
  text += line(2, "outages: |");
  for (const Outage& outage : outages) {
    text += "      ";
    text += spell_outages({outage});
  }
  return text;
}

}  // namespace racksim
