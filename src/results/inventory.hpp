// What a cluster is made of: the `cluster` object of a result.
#pragma once

#include <string>
#include <vector>

#include "topology/layout.hpp"

namespace racksim {

class Inventory {
 public:
  explicit Inventory(const Layout& layout);

  // By its name under `cluster.`. Unknown is NaN.
  double operator[](std::string_view name) const;
  std::int64_t count(std::string_view name) const;

  // "clemente", or "catalina and clemente".
  const std::string& platforms() const { return platforms_; }

 private:
  std::vector<std::pair<std::string_view, double>> figures_;
  std::string platforms_;
};

}  // namespace racksim
