// Model time: whole microseconds, so that ties are exact and sums do not drift.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace racksim {

using Duration = std::chrono::microseconds;

// Time 0 is the start of the job. A warm-up runs before it.
struct ModelClock {
  using duration = Duration;
};
using Instant = std::chrono::time_point<ModelClock, Duration>;

// GPU-microseconds. A million GPUs pass 64 bits within four months.
__extension__ using GpuTime = __int128;

inline constexpr Duration no_time{0};
inline constexpr Duration one_hour = std::chrono::hours{1};
inline constexpr Duration one_tick{1};
inline constexpr Instant time_zero{};

// Past the end of any run, yet small enough that sums of a few durations cannot overflow.
inline constexpr Duration forever{std::int64_t{1} << 58};
inline constexpr Instant never{Duration{std::int64_t{1} << 61}};

constexpr double to_seconds(Duration duration) {
  return static_cast<double>(duration.count()) / 1e6;
}

constexpr double to_hours(Duration duration) {
  return static_cast<double>(duration.count()) / 3.6e9;
}

constexpr double to_gpu_hours(GpuTime time) {
  return static_cast<double>(time) / 3.6e9;
}

// Rounds to the nearest microsecond, and saturates at `forever`.
inline Duration from_seconds(double seconds) {
  const double ticks = seconds * 1e6;
  return ticks < static_cast<double>(forever.count()) ? Duration{std::llrint(ticks)} : forever;
}

inline Duration from_hours(double hours) {
  return from_seconds(hours * 3600);
}

inline Duration scaled(Duration duration, double factor) {
  return factor == 1 ? duration : from_seconds(to_seconds(duration) * factor);
}

constexpr GpuTime gpu_time(std::int64_t gpus, Duration duration) {
  return GpuTime{gpus} * duration.count();
}

// Rounded down, and exact for all of it.
constexpr GpuTime part_of(GpuTime time, double share) {
  return share == 1 ? time : static_cast<GpuTime>(static_cast<double>(time) * share);
}

}  // namespace racksim
