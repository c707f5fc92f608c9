#include "model/faults/ageing_faults.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/statistics.hpp"

namespace racksim {
namespace {

constexpr double hopeless = 50;  // A hazard that no part survives.

}  // namespace

LifeCurve::LifeCurve(const Lifetime& lifetime)
    : is_weibull_(lifetime.kind == Lifetime::Kind::weibull),
      shape_(lifetime.shape.value_or(lifetime.sigma.value_or(1))),
      scale_(is_weibull_ ? 1 / std::tgamma(1 + 1 / shape_) : std::exp(-shape_ * shape_ / 2)) {}

double LifeCurve::hazard_by(double age) const {
  // An infinite hazard would put the fault off for ever.
  if (is_weibull_) return std::min(std::pow(age / scale_, shape_), 1e300);
  return -std::log(std::erfc(std::log(age / scale_) / shape_ / std::numbers::sqrt2) / 2);
}

double LifeCurve::age_at(double hazard) const {
  if (is_weibull_) return scale_ * std::pow(hazard, 1 / shape_);
  const double surviving =
      std::clamp(std::exp(-hazard), std::numeric_limits<double>::min(), 1 - 0x1p-53);
  return scale_ * std::exp(-shape_ * normal_quantile(surviving));
}

// The chance of a first fault, times the lives that fit into the span if none counts as longer
// than it. That is right for a short span, for a long one, and for a constant hazard.
double LifeCurve::faults_within(double span, double age) const {
  constexpr int steps = 400;
  constexpr double shrink = 0.9;
  double mean_life = 0;  // As a share of the span.
  double upper = 1;
  for (int step = 0; step < steps; ++step, upper *= shrink)
    mean_life += upper * (1 - shrink) * std::exp(-hazard_by(span * upper * (1 + shrink) / 2));
  const double survived = hazard_by(age);
  const double first = survived > hopeless ? 1 : -std::expm1(survived - hazard_by(age + span));
  return first / (mean_life + upper);
}

// Ages have the density of the share that survives them. For Weibull lives that is a power of a
// gamma variate. A lognormal life that is met at a random moment is lognormal too, and evenly
// spent.
double LifeCurve::draw_age(const Random& random, DrawAddress address, double least) const {
  constexpr int most_tries = 100;
  for (int tries = 0; tries < most_tries; ++tries, --address.serial) {
    double age = scale_;
    if (is_weibull_) {
      age *= std::pow(random.draw_gamma(address, 1 / shape_), 1 / shape_);
    } else {
      const Uniforms uniforms = random.draw(address);
      age *= uniforms[0] * std::exp(shape_ * (shape_ + normal_quantile(uniforms[1])));
    }
    if (age >= least) return age;
  }
  return least;
}

AgeingFaults::AgeingFaults(const ClassDraws& draws)
    : draws_(draws), burn_in_(draws.plan().scenario->faults.screening.burn_in.value_or(no_time)) {
  for (const FaultClass& given : draws.plan().scenario->faults.classes) {
    curves_.emplace_back();
    if (!given.ages()) continue;
    curves_.back().emplace(given.lifetime.value());
    add_class(static_cast<int>(curves_.size()) - 1);
  }
}

void AgeingFaults::add_class(int fault_class) {
  const Layout& layout = draws_.plan().layout;
  const ResolvedClass& resolved = draws_.plan().faults.classes[fault_class];
  const std::optional<Duration> given_age = resolved.given->lifetime.value().age;
  // Under `warmup: auto` a given age is that of time 0, so the parts begin younger by the warm-up.
  const bool is_age_of_start = given_age && !draws_.plan().scenario->warmup;
  const Duration warm_up =
      is_age_of_start ? std::min(resolved.warm_up, *given_age) : resolved.warm_up;
  for (const DomainId domain : layout.domains.ids()) {
    const Building& building = layout.buildings[layout.domains[domain].building];
    const ClassRate& rate = resolved.rates[building.platform];
    if (rate.per_hour == 0) continue;
    const Span parts = parts_in(layout, rate.component, domain);
    Life life{
        fault_class,
        {rate.component, domain},
        {draws_.stream(fault_class),
         subject_of(layout, domain, draws_.plan().faults.classes[fault_class].given->component)}};
    const bool comes_later = building.in_service > time_zero;
    const Instant from = comes_later ? building.in_service : time_zero - warm_up;
    if (given_age) {
      const Duration younger = is_age_of_start && !comes_later ? warm_up : no_time;
      renew(life, from, to_hours(*given_age - younger + burn_in_));
    }
    for (int local = 0; local < parts.count; ++local) {
      life.part.index = parts.first + local;
      life.address.part = 2 * static_cast<std::uint64_t>(local);  // The odd ones are for detection.
      if (!given_age) renew(life, from, long_run_age_hours(life));
      schedule(life, from, draws_.random().draw(life.address)[0]);
    }
  }
}

double AgeingFaults::per_hour(const Life& life) const {
  const Layout& layout = draws_.plan().layout;
  const ResolvedClass& resolved = draws_.plan().faults.classes[life.fault_class];
  const PlatformId platform = layout.buildings[layout.domains[life.part.domain].building].platform;
  return resolved.rates[platform].per_hour / resolved.burst_size();
}

double AgeingFaults::long_run_age_hours(const Life& life) const {
  DrawAddress address = life.address;
  --address.serial;  // Lives count upwards.
  const double rate = per_hour(life);
  return curves_[life.fault_class].value().draw_age(draws_.random(), address,
                                                    to_hours(burn_in_) * rate) /
         rate;
}

void AgeingFaults::renew(Life& life, Instant at, double age_hours) const {
  life.born = draws_.curve(life.fault_class).hours_until(at) - age_hours;
  life.hazard = curves_[life.fault_class].value().hazard_by(age_hours * per_hour(life));
}

void AgeingFaults::schedule(Life life, Instant from, double uniform) {
  life.hazard -= std::log(uniform) / draws_.plan().faults.classes[life.fault_class].full_factor();
  const double age = curves_[life.fault_class].value().age_at(life.hazard) / per_hour(life);
  const RateCurve& curve = draws_.curve(life.fault_class);
  // A part far past its life would otherwise be drawn without pause while it is down or idle.
  const double pause = life.hazard > hopeless ? 1e-3 / per_hour(life) : 0;
  const double soonest = curve.hours_until(from) + pause;
  const Instant at = std::max(from, curve.instant_at(std::max(life.born + age, soonest)));
  ++life.address.serial;
  if (at < draws_.end()) lives_.add(at, life);
}

std::optional<Fault> AgeingFaults::take(const Fleet& fleet) {
  const Instant now = lives_.next();
  Life life = lives_.take();
  const auto [for_life, for_thinning, for_repair, unused] = draws_.random().draw(life.address);
  if (!draws_.admits(life.fault_class, life.part, for_thinning, fleet)) {
    schedule(life, now, for_life);
    return std::nullopt;
  }
  const Fault fault = draws_.fault_in(life.fault_class, life.part, for_repair, life.address);
  renew(life, now + fault.repair, to_hours(burn_in_));
  schedule(life, now + fault.repair, for_life);
  return fault;
}

}  // namespace racksim
