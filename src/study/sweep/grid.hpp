// The points of a sweep: every combination of some keys' values, or those values side by side.
#pragma once

#include <string>
#include <vector>

#include "base/quantity.hpp"
#include "scenario/load.hpp"

namespace racksim {

inline constexpr int most_points = 100'000;

struct Axis {
  std::string key;
  std::vector<std::string> values;
};

// From KEY=A,B,C or KEY=FROM:TO:STEP, which includes TO. Throws InputError.
Axis parse_axis(const std::string& text, const Origin& origin);

// From a list in a scenario. Throws InputError.
Axis listed_axis(const std::string& key, const std::vector<std::string>& values,
                 const Origin& origin);

// The dimension in which all of these are quantities, if there is one.
std::optional<Dimension> common_dimension(const std::vector<std::string>& texts);

class Grid {
 public:
  // Throws InputError.
  Grid(std::vector<Axis> axes, bool zipped, int most = most_points);

  const std::vector<Axis>& axes() const { return axes_; }
  int size() const { return size_; }

  bool is_zipped() const { return zipped_; }

  // The last key changes fastest.
  std::vector<std::size_t> positions(int point) const;
  int point_at(const std::vector<std::size_t>& positions) const;
  std::vector<std::string> values(int point) const;
  std::vector<Setting> settings(int point) const;

  // "cluster.platform=catalina job.step=5s".
  std::string describe(int point) const;

 private:
  std::vector<Axis> axes_;
  bool zipped_;
  int size_ = 1;
};

}  // namespace racksim
