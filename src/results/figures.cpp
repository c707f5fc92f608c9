#include "results/figures.hpp"

#include <algorithm>
#include <map>

#include "base/invariant.hpp"
#include "base/text.hpp"
#include "results/figure_sections.hpp"

namespace racksim {
namespace {

const Figure* find_figure(const FigureName& name) {
  static const auto by_name = [] {
    std::map<std::string, const Figure*> all;
    for (const FigureSection& section : figure_sections()) {
      for (const Figure& figure : section.figures) all[section.prefix + figure.name] = &figure;
    }
    return all;
  }();
  const auto found = by_name.find(name.figure);
  return found != by_name.end() && (name.job.empty() || found->second->is_of_job) ? found->second
                                                                                  : nullptr;
}

}  // namespace

std::span<const FigureSection> figure_sections() {
  static const auto sections = [] {
    std::vector all{run_figures(),     bucket_figures(), cost_figures(),    power_figures(),
                    energy_figures(),  rl_figures(),     serving_figures(), finish_figures(),
                    cluster_figures(), shop_figures()};
    for (FigureSection& section : all) {
      for (Figure& figure : section.figures) figure.is_of_job &= section.is_of_job;
    }
    return all;
  }();
  return sections;
}

std::span<const Figure> figures_under(std::string_view prefix) {
  const auto section = std::ranges::find(figure_sections(), prefix, &FigureSection::prefix);
  invariant(section != figure_sections().end(), "figures are asked for by a section's prefix");
  return section->figures;
}

std::vector<std::string> figure_names(const std::vector<std::string>& jobs) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& of_job) {
    for (const FigureSection& section : figure_sections()) {
      for (const Figure& figure : section.figures) {
        if (of_job.empty() || figure.is_of_job)
          names.push_back(of_job + section.prefix + figure.name);
      }
    }
  };
  add("");
  for (const std::string& job : jobs) add("jobs." + job + ".");
  return names;
}

bool is_of_outlook(std::string_view name) {
  return name.starts_with(outlook_prefix);
}

std::string in_outlook(std::string_view name) {
  return std::string(outlook_prefix) + as_stated(name);
}

std::string as_stated(std::string_view name) {
  return std::string(name.substr(is_of_outlook(name) ? outlook_prefix.size() : 0));
}

std::vector<std::string> with_outlook(std::vector<std::string> names) {
  const std::size_t stated = names.size();
  for (std::size_t index = 0; index < stated; ++index) names.push_back(in_outlook(names[index]));
  return names;
}

FigureName split_figure(std::string_view name) {
  if (is_of_outlook(name)) name.remove_prefix(outlook_prefix.size());
  constexpr std::string_view prefix = "jobs.";
  const auto dot = name.find('.', prefix.size() + 1);
  if (!name.starts_with(prefix) || dot == std::string_view::npos) return {"", std::string(name)};
  return {std::string(name.substr(prefix.size(), dot - prefix.size())),
          std::string(name.substr(dot + 1))};
}

std::string figure_name_error(const std::string& name, const std::vector<std::string>& jobs) {
  const FigureName parts = split_figure(name);
  if (!parts.job.empty() && std::count(jobs.begin(), jobs.end(), parts.job) == 0) {
    return "unknown job; " + (jobs.empty() ? "only those under `jobs` have figures of their own"
                                           : suggest(parts.job, jobs));
  }
  if (find_figure(parts) != nullptr) return "";
  if (parts.figure.starts_with("finish"))
    return "unknown figure; use 'elapsed_hours', of which `finish` has percentiles, or "
           "'finish.on_time'.";
  const auto known = parts.job.empty() ? figure_names() : figure_names({parts.job});
  return "unknown figure; " + suggest(name, is_of_outlook(name) ? with_outlook(known) : known);
}

const Figure& figure_named(std::string_view name) {
  static const Figure plain_number;
  const Figure* const found = find_figure(split_figure(name));
  return found != nullptr ? *found : plain_number;
}

}  // namespace racksim
