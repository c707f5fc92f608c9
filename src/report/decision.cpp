#include "report/decision.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "report/labels.hpp"
#include "report/outlook_words.hpp"
#include "report/text/run_text.hpp"
#include "results/shop_figures.hpp"
#include "results/shop_warnings.hpp"

namespace racksim {
namespace {

KeyFigure with_interval(const Result& result, const std::string& figure) {
  const auto [value, interval] = mean_and_interval(result.figure(figure), is_share(figure));
  return {label_of_figure(figure), value, interval};
}

KeyFigure cost_of_an_hour(const Result& result) {
  const std::string figure = "cost.per_productive_gpu_hour";
  KeyFigure cost = with_interval(result, figure);
  cost.value = money(result.figure(figure).mean, result.scenario().cost.currency);
  if (result.has_draws() && result.replications() > 1) {
    const Estimate drawn = result.figure(in_outlook(figure));
    cost.remark = fmt::format("{} to {} with the uncertain inputs", money(drawn.p5, ""),
                              std::isfinite(drawn.p95) ? money(drawn.p95, "") : "no limit");
  }
  return cost;
}

// All of its digits would not fit a tile.
KeyFigure purchase_price(double sum, const std::string& currency) {
  const std::string label = label_of_figure("cost.purchase");
  if (sum < 1e7) return {label, money(sum, currency)};
  const bool is_billions = sum >= 1e9;
  return {label,
          fixed(sum / (is_billions ? 1e9 : 1e6), 2) + (is_billions ? " billion" : " million"),
          money(sum, currency)};
}

KeyFigure finishing_date(const Result& result) {
  const auto at = [&](double share) {
    const double hours = result.hours_to_finish(share, {}, result.has_draws() && share > 0.5);
    if (std::isnan(hours)) return std::string("past the run's end");
    const std::string date = date_after(result.scenario(), hours);
    return date.empty() ? round_quantity(hours * 3600, Dimension::time) : date;
  };
  return {
      result.scenario().start ? "Finishing date" : "Time to finish", at(0.5),
      fmt::format("at P90{}: {}", result.has_draws() ? " with the uncertain inputs" : "", at(0.9))};
}

}  // namespace

std::vector<KeyFigure> cost_and_date(const Result& result) {
  std::vector<KeyFigure> figures;
  if (!std::isnan(result.figure("cost.per_productive_gpu_hour").mean))
    figures.push_back(cost_of_an_hour(result));
  if (const double purchase = result.figure("cost.purchase").mean; purchase > 0)
    figures.push_back(purchase_price(purchase, result.scenario().cost.currency));
  if (result.plan->has_an_end()) figures.push_back(finishing_date(result));
  return figures;
}

std::vector<KeyFigure> key_figures(const Result& result) {
  const std::string leading = figure_of_outlook(result);
  std::vector<KeyFigure> figures{with_interval(result, leading)};
  if (result.has_draws() && result.replications() > 1) {
    const Estimate drawn = result.figure(in_outlook(leading));
    figures.push_back({label_of_figure(in_outlook(leading)),
                       percent(drawn.p5, 1) + " to " + percent(drawn.p95, 1), "from P5 to P95"});
    if (result.figure(leading).mean > drawn.p95)
      figures.back().remark += ", as the stated inputs are hopeful";
  }
  for (const KeyFigure& figure : cost_and_date(result)) figures.push_back(figure);
  if (!result.scenario().cluster.buildings.empty())
    figures.push_back(with_interval(result, "cluster.spare_domains"));
  KeyFigure& shortage = figures.emplace_back(with_interval(result, "hardware_short_chance"));
  if (const double share = result.figure("hardware_short_share").mean; share > 0) {
    shortage.remark = "short for " + percent(share) + " of the time";
    if (const double lost = share_without_hardware(result); 2 * lost < share)
      shortage.remark += ", which loses at most " + percent(lost);
  }
  return figures;
}

Rows bill_rows(const Result& result) {
  const auto mean = [&](const std::string& name) { return result.figure("cost." + name).mean; };
  const double total = mean("total");
  if (!(total > 0)) return {};
  const std::string& currency = result.scenario().cost.currency;
  Rows rows{{"What the run costs", currency, "share"}};
  const auto add = [&](const std::string& label, double sum) {
    if (std::abs(sum) > 1e-12 * total)
      rows.push_back({label, money(sum, ""), percent(sum / total, 1)});
  };
  double lost = 0;
  for (const Figure& bucket : ledger_figures().subspan(1)) lost += mean(bucket.name);
  add(label_of_figure("cost.productive"), mean("productive"));
  add("Cost of lost time", lost);
  for (const std::string name : {"spares", "stock", "parts", "crews", "energy"})
    add(label_of_figure("cost." + name), mean(name));
  add(label_of_figure("cost.refund"), -mean("refund"));
  add(label_of_figure("cost.total"), total);
  return rows;
}

Rows spare_part_rows(const Result& result) {
  Rows rows{{"Spare parts", "in stock", "used", "found at once", "repairs waiting"}};
  for (const SparePartResult& part : spare_parts_of(result)) {
    rows.push_back({part.given->name, with_commas(part.given->stock), readable(part.used),
                    std::isnan(part.found) ? "" : percent(part.found, 1), readable(part.awaited)});
  }
  return rows.size() > 1 ? rows : Rows{};
}

std::string crews_of(const Result& result) {
  const RepairShop& shop = result.scenario().faults.shop;
  const double wait = result.figure("shop.crew_wait_hours").mean;
  if ((!shop.crews && !shop.hands_on && !shop.shift) || std::isnan(wait)) return "";
  const char* const time = shop.shift ? "their shifts" : "the time";
  return fmt::format(
      "{}, and a repair waits {} for one.",
      shop.crews ? fmt::format("The crews are at work for {} of {}",
                               percent(result.figure("shop.crew_utilisation").mean, 0), time)
                 : fmt::format("On average over {}, {} crews are at work", time,
                               readable(result.figure("shop.crews_at_work").mean)),
      round_quantity(wait * 3600, Dimension::time));
}

}  // namespace racksim
