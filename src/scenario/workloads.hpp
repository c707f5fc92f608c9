// The kinds of work beside plain training: reinforcement learning and serving.
#pragma once

#include <optional>
#include <vector>

#include "base/time.hpp"

namespace racksim {

// The rollout side of a job, whose other keys are then its trainer's.
struct Reinforcement {
  int workers = 0;
  int worker_gpus = 0;
  Duration batch{};
  Duration rollout{};
  int staleness = 1;
  std::optional<double> weights;  // Bytes.
  int broadcast_every = 1;
  Duration restart{};
};

struct Experts {
  int count = 1;
  int active = 1;
};

enum class MatchingPlace { box, remote };

// What index matching and top-K take for each ad.
struct Matching {
  MatchingPlace place = MatchingPlace::box;
  double flops = 0;
  double hbm_bytes = 0;
  double link_bytes = 0;
};

// What scoring takes for each ad.
struct Scoring {
  double flops = 0;
  std::optional<Experts> experts;
  double input_bytes = 0;
  double intermediate_bytes = 0;
  bool fused = false;
};

// The shares of its peaks that a box reaches.
struct Efficiency {
  double compute = 1;
  double hbm = 1;
  double link = 1;
};

struct AdDemand {
  double peak = 0;            // Ads a second.
  std::vector<double> daily;  // Shares of the peak, at even intervals of a day.
};

struct Latency {
  Duration target{};
  Duration fixed{};
  double request = 0;  // The ads that one request scores.
};

struct Serving {
  int boxes = 0;
  Scoring scoring;
  Matching matching;
  Efficiency efficiency;
  AdDemand demand;
  Latency latency;
};

}  // namespace racksim
