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
  std::size_t runs() const { return figures_.front().size(); }
  const Column& observed() const { return observed_; }

  // The nearest comes first.
  Places nearest_runs(std::size_t count) const { return nearest_to(observed_, count); }
  // The runs come in batches of this size, each of one draw. It returns the square of each batch's
  // miss, in deviations of a run.
  Column misses_of_batches(std::size_t size) const;
  // How many runs are at least as far out as the observed figure that has the fewest such.
  std::size_t runs_beyond() const { return runs_beyond_; }
  // The places of two figures of which one all but fixes the other, and that were observed far from
  // that. Empty if there are none.
  Places contradicting_figures() const;
  // Whether the observations could be those of one more such run.
  bool holds_observed() const;

 private:
  double distance(const Column& point, std::size_t run) const;
  Places nearest_to(const Column& point, std::size_t count) const;

  std::vector<Column> figures_;
  Column observed_;
  std::size_t runs_beyond_;
};

}  // namespace racksim
