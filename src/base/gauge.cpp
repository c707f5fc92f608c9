#include "base/gauge.hpp"

#include <algorithm>
#include <numeric>

namespace racksim {

double Gauge::mean() const {
  GpuTime sum = 0;
  for (int value = 0; value < std::ssize(time_at_); ++value)
    sum += gpu_time(value, time_at_[value]);
  return total_ == no_time ? 0 : static_cast<double>(sum) / static_cast<double>(total_.count());
}

LevelTimes Gauge::times() const {
  const auto lasted = [](Duration time) { return time > no_time; };
  const auto first = std::find_if(time_at_.begin(), time_at_.end(), lasted);
  if (first == time_at_.end()) return {0, {no_time}};
  const auto past = std::find_if(time_at_.rbegin(), time_at_.rend(), lasted).base();
  return {static_cast<int>(first - time_at_.begin()), {first, past}};
}

Duration LevelTimes::time_above(int level) const {
  const auto within = std::clamp<std::ptrdiff_t>(level + 1 - lowest, 0, std::ssize(times));
  return std::accumulate(times.begin() + within, times.end(), no_time);
}

int LevelTimes::percentile(int percent) const {
  const Duration total = time_above(-1);
  Duration within{};
  for (int level = lowest; level < highest(); ++level) {
    within += times[level - lowest];
    if (within * 100 >= total * percent) return level;
  }
  return highest();
}

}  // namespace racksim
