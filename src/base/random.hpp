// Counter-based random numbers. A draw depends on its address alone and not on earlier draws, so
// scenarios that differ in policy or spares meet the same faults.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace racksim {

struct DrawAddress {
  std::uint64_t stream = 0;   // What is drawn, from stream_named().
  std::uint64_t subject = 0;  // The piece of hardware that it is drawn for.
  std::uint64_t serial = 0;   // The number of the subject's event.
  std::uint64_t part = 0;     // It counts on where an event needs more than four numbers.
};

// Each number lies strictly between 0 and 1.
using Uniforms = std::array<double, 4>;

class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t replication) : seed_(seed), replication_(replication) {}

  Uniforms draw(const DrawAddress& address) const;
  // Draws from a gamma of scale 1. Rejected numbers use the upper half of `part`.
  double draw_gamma(const DrawAddress& address, double shape) const;

 private:
  std::uint64_t seed_;
  std::uint64_t replication_;
};

// Streams go by name, so adding a fault class moves no other.
std::uint64_t stream_named(std::string_view name);

// One of 0 to count - 1, each as likely.
inline int pick(double uniform, int count) {
  const int choice = static_cast<int>(uniform * count);
  return choice < count ? choice : count - 1;
}

}  // namespace racksim
