// The server of the what-if page on prometheus-32k, asked as the page asks it.
#pragma once

#include <string>

#include "io/child_process.hpp"

namespace racksim {

class ServedPage {
 public:
  ServedPage();

  // Sets the seconds to detect a fault, and hangs up once the reply has had `awaited` in it.
  // Returns the seconds that this took.
  double move(int detect_seconds, const std::string& awaited) const;

  double megabytes() const;
  // Those that are left once it has had a moment to see the last hang-up.
  int workers() const;

 private:
  std::string link_;
  int id_ = 0;
  ChildProcess server_;
};

}  // namespace racksim
