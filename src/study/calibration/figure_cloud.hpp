// The observed figures among those of many runs. Each is held as its normal score among the runs,
// which gives all figures one scale.
#pragma once

#include <vector>

#include "base/regression.hpp"
#include "results/outlook.hpp"
#include "study/calibration/observed_figure.hpp"

namespace racksim {

using Places = std::vector<std::size_t>;

class FigureCloud {
 public:
  // Throws InputError for a figure that no run has.
  FigureCloud(const Outlook& outlook, const std::vector<ObservedFigure>& observed);

  const std::vector<Column>& figures() const { return figures_; }
  const Column& observed() const { return observed_; }

  // The nearest comes first.
  Places nearest_runs(std::size_t count) const { return nearest_to(observed_, count); }
  // Whether the observations could be those of one more such run.
  bool holds_observed() const;

 private:
  double distance(const Column& point, std::size_t run) const;
  Places nearest_to(const Column& point, std::size_t count) const;

  std::vector<Column> figures_;
  Column observed_;
  bool is_beyond_all_ = false;
};

}  // namespace racksim
