#include "engine/simgrid_platform.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <exception>
#include <string>
#include <unordered_map>

#include "base/invariant.hpp"
#include "engine/simgrid_versions.hpp"

namespace racksim {

namespace s4u = simgrid::s4u;

namespace {

s4u::Engine start_engine() {
#ifdef __SANITIZE_ADDRESS__
  // The sanitizer cannot follow SimGrid's own switches between stacks, which are chosen here.
  static std::array<std::string, 3> words{"racksim", "--log=root.thresh:critical",
                                          "--cfg=contexts/factory:thread"};
  std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  int count = words.size();
  return s4u::Engine(&count, arguments.data());
#else
  return s4u::Engine("racksim");
#endif
}

}  // namespace

class SimGridPlatform::Driver final : public SimGridEngine {
 public:
  explicit Driver(const Site& site) : engine_(start_engine()), bandwidths_(site.healthy()) {
    // SimGrid would report Ctrl-C and crashes in its own words, once for each worker.
    (void)std::signal(SIGINT, SIG_DFL);
    (void)std::signal(SIGSEGV, SIG_DFL);
    xbt_log_control_set("root.thresh:critical");
    // Plain max-min sharing in place of TCP, which takes 245 times as long over 100 km.
    s4u::Engine::set_config("network/model:CM02");
    s4u::Engine::set_config("network/TCP-gamma:0");
    s4u::Engine::set_config("network/crosstraffic:0");
    s4u::Engine::set_config(std::string(simgrid_versions::work_precision_option) + ":1e-10");

    zone_ = simgrid_versions::add_star_zone(engine_);
    for (const NodeId node : IdRange<NodeId>{0, site.nodes()}) {
      hosts_.add(simgrid_versions::add_host(*zone_, "node-" + std::to_string(number(node))));
    }
    // Links get no latency, since SimGrid would share them by it. The model adds the delay.
    for (const LinkId id : site.links().ids()) {
      const Link& link = site.links()[id];
      s4u::Link* const added =
          simgrid_versions::add_link(*zone_, "link-" + std::to_string(number(id)), bandwidths_[id]);
      if (!link.shared) added->set_sharing_policy(s4u::Link::SharingPolicy::FATPIPE);
      links_.add(added->seal());
    }
    zone_->seal();
    engine_.seal_platform();
  }

  void run(const std::function<void(SimGridEngine&)>& body) {
    bool returned = false;
    std::exception_ptr error;
    simgrid_versions::add_actor(*hosts_[NodeId{0}], [&] {
      // An exception that left the actor would abort the process.
      try {
        body(*this);
        returned = true;
      } catch (const std::exception&) {
        error = std::current_exception();
      }
    });
    engine_.run();
    if (error) std::rethrow_exception(error);
    invariant(returned, "the engine does not deadlock");
  }

  bool is_of(const Site& site) const {
    return hosts_.size() == site.nodes() && links_.size() == site.links().size();
  }

  void begin_run() override {
    invariant(flows_.empty(), "a run leaves no flow behind");
    origin_ = s4u::Engine::get_clock();
    reached_ = time_zero;
  }

  std::optional<EndedFlow> wait_until(Instant time) override {
    const double seconds = to_seconds(time - time_zero) - (s4u::Engine::get_clock() - origin_);
    if (flows_.empty()) {
      if (seconds > half_tick) s4u::this_actor::sleep_for(seconds);
    } else if (const auto index = simgrid_versions::wait_for_any(flows_, std::max(seconds, 0.0));
               index >= 0) {
      const Instant clock = time_zero + from_seconds(s4u::Engine::get_clock() - origin_);
      reached_ = std::clamp(clock, reached_, time);
      const EndedFlow ended{flow_ids_[index], reached_};
      forget_flow(index);
      return ended;
    }
    reached_ = time;
    return std::nullopt;
  }

  FlowId start_flow(const Route& route, double bytes, const Bandwidths& bandwidths) override {
    flows_.push_back(send(route, bytes, bandwidths));
    return flow_ids_.emplace_back(FlowId{flows_started_++});
  }

  double cancel_flow(FlowId flow) override {
    const auto index = std::find(flow_ids_.begin(), flow_ids_.end(), flow) - flow_ids_.begin();
    const double unsent = flows_[index]->get_remaining();
    flows_[index]->cancel();
    forget_flow(index);
    return unsent;
  }

