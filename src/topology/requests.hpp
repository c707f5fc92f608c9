// What each holder of hardware asks for.
#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "topology/dealing.hpp"
#include "topology/holding.hpp"

namespace racksim {

// What one holder asks for, and what it is dealt.
struct Request {
  const Job* job = nullptr;
  std::string key;  // That says its size.
  Holding holding;
  Demand demand;
  std::vector<std::string> platforms;  // That it keeps to, if any.
  Deal deal;                           // By room. For an owner, each building is one.
  std::vector<DomainId> domains;       // That it starts on, in the order of the deal.
};

// In the order in which they get hardware.
std::vector<Request> requests_of(const Scenario& scenario);

}  // namespace racksim
