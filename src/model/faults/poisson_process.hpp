// When the faults of one kind come in one replication. They come in streams, such as one for each
// domain, whose arrivals are numbered outwards from time 0. So the length of the warm-up changes no
// fault of the run, and a longer warm-up only adds earlier faults.
#pragma once

#include <cmath>
#include <optional>
#include <utility>

#include "plan/rare_faults.hpp"
#include "plan/rate_curve.hpp"

namespace racksim {

struct Arrival {
  Instant at;
  std::uint64_t serial = 0;  // Of its draw, whose first number gives the time to the next.
};

class PoissonProcess {
 public:
  PoissonProcess(const Random& random, const RateCurve& curve, Duration warm_up, Instant end);

  // Makes it count its arrivals for odds(). A forced one comes on top of the others.
  void watch(const RareFault& rare, bool is_forced);

  // Gives `add` each arrival of a stream that follows from no other: the earliest of the warm-up, a
  // forced one, and the first of the run.
  template <class Add>
  void open_stream(const DrawAddress& address, double per_hour, double for_first_gap, Add add) {
    if (per_hour != per_hour_) remember_chances(per_hour);
    if (const auto earliest = earliest_in_warm_up(address)) add(*earliest);
    rate_before_forced_ -= per_hour;
    if (forced_ && rate_before_forced_ < 0) add(*std::exchange(forced_, {}));
    if (for_first_gap > none_in_run_) add({next_after({time_zero}, for_first_gap, per_hour), 1});
  }

  // Never, after a forced arrival or the last of the warm-up.
  Instant next_after(const Arrival& arrival, double uniform, double per_hour) const {
    if (arrival.serial == last_of_warm_up || arrival.serial == forced_serial) return never;
    return curve_->after(arrival.at, -std::log(uniform) / per_hour);
  }

  // Counts an arrival, and returns the quantile of its length.
  double count(const Arrival& arrival, double uniform) {
    return rare_ == nullptr ? uniform : count_rare(arrival, uniform);
  }

  // How much likelier a run with a forced fault is to have gone as this one did until `now`.
  double odds(Instant now) const;

 private:
  static constexpr std::uint64_t last_of_warm_up = ~std::uint64_t{0};
  static constexpr std::uint64_t forced_serial = std::uint64_t{1} << 62;

  void remember_chances(double per_hour);
  std::optional<Arrival> earliest_in_warm_up(DrawAddress address) const;
  double count_rare(const Arrival& arrival, double uniform);

  Random random_;
  const RateCurve* curve_;
  Instant begin_;
  double warm_up_hours_;
  double run_hours_;

  // Most streams have no arrival at all, and these chances spare them the logarithm.
  double per_hour_ = 0;
  double none_in_warm_up_ = 1;
  double none_in_run_ = 1;

  const RareFault* rare_ = nullptr;
  std::optional<Arrival> forced_;
  double rate_before_forced_ = 0;
  double counted_ = 0;
};

}  // namespace racksim