  std::vector<double> measure_rates(std::span<const Route* const> routes,
                                    const Bandwidths& bandwidths) override {
    constexpr std::size_t most_remembered = 1 << 16;
    key_.clear();
    const auto add_to_key = [&](auto value) {
      key_.append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    for (const Route* route : routes) {
      add_to_key(route->links.size());
      for (const LinkId link : route->links) {
        add_to_key(link);
        add_to_key(bandwidths[link]);
      }
    }
    if (const auto known = rates_.find(key_); known != rates_.end()) return known->second;
    if (rates_.size() == most_remembered) rates_.clear();
    return rates_[key_] = probe_rates(routes, bandwidths);
  }

 private:
  static constexpr double half_tick = 0.5e-6;

  // Runs the flows for about a tick, which is no part of the model's time, so that the flows that
  // start next are not late. That length is a power of two which the clock holds exactly, so no
  // rate depends on where the clock stands.
  std::vector<double> probe_rates(std::span<const Route* const> routes,
                                  const Bandwidths& bandwidths) {
    invariant(flows_.empty(), "rates are measured on an idle network");
    const double began = s4u::Engine::get_clock();
    constexpr double shortest = 0x1p-20;
    const double stretch = std::exp2(std::max(0, std::ilogb(1 + s4u::Engine::get_clock()) - 28));
    const double seconds = shortest * stretch;
    // Past a power of two the clock loses a digit, so no probe may straddle one.
    if (const double now = s4u::Engine::get_clock(); (now + seconds) - now != seconds)
      s4u::this_actor::sleep_for(2 * seconds);

    std::vector<s4u::CommPtr> probes;
    std::vector<double> rates;
    for (const Route* route : routes) {
      double fastest = HUGE_VAL;
      for (const LinkId link : route->links) fastest = std::min(fastest, bandwidths[link]);
      rates.push_back(stretch * (std::ceil(4 * shortest * fastest) + 1));  // More than can be sent.
      probes.push_back(send(*route, rates.back(), bandwidths));
    }
    s4u::this_actor::sleep_for(seconds);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      rates[i] = (rates[i] - probes[i]->get_remaining()) / seconds;
      invariant(rates[i] > 0, "each flow gets some bandwidth");
    }
    for (const s4u::CommPtr& probe : probes) probe->cancel();
    origin_ += s4u::Engine::get_clock() - began;
    return rates;
  }

  // A flow reads its route once, as it starts. Setting it just then leaves routing to the site's
  // graph, and needs no table of all pairs.
  s4u::CommPtr send(const Route& route, double bytes, const Bandwidths& bandwidths) {
    std::vector<s4u::LinkInRoute> links;
    links.reserve(route.links.size());
    for (const LinkId link : route.links) {
      if (bandwidths_[link] != bandwidths[link]) {
        bandwidths_[link] = bandwidths[link];
        links_[link]->set_bandwidth(bandwidths[link]);
      }
      links.emplace_back(links_[link]);
    }
    simgrid_versions::set_route_from(*zone_, *hosts_[route.from], links);
    const auto payload = static_cast<std::uint64_t>(std::clamp(std::round(bytes), 1.0, 0x1p63));
    return s4u::Comm::sendto_async(hosts_[route.from], hosts_[route.to], payload);
  }

  void forget_flow(std::ptrdiff_t index) {
    flows_.erase(flows_.begin() + index);
    flow_ids_.erase(flow_ids_.begin() + index);
  }

  s4u::Engine engine_;
  Bandwidths bandwidths_;  // As SimGrid has them.
  s4u::NetZone* zone_ = nullptr;
  Table<NodeId, s4u::Host*> hosts_;
  Table<LinkId, s4u::Link*> links_;
  std::vector<s4u::CommPtr> flows_;
  std::vector<FlowId> flow_ids_;
  std::int64_t flows_started_ = 0;
  Instant reached_ = time_zero;
  double origin_ = 0;  // Where SimGrid's clock stood at time 0 of the present run.
  std::unordered_map<std::string, std::vector<double>> rates_;  // By routes and bandwidths.
  std::string key_;
};

SimGridPlatform::SimGridPlatform(const Site& site) : driver_(*new Driver(site)) {}

SimGridPlatform& SimGridPlatform::of(const Site& site) {
  static SimGridPlatform platform(site);
  invariant(platform.driver_.is_of(site), "a worker serves one site");
  return platform;
}

void SimGridPlatform::run(const std::function<void(SimGridEngine&)>& body) {
  driver_.run(body);
}

}  // namespace racksim
