#include "serve/offers.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "serve/replies.hpp"
#include "study/sweep/grid.hpp"

namespace racksim {
namespace {

std::vector<double> amounts_in(const char* list, Dimension dimension) {
  std::vector<double> amounts;
  for (const std::string& text : split(list, ' '))
    amounts.push_back(parse_quantity(text, dimension));
  return amounts;
}

// Large counts are mostly multiples of a power of two, and so are these steps from them.
std::vector<double> counts_about(double usual) {
  if (usual < 64) {
    std::vector<double> counts{0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 256};
    std::erase_if(counts, [&](double count) { return count > std::max(16.0, 2 * usual); });
    return counts;
  }
  std::vector<double> counts;
  for (const double factor : {0.125, 0.25, 0.5, 0.75, 1.5, 2.0, 3.0, 4.0, 8.0, 16.0, 32.0})
    counts.push_back(std::round(usual * factor));
  return counts;
}

std::vector<double> amounts_about(double usual, Dimension dimension) {
  if (dimension == Dimension::share) {
    return amounts_in(usual > 0 && usual < 0.1 ? "0% 0.5% 1% 1.5% 2% 3% 4% 6% 8% 12% 20%"
                                               : "0% 1% 2% 5% 10% 25% 50% 75% 90% 100%",
                      dimension);
  }
  std::vector<double> amounts;
  const bool is_time = dimension == Dimension::time;
  const double centre = usual > 0 ? usual : is_time ? 60 : 3;
  if (is_time) {
    amounts = amounts_in(
        "10ms 30ms 100ms 300ms 1s 2s 5s 10s 20s 30s 1min 2min 3min 5min 10min 15min 20min 30min 1h "
        "2h 4h 8h 12h 1d 2d 3d 5d 7d 14d 30d 60d 90d 180d 1y 2y 5y 10y 20y 50y",
        dimension);
  } else {
    for (int power = -1; power <= 1; ++power) {
      for (const double step : {1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0})
        amounts.push_back(step * std::pow(10, std::floor(std::log10(centre)) + power));
    }
  }
  const double reach = is_time ? 15 : 5;
  std::erase_if(amounts,
                [&](double each) { return each < centre / reach || each > centre * reach; });
  return amounts;
}

std::vector<std::string> values_about(const Control& control, const WhatIf& what_if) {
  const Shape* shape = control.declaration->shape.get();
  if (shape->shorthand) shape = shape->shorthand.get();
  std::string usual = control.usual.empty() ? control.declaration->fallback : control.usual;
  if (usual == "fill")
    usual = std::to_string(Plan(what_if.before_tuning().resolve()).layout.active_gpus);
  const std::optional<Dimension> written = common_dimension({usual});
  const std::optional<Dimension> dimension = usual.ends_with('%') ? Dimension::share
                                             : shape->dimension   ? shape->dimension
                                             : shape->numeric     ? Dimension::number
                                                                  : written;
  if (!dimension) return shape->words;
  const double centre = written ? parse_quantity(usual, *dimension) : 0;
  const bool is_count = shape->whole && *dimension != Dimension::share;
  std::vector<double> amounts = is_count ? counts_about(centre) : amounts_about(centre, *dimension);
  if (written) amounts.push_back(centre);
  std::ranges::sort(amounts);
  std::vector<std::string> values;
  for (const double amount : amounts)
    add_new(values, {is_count ? fmt::format("{:.0f}", amount) : spell_value(amount, *dimension)});
  add_new(values, shape->words);
  return values;
}

}  // namespace

std::vector<std::string> offers_of(const Control& control, const WhatIf& what_if) {
  if (control.declaration == nullptr) return {};
  std::vector<std::string> values =
      control.choices.empty() ? values_about(control, what_if) : control.choices;
  std::erase_if(values, [&](const std::string& value) {
    try {
      what_if.plan(settings_for(control.key, value));
      return false;
    } catch (const InputError&) {
      return true;
    }
  });
  return values;
}

void reply_with_offers(const Start& start, const Json& request, ReplyStream& reply) {
  // The answer is what the user waits for.
  ::setpriority(PRIO_PROCESS, 0, 10);
  const WhatIf what_if(start, request.at("design"));
  for (const Control& control : controls_of(what_if, request.at("added"))) {
    // While another control is at fault nothing fits, and this one keeps what it had.
    if (const std::vector<std::string> offers = offers_of(control, what_if); !offers.empty())
      reply.send({{"key", control.key}, {"offers", offers}});
  }
}

}  // namespace racksim
