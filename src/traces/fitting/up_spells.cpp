#include "traces/fitting/up_spells.hpp"

#include <algorithm>

namespace racksim {

double UpSpells::faults() const {
  double sum = 0;
  for (const HostHistory& history : histories) {
    for (const UpSpell& spell : history.spells) sum += spell.fails ? history.hosts : 0;
  }
  return sum;
}

double UpSpells::up_hours() const {
  double sum = 0;
  for (const HostHistory& history : histories) {
    for (const UpSpell& spell : history.spells) sum += history.hosts * spell.hours();
  }
  return std::max(sum, to_hours(one_tick));
}

UpSpells up_spells(const OutageLog& log, int hosts) {
  UpSpells result{std::vector<HostHistory>(log.hosts.size()), to_hours(log.span)};
  std::vector<Duration> up_from(log.hosts.size());
  for (const LoggedOutage& outage : log.outages) {
    std::vector<UpSpell>& spells = result.histories[outage.host].spells;
    Duration& from = up_from[outage.host];
    if (outage.start >= from && !outage.began_earlier)
      spells.push_back(
          {to_hours(from), to_hours(outage.start), from > no_time || !spells.empty(), true});
    from = std::max(from, outage.start + outage.length);
  }
  for (std::size_t host = 0; host < up_from.size(); ++host) {
    if (up_from[host] >= log.span) continue;
    result.histories[host].spells.push_back({to_hours(up_from[host]), result.span_hours, true});
  }
  if (const auto healthy = static_cast<double>(hosts - std::ssize(log.hosts)); healthy > 0)
    result.histories.push_back({{{0, result.span_hours}}, healthy});
  return result;
}

UpSpells subsample_of(const UpSpells& all, std::size_t most) {
  constexpr std::size_t fewest_hosts = 1000;
  std::size_t count = 0;
  for (const HostHistory& history : all.histories) count += history.spells.size();
  if (count <= most) return all;
  const std::size_t stride =
      std::max<std::size_t>(1, std::min(count / most + 1, all.histories.size() / fewest_hosts));
  const std::size_t most_each = count / stride > most ? most * stride / all.histories.size() : most;
  UpSpells kept{{}, all.span_hours};
  for (std::size_t index = 0; index < all.histories.size(); ++index) {
    const HostHistory& history = all.histories[index];
    if (history.hosts > 1) {
      kept.histories.push_back({history.spells, history.hosts / static_cast<double>(stride)});
    } else if (index % stride == 0) {
      kept.histories.push_back(history);
      kept.histories.back().spells.resize(std::min(history.spells.size(), most_each));
    }
  }
  return kept;
}

std::vector<Window> windows_of(const UpSpells& spells, int count, const Hazard& hazard) {
  std::vector<Window> windows(count);
  const double width = spells.span_hours / count;
  const auto window_at = [&](double at) {
    return std::min(count - 1, static_cast<int>(at / width));
  };
  for (const HostHistory& history : spells.histories) {
    for (const UpSpell& spell : history.spells) {
      const int last = window_at(spell.to);
      if (spell.fails) windows[last].faults += history.hosts;
      double before = 0;
      for (int window = window_at(spell.from); window <= last; ++window) {
        const double hours = std::min(spell.to, (window + 1) * width) - spell.from;
        const double by_now = hazard ? hazard(spell, hours) : hours;
        windows[window].expected += history.hosts * (by_now - before);
        before = by_now;
      }
    }
  }
  return windows;
}

UpSpells without_drift(UpSpells spells) {
  constexpr double faults_in_window = 20;
  const int count = static_cast<int>(std::clamp(spells.faults() / faults_in_window, 4.0, 1024.0));
  const double width = spells.span_hours / count;
  const double mean_rate = spells.faults() / spells.up_hours();
  std::vector<double> clock{0};
  for (const Window& window : windows_of(spells, count)) {
    // The added fault keeps the clock going in a window that has none.
    clock.push_back(clock.back() + width * (window.faults + 1) / (window.expected * mean_rate + 1));
  }
  const auto read = [&](double at) {
    const int window = std::min(count - 1, static_cast<int>(at / width));
    return std::lerp(clock[window], clock[window + 1], at / width - window);
  };
  for (HostHistory& history : spells.histories) {
    for (UpSpell& spell : history.spells) {
      spell.from = read(spell.from);
      spell.to = read(spell.to);
    }
  }
  spells.span_hours = clock.back();
  return spells;
}

}  // namespace racksim
