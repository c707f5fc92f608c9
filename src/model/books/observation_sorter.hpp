// Puts observations in time order, since each job tells of its own past only when it is settled.
#pragma once

#include <algorithm>
#include <vector>

#include "model/books/observation.hpp"

namespace racksim {

class ObservationSorter {
 public:
  explicit ObservationSorter(Observer audience) : audience_(audience) {}
  ObservationSorter(const ObservationSorter&) = delete;
  ObservationSorter& operator=(const ObservationSorter&) = delete;

  Observer observer() const { return Observer(audience_.listening() ? &keep_ : nullptr); }

  void flush() {
    std::stable_sort(
        kept_.begin(), kept_.end(),
        [](const Observation& left, const Observation& right) { return left.at < right.at; });
    for (const Observation& observation : kept_) audience_.pass_on(observation);
    kept_.clear();
  }

 private:
  Observer audience_;
  std::vector<Observation> kept_;
  Listener keep_ = [this](const Observation& observation) { kept_.push_back(observation); };
};

}  // namespace racksim
