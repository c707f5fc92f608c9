// What the model asks of a simulation engine: a clock, and bytes moved over the site's links.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/time.hpp"
#include "topology/site.hpp"

namespace racksim {

enum class FlowId : std::int64_t {};

class Engine {
 public:
  struct EndedFlow {
    FlowId flow;
    Instant at;
  };

  virtual ~Engine() = default;

  // Moves the clock to `time`, or only as far as the end of a flow that comes first.
  virtual std::optional<EndedFlow> wait_until(Instant time) = 0;

  // A flow ends with its last byte sent. The route's delay is the caller's to add.
  virtual FlowId start_flow(const Route& route, double bytes, const Bandwidths& bandwidths) = 0;
  // Returns the bytes that it had not sent.
  virtual double cancel_flow(FlowId flow) = 0;

  // The bytes a second of flows that run side by side on these routes, with no others running.
  virtual std::vector<double> measure_rates(std::span<const Route* const> routes,
                                            const Bandwidths& bandwidths) = 0;
};

}  // namespace racksim
