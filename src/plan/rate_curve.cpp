#include "plan/rate_curve.hpp"

#include <algorithm>
#include <cmath>

#include "base/statistics.hpp"

namespace racksim {

RateCurve::RateCurve(Duration warm_up) : pieces_{{time_zero - warm_up}} {
  count_from_time_zero();
}

RateCurve::RateCurve(const Scenario& scenario, Duration warm_up,
                     const std::vector<RatePoint>& timeline)
    : pieces_{{time_zero - warm_up}} {
  constexpr int pieces_in_ramp = 500;
  Instant from = time_zero;
  double before = 1;
  for (const RatePoint& point : timeline) {
    const Instant at = scenario.instant_of(point.at);
    for (int piece = 0; point.ramp && at > from && piece < pieces_in_ramp; ++piece) {
      const double middle = (piece + 0.5) / pieces_in_ramp;
      // No percentage leads to or from 0.
      add(from + (at - from) * piece / pieces_in_ramp,
          before * point.scale > 0 ? before * std::pow(point.scale / before, middle)
                                   : std::lerp(before, point.scale, middle));
    }
    add(at == time_zero ? pieces_.front().from : at, point.scale);
    from = at;
    before = point.scale;
  }
  count_from_time_zero();
}

// The logarithm is an Ornstein-Uhlenbeck process in its steady state. It looks the same backwards,
// so it is drawn outwards from time 0, and the length of the warm-up changes none of it.
RateCurve::RateCurve(const Scenario& scenario, Duration warm_up, const Drift& drift,
                     const Random& random)
    : pieces_{{time_zero - warm_up}} {
  constexpr int pieces_in_period = 8;
  const double kept = std::exp(-1.0 / pieces_in_period);
  const Duration piece = drift.period / pieces_in_period;
  const auto shock = [&](std::int64_t serial) {
    return normal_quantile(
        random.draw({stream_named("faults.drift"), 0, static_cast<std::uint64_t>(serial)})[0]);
  };
  const auto follow = [&](double level, std::int64_t serial) {
    return kept * level + std::sqrt(1 - kept * kept) * shock(serial);
  };
  const auto add_level = [&](std::int64_t serial, double level) {
    add(time_zero + piece * serial, std::exp(drift.sigma * (level - drift.sigma / 2)));
  };

  std::vector<double> backwards{shock(0)};
  while (piece * (std::ssize(backwards) - 1) < warm_up)
    backwards.push_back(follow(backwards.back(), -std::ssize(backwards)));
  for (auto back = std::ssize(backwards) - 1; back > 0; --back) add_level(-back, backwards[back]);
  double level = backwards.front();
  for (std::int64_t serial = 0; piece * serial < scenario.duration; level = follow(level, ++serial))
    add_level(serial, level);
  count_from_time_zero();
}

RateCurve RateCurve::operator*(const RateCurve& other) const {
  std::vector<Instant> changes;
  for (const RateCurve* curve : {this, &other}) {
    for (const Piece& piece : curve->pieces_) changes.push_back(piece.from);
  }
  std::sort(changes.begin(), changes.end());
  RateCurve product = *this;
  product.pieces_.resize(1);
  for (const Instant from : changes)
    product.add(from, piece_at(from).factor * other.piece_at(from).factor);
  product.count_from_time_zero();
  return product;
}

void RateCurve::add(Instant from, double factor) {
  if (from > pieces_.back().from) pieces_.push_back({from, factor});
  pieces_.back().factor = factor;
}

// Then the length of the warm-up does not even change how the times of the run are rounded.
void RateCurve::count_from_time_zero() {
  auto zero = std::partition_point(pieces_.begin(), pieces_.end(),
                                   [](const Piece& piece) { return piece.from < time_zero; });
  if (zero == pieces_.end() || zero->from > time_zero)
    zero = pieces_.insert(zero, {time_zero, (zero - 1)->factor});
  const auto hours_of = [](auto piece) {
    return piece->factor * to_hours((piece + 1)->from - piece->from);
  };
  zero->hours_before = 0;
  for (auto piece = zero; piece + 1 != pieces_.end(); ++piece)
    (piece + 1)->hours_before = piece->hours_before + hours_of(piece);
  for (auto piece = zero; piece != pieces_.begin(); --piece)
    (piece - 1)->hours_before = piece->hours_before - hours_of(piece - 1);
  is_always_one_ = std::all_of(pieces_.begin(), pieces_.end(),
                               [](const Piece& piece) { return piece.factor == 1; });
}

const RateCurve::Piece& RateCurve::piece_at(Instant instant) const {
  return *--std::partition_point(pieces_.begin() + 1, pieces_.end(),
                                 [&](const Piece& piece) { return piece.from <= instant; });
}

// A piece of the warm-up is measured from its end, since its beginning moves with the warm-up.
const RateCurve::Piece& RateCurve::anchor_of(const Piece& piece) const {
  return pieces_[&piece - pieces_.data() + (piece.from < time_zero ? 1 : 0)];
}

double RateCurve::hours_until(Instant instant) const {
  const Piece& piece = piece_at(instant);
  const Piece& anchor = anchor_of(piece);
  return anchor.hours_before + piece.factor * to_hours(instant - anchor.from);
}

Instant RateCurve::instant_at(double hours) const {
  const Piece& piece = *--std::partition_point(
      pieces_.begin() + 1, pieces_.end(),
      [&](const Piece& candidate) { return candidate.hours_before <= hours; });
  const Piece& anchor = anchor_of(piece);
  return piece.factor > 0 ? anchor.from + from_hours((hours - anchor.hours_before) / piece.factor)
                          : never;
}

Instant RateCurve::after(Instant from, double hours) const {
  if (is_always_one_) return from + from_hours(hours);
  return std::max(from, instant_at(hours_until(from) + hours));
}

Instant RateCurve::before(Instant until, double hours) const {
  if (is_always_one_) return until - from_hours(hours);
  return std::min(until,
                  instant_at(std::max(pieces_.front().hours_before, hours_until(until) - hours)));
}

}  // namespace racksim
