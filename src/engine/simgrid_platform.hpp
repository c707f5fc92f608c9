// The site as a SimGrid platform, and the model's Engine on top of it.
#pragma once

#include <functional>

#include "model/network/engine.hpp"

namespace racksim {

// An engine that serves one run after another, and remembers the rates that it has measured.
class SimGridEngine : public Engine {
 public:
  // Makes the present moment time 0. Only the first run can have flows, as SimGrid cannot set its
  // clock back, and their times would be rounded by where it stands.
  virtual void begin_run() = 0;
};

class SimGridPlatform {
 public:
  // SimGrid has one platform in a process. It is built at the first call and never taken down, so
  // only a worker may call this, and always for the same site.
  static SimGridPlatform& of(const Site& site);

  // Runs `body` as the one actor, and passes on what it throws.
  void run(const std::function<void(SimGridEngine&)>& body);

 private:
  class Driver;

  explicit SimGridPlatform(const Site& site);

  Driver& driver_;
};

}  // namespace racksim
