#include "model/network/transfer_forecast.hpp"

#include <algorithm>

namespace racksim {

TransferForecast forecast_transfer(Lanes& lanes, HolderId owner, std::vector<Flow> flows,
                                   Duration at_most) {
  const int links = lanes.site().links().size();
  TransferForecast forecast{{}, {}, Bandwidths(links)};
  for (Duration elapsed{}; !flows.empty() && elapsed < at_most;) {
    std::vector<LaneId> active;
    active.reserve(flows.size());
    for (const Flow& flow : flows) active.push_back(flow.lane);
    const Sharing& sharing = lanes.share(bag_zone, active, all_exchanges);
    const std::vector<double>& rates = sharing.rates;
    forecast.is_slowed = forecast.is_slowed || sharing.flows_are_slowed;

    Bandwidths load(links);
    Duration phase = at_most - elapsed;
    for (std::size_t i = 0; i < flows.size(); ++i) {
      if (rates[i] == 0) continue;
      phase = std::min(phase, from_seconds(flows[i].bytes / rates[i]));
      for (const LinkId link : lanes.route(flows[i].lane)->links) {
        load[link] += rates[i];
        forecast.peak_load[link] = std::max(forecast.peak_load[link], load[link]);
      }
    }
    elapsed += phase;
    const double weight = elapsed == no_time ? 1 : to_seconds(phase) / to_seconds(elapsed);
    forecast.exchange_seconds +=
        weight * (sharing.exchange_seconds[owner] - forecast.exchange_seconds);
    std::vector<Flow> left;
    for (std::size_t i = 0; i < flows.size(); ++i) {
      if (rates[i] == 0 || from_seconds(flows[i].bytes / rates[i]) > phase) {
        left.push_back({flows[i].lane, flows[i].bytes - rates[i] * to_seconds(phase)});
      } else {
        forecast.arrival = std::max(forecast.arrival, elapsed + lanes.delay(flows[i].lane));
      }
    }
    flows = std::move(left);
  }
  if (at_most == forever && !flows.empty()) forecast.arrival = forever;
  forecast.unsent = std::move(flows);
  return forecast;
}

}  // namespace racksim
