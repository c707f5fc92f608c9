// A job that fits into the near hall, and whose exchange the far one would slow by almost half.
#pragma once

namespace racksim::testing {

inline constexpr const char* two_halls_apart = R"(
duration: 10d
warmup: 0s
replications: 1
cluster:
  buildings:
    - {name: near, domains: 262, distance: 2km}
    - {name: far, domains: 262, distance: 100km, bandwidth: 64Tb/s}
job:
  gpus: 16384
  model: {parameters: 1T, active_parameters: 100B, tokens_per_step: 16M, precision: fp8, gpus: 2048}
)";

}  // namespace racksim::testing
