#include "wake_up.hpp"

#include <chrono>

#include "engine/simgrid_versions.hpp"
#include "io/child_process.hpp"

namespace racksim {
namespace {

void measure(Outbox& outbox) {
  constexpr int wake_ups = 200'000;
  simgrid::s4u::Engine engine("wake-up");
  auto* const zone = simgrid_versions::add_star_zone(engine);
  auto* const host = simgrid_versions::add_host(*zone, "host");
  zone->seal();
  simgrid_versions::add_actor(*host, [&] {
    const auto began = std::chrono::steady_clock::now();
    for (int count = 0; count < wake_ups; ++count) simgrid::s4u::this_actor::sleep_for(1);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    outbox.send(0, std::to_string(took.count() / wake_ups * 1e9));
  });
  engine.run();
}

}  // namespace

double seconds_per_bare_wake_up() {
  double nanoseconds = 0;
  ChildProcess child(
      measure, [&](int, std::string_view text) { nanoseconds = std::stod(std::string(text)); });
  while (!child.finished()) ChildProcess::receive(std::array{&child});
  return nanoseconds / 1e9;
}

}  // namespace racksim
