// The calls that differ between SimGrid's versions.
#pragma once

#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace racksim::simgrid_versions {

namespace s4u = simgrid::s4u;

inline constexpr const char* work_precision_option =
    SIMGRID_VERSION >= 33400 ? "precision/work-amount" : "maxmin/precision";

#if SIMGRID_VERSION >= 40000

inline s4u::NetZone* add_star_zone(s4u::Engine& engine) {
  return engine.get_netzone_root()->add_netzone_star("site");
}

inline s4u::Host* add_host(s4u::NetZone& zone, const std::string& name) {
  return zone.add_host(name, 1);
}

inline s4u::Link* add_link(s4u::NetZone& zone, const std::string& name, double bandwidth) {
  return zone.add_link(name, bandwidth);
}

inline void set_route_from(s4u::NetZone& zone, s4u::Host& host,
                           const std::vector<s4u::LinkInRoute>& links) {
  zone.add_route(&host, nullptr, links, false);
}

inline void add_actor(s4u::Host& host, const std::function<void()>& body) {
#if SIMGRID_VERSION >= 40100
  host.add_actor("model", body);
#else
  s4u::Engine::add_actor("model", &host, body);
#endif
}

#else

inline s4u::NetZone* add_star_zone(s4u::Engine& /*engine*/) {
  return s4u::create_star_zone("site");
}

inline s4u::Host* add_host(s4u::NetZone& zone, const std::string& name) {
  return zone.create_host(name, 1);
}

inline s4u::Link* add_link(s4u::NetZone& zone, const std::string& name, double bandwidth) {
  return zone.create_link(name, bandwidth);
}

inline void set_route_from(s4u::NetZone& zone, s4u::Host& host,
                           const std::vector<s4u::LinkInRoute>& links) {
  zone.add_route(host.get_netpoint(), nullptr, nullptr, nullptr, links, false);
}

inline void add_actor(s4u::Host& host, const std::function<void()>& body) {
  s4u::Actor::create("model", &host, body);
}

#endif

// The index of a flow that ended within `seconds`, or -1. The others go on.
inline std::ptrdiff_t wait_for_any(const std::vector<s4u::CommPtr>& flows, double seconds) {
#if SIMGRID_VERSION >= 33500
  s4u::ActivitySet running(std::vector<s4u::ActivityPtr>(flows.begin(), flows.end()));
  try {
    const s4u::ActivityPtr ended = running.wait_any_for(seconds);
    const auto is_it = [&](const s4u::CommPtr& flow) { return flow.get() == ended.get(); };
    return std::find_if(flows.begin(), flows.end(), is_it) - flows.begin();
  } catch (const simgrid::TimeoutException&) {
    return -1;
  }
#else
  return s4u::Comm::wait_any_for(flows, seconds);
#endif
}

}  // namespace racksim::simgrid_versions
