// The parts of a ledger.
#pragma once

#include <cstddef>

namespace racksim {

// Every GPU-second of a job's GPUs falls into exactly one of these.
enum class Bucket {
  productive,
  lost_work,
  checkpoint,
  detect,
  waiting,
  restart,
  replica_out,
  slowdown,
  maintenance
};
inline constexpr std::size_t bucket_count = 9;

}  // namespace racksim
