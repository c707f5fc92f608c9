// Draws values, and writes them as the keys of a scenario.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

#include "base/random.hpp"

namespace racksim::testing {

// One draw a statement, since the order of a call's arguments differs between compilers.
class ScenarioWriter {
 protected:
  explicit ScenarioWriter(const Random& random) : random_(random) {}

  double uniform() {
    return random_.draw({stream_named("scenario"), aside_ ? 1U : 0U, draws_[aside_ ? 1 : 0]++})[0];
  }
  // With draws of their own, the keys of recovery designs leave the rest of a seed's scenario
  // alone.
  template <class Write>
  void add_design(Write write) {
    aside_ = true;
    if (has_designs_) write();
    aside_ = false;
  }
  bool chance(double probability) { return uniform() < probability; }
  bool pattern(double probability) { return has_patterns_ && chance(probability); }
  int between(int low, int high) { return low + pick(uniform(), high - low + 1); }
  std::string any_of(const std::vector<std::string>& choices) {
    return choices[pick(uniform(), static_cast<int>(choices.size()))];
  }

  // Whole minutes make events meet at one instant.
  std::string time(int low_minutes, int high_minutes) {
    if (low_minutes == 0 && chance(0.2)) return "0s";
    if (on_grid_) return fmt::format("{}min", between(low_minutes, high_minutes));
    return fmt::format("{}ms", between(low_minutes * 60'000, high_minutes * 60'000));
  }
  std::string time_or_distribution(int high_minutes) {
    const std::string family =
        any_of({"", "", "exponential", "lognormal, sigma: 1", "weibull, shape: 0.7"});
    if (family.empty()) return time(0, high_minutes);
    return fmt::format("{{distribution: {}, mean: {}}}", family, time(1, high_minutes));
  }

  std::string share_between(int low, int high) { return fmt::format("{}%", between(low, high)); }
  std::string share(int high_percent) { return share_between(0, high_percent); }

  // Keys come in the order of the document, each indented by its depth.
  void open(const std::string& key) { text_ += indent_ + key + ":\n"; }
  template <class Value>
  void set(const std::string& key, const Value& value) {
    text_ += fmt::format("{}{}: {}\n", indent_, key, value);
  }

  std::string text_;
  std::string indent_;  // Before each key.
  bool on_grid_ = false;
  bool has_patterns_ = false;  // Anything beyond independent faults and plain repairs.
  bool has_designs_ = true;
  int minutes_ = 0;  // Of the run.

 private:
  Random random_;
  bool aside_ = false;
  std::array<std::uint64_t, 2> draws_{};
};

}  // namespace racksim::testing
