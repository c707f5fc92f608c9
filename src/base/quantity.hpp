// Numbers and quantities with units: read as people write them, and written in one exact spelling.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace racksim {

// what() says how to spell the value, or is empty when there is no better advice than its range.
class BadQuantity : public std::runtime_error {
 public:
  explicit BadQuantity(const std::string& advice = "") : std::runtime_error(advice) {}
};

// Values are held in the unit named here.
enum class Dimension {
  number,
  amount,     // A large number, which may end in k, M, B or T.
  share,      // A fraction of 1, written as 2%, 1/50 or 0.02.
  time,       // Seconds.
  gpu_time,   // GPU-hours.
  bytes,      // Bytes.
  bandwidth,  // Bytes a second.
  distance,   // Metres.
  power,      // Watts.
  energy,     // Joules.
  ramp,       // Watts a second.
  compute,    // Floating-point operations a second.
};

// The parsers return a finite value or throw BadQuantity.
double parse_quantity(std::string_view text, Dimension dimension);
std::int64_t parse_count(std::string_view text);  // A count may end in k or M.
Duration parse_duration(std::string_view text);

// The field says 32k for 32,768 GPUs. So as counts, the powers of two from 8k to 512k are refused.
bool could_count_in_1024s(double thousands);

// The shortest spelling that reads back to the very same value.
std::string spell_quantity(double value, Dimension dimension);
std::string spell_duration(Duration duration);

// At twelve digits, sums and products of decimals come out as people would write them.
std::string spell_value(double value, Dimension dimension, int digits = 12);

// Three digits and a space, for reading: "70.6 MW".
std::string round_quantity(double value, Dimension dimension);

}  // namespace racksim
