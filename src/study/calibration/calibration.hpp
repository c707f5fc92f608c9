// Narrows the uncertain inputs to those that could have given what was observed. It is approximate
// Bayesian computation in three rounds, with Beaumont's adjustment. docs/calibration.md has the
// steps.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/run.hpp"
#include "scenario/input_draws.hpp"
#include "study/calibration/observed_figure.hpp"

namespace racksim {

// What comes nearest to explaining observations that nothing in the ranges explains.
struct Widening {
  std::optional<std::size_t> input;  // Absent if no input moves the figures.
  bool upwards = false;
  std::vector<std::string> contradicting;  // Two figures that no range could give together.
};

struct Calibration {
  SharedScenario scenario;
  std::vector<ObservedFigure> observed;
  int runs = 0;
  std::vector<InputDraw> drawn;      // A sample of the ranges as they were.
  std::vector<Range> figures_drawn;  // The P5 and the P95 of each observed figure, over those.
  std::optional<Widening> widening;  // If so, the rest is empty.

  std::vector<InputDraw> kept;
  InputDraw central;
  // Each input's spread among those kept, against that among all, on the scale of normal scores.
  std::vector<double> spreads_left;

  // They state the central draw, and make the kept ones the ranges.
  std::vector<Setting> settings() const;
};

// Throws InputError.
Calibration calibrate(SharedScenario scenario, std::vector<ObservedFigure> observed,
                      const RunOptions& options);

}  // namespace racksim
