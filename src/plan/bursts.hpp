// Which parts one common cause takes.
#pragma once

#include <vector>

#include "scenario/scenario.hpp"
#include "topology/layout.hpp"
#include "topology/parts.hpp"

namespace racksim {

// Those of a kind within the scope around a domain.
Span parts_in_scope(const Layout& layout, Component component, DomainId domain, BurstScope scope);

// A geometric size that ends at `most`, with its chance of going on raised to keep the mean.
int burst_size(double uniform, double mean, int most);

// Picks parts of a scope evenly, and none twice.
class BurstPicker {
 public:
  BurstPicker(Span scope, int first) : scope_(scope), first_(first), taken_{first} {}

  int next(double uniform, double if_taken);

 private:
  Span scope_;
  int first_;
  std::vector<int> taken_;  // In order.
};

// Throws InputError if a class's bursts are larger on average than their scope.
void check_burst_sizes(const Scenario& scenario, const Layout& layout);

}  // namespace racksim
