// What independent runs say of a mean, and how far the truth can lie from it.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace racksim {

// One run's part in a total over a total.
struct Term {
  double value = 0;  // The run's own ratio.
  double weight = 1;
  double numerator = value * weight;  // The numerator counts even where there is no weight.

  // What is left of its numerator once each unit of weight has had `mean`.
  double excess_over(double mean) const { return weight > 0 ? (value - mean) * weight : numerator; }
};

struct Range {
  double low = 0;
  double high = 0;
};

struct Sample {
  double mean = 0;
  std::vector<double> deviations;  // What each run adds to the error of the mean.
  // What the mean would move by with one event more, for each kind that the runs seldom met.
  std::map<std::string, double> unseen;

  // The variance of the mean, and its root. Both are unknown for a single run.
  double variance() const;
  double standard_error() const;
  // What one more rare event would move the mean by, downwards and upwards. Beside the `unseen`
  // ones, lopsided deviations show such events.
  Range jumps() const;
  // The interval holds the true mean but for a chance of `tail` on each side.
  Range interval(double tail = 0.025) const;
  // The mean with half an event of each unseen kind, which is Jeffreys' estimate of their rate.
  double cautious_mean() const;
};

// Each term is scaled by its run's share. The mean is exact where all values are equal, and unknown
// without any weight.
Sample pool_terms(std::span<const Term> terms, std::span<const double> shares);

// The sample of runs that all count alike.
Sample sample_of(std::span<const double> values);

// How far the truth can lie from a mean on a side on which one more rare event moves it by `jump`.
double margin_of(double variance, double degrees_of_freedom, double jump, double tail);

// The ranks, from 0, between which the percentile at `share` of `count` runs lies, with 95%
// confidence for each side. They are -1 and `count` where the runs are too few to give one.
std::pair<int, int> ranks_around(double share, int count);
// The fewest runs that bound the percentile at `share` on both sides.
int runs_to_bound(double share);

}  // namespace racksim
