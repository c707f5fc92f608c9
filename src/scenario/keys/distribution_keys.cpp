// The keys of a length of time that may be random.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scenario/schema/types.hpp"

namespace racksim {
namespace {

using Kind = Distribution::Kind;

struct Parameters {
  Kind kind = Kind::fixed;
  std::optional<Duration> mean;
  std::optional<Duration> median;
  double sigma = 0;
  double shape = 0;
  Duration min{};
  Duration max{};
  std::vector<Duration> values;
};

// The keys that each kind needs. `median` may stand for `mean` in a lognormal.
std::vector<std::string> keys_of(Kind kind, bool by_median) {
  switch (kind) {
    case Kind::lognormal:
      return {by_median ? "median" : "mean", "sigma"};
    case Kind::weibull:
      return {"mean", "shape"};
    case Kind::uniform:
      return {"min", "max"};
    case Kind::empirical:
      return {"values"};
    default:
      return {"mean"};
  }
}

Distribution build(const Parameters& given, const Node& node, const Reading& reading) {
  const std::vector<std::string> needed = keys_of(given.kind, given.median.has_value());
  const std::string takes =
      fmt::format("{} takes {}", node.find("distribution")->text, join(needed, " and "));
  for (const std::string& name : needed) {
    const Node* const value = node.find(name);
    if (value == nullptr || value->is_null())
      reading.below(name).complain(node, "missing; " + takes);
  }
  for (const Node& entry : node.children) {
    if (entry.name != "distribution" && !entry.is_null() &&
        std::count(needed.begin(), needed.end(), entry.name) == 0) {
      reading.below(entry.name).complain(entry, "it has no effect, as " + takes + ". Remove it");
    }
  }
  reading.involves({.chance = given.kind != Kind::fixed});
  const Duration mean = given.median
                            ? scaled(*given.median, std::exp(given.sigma * given.sigma / 2))
                            : given.mean.value_or(no_time);
  switch (given.kind) {
    case Kind::fixed:
      break;
    case Kind::exponential:
      return Distribution::exponential(mean);
    case Kind::lognormal:
      return Distribution::lognormal(mean, given.sigma);
    case Kind::weibull:
      return Distribution::weibull(mean, given.shape > 0 ? given.shape : 1);
    case Kind::uniform:
      if (given.max < given.min) reading.complain(node, "max is below min. Swap them");
      return Distribution::uniform(given.min, given.max);
    case Kind::empirical:
      if (!given.values.empty()) return Distribution::empirical(given.values);
      reading.below("values").complain(node, "expected at least one duration");
  }
  return Distribution::fixed(mean);
}

Type<Parameters> parameter_keys() {
  Record<Parameters> record;
  record
      .key("distribution", &Parameters::kind,
           type::choice<Kind>(
               {"fixed", "exponential", "lognormal", "weibull", "uniform", "empirical"}),
           "The family of the distribution that the time is drawn from. Naming it replaces an "
           "inherited distribution whole.")
      .required();
  record.key("mean", &Parameters::mean, type::duration(),
             "The mean time of a fixed, exponential, lognormal or Weibull distribution.");
  record.key("median", &Parameters::median, type::duration(),
             "The median time of a lognormal distribution, in place of its mean.");
  record.alternatives({"mean", "median"});
  record.key("sigma", &Parameters::sigma, type::number("0", "4"),
             "The standard deviation of the time's logarithm, in a lognormal distribution.");
  record.key("shape", &Parameters::shape, type::number("0.1", "100"),
             "The shape of a Weibull distribution. Below 1, long times are more common than in an "
             "exponential one.");
  record.key("min", &Parameters::min, type::duration(),
             "The shortest time of a uniform distribution.");
  record.key("max", &Parameters::max, type::duration(),
             "The longest time of a uniform distribution.");
  record.key("values", &Parameters::values, type::list(type::duration(), 100'000),
             "The times that an empirical distribution draws from, each with the same chance.");
  return record.type();
}

}  // namespace

Type<Distribution> type::distribution() {
  Shape shape = converted<Distribution>(parameter_keys(), build).shape;
  const auto fixed = [](Duration value, const Node&, const Reading&) {
    return Distribution::fixed(value);
  };
  shape.shorthand = std::make_shared<const Shape>(converted<Distribution>(duration(), fixed).shape);
  shape.title = "distribution";
  shape.accepts = "a duration or a distribution";
  shape.replaces_with = "distribution";
  shape.read = [read = shape.read, shorthand = shape.shorthand](const Node& node, void* target,
                                                                const Reading& reading) {
    return node.is_map() ? read(node, target, reading) : shorthand->read(node, target, reading);
  };
  return {std::move(shape)};
}

}  // namespace racksim
