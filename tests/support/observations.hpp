// Short ways into observations whose kind a test knows.
#pragma once

#include <stdexcept>
#include <vector>

#include "model/books/observation.hpp"

namespace racksim::testing {

using Events = std::vector<Observation>;

template <class Kind>
const Kind& event_in(const Observation& seen) {
  const Kind* const event = seen.as<Kind>();
  if (event == nullptr) throw std::logic_error("the observation is of another kind");
  return *event;
}

// Of the part that failed, was drained or was repaired.
inline int index_of(const Observation& seen) {
  return event_in<observed::PartEvent>(seen).index;
}

inline bool begins(const Observation& seen, Activity activity) {
  return seen.is<observed::NewActivity>() &&
         event_in<observed::NewActivity>(seen).activity == activity;
}

template <class Kind>
Events only(Events events) {
  std::erase_if(events, [](const Observation& seen) { return !seen.is<Kind>(); });
  return events;
}

}  // namespace racksim::testing
