#include "model/faults/aftermath.hpp"

#include <algorithm>
#include <cmath>

#include "plan/bursts.hpp"

namespace racksim {
namespace {

// Failures before the first success, with this mean.
int geometric(double uniform, double mean) {
  return mean > 0 ? static_cast<int>(std::log(uniform) / std::log(mean / (1 + mean))) : 0;
}

Fault eased(Fault fault) {
  fault.course = Course::eased;
  fault.repair = no_time;
  return fault;
}

template <class Given>
bool is_of_cooling(const Given& given) {
  return given.component == Component::cooling_unit;
}

template <class Given>
bool may_only_slow(const Given& given) {
  return is_of_cooling(given) || (given.component == Component::nvlink_switch && given.rerouted);
}

}  // namespace

Aftermath::Aftermath(const ClassDraws& draws)
    : draws_(draws),
      given_(draws.plan().scenario->faults),
      layout_(draws.plan().layout),
      is_needed_(
          given_.prediction || given_.shop.diagnosis || given_.shop.relapse ||
          std::any_of(given_.script.begin(), given_.script.end(), may_only_slow<ScriptedFault>) ||
          std::any_of(given_.classes.begin(), given_.classes.end(), [](const FaultClass& given) {
            return given.burst || given.straggler || given.corruption || may_only_slow(given);
          })) {}

Fault Aftermath::develop(const Fault& fault, Instant now) {
  if (fault.course != Course::sudden || is_network(fault.part.component)) return fault;
  if (fault.fault_class >= 0) {
    if (const auto& burst = given_.classes[fault.fault_class].burst)
      spread_burst(fault, *burst, now);
  }
  return unfold(fault, now);
}

std::optional<Fault> Aftermath::take(const Fleet& fleet) {
  const Instant now = sequels_.next();
  const auto [kind, fault] = sequels_.take();
  if (kind == Kind::discovery) return fleet.hidden().is_gone(fault) ? eased(fault) : fault;
  if (kind == Kind::rest_of_burst) {
    const std::optional<Fault> aimed = aim(fault, fleet);
    return aimed ? std::optional(unfold(*aimed, now)) : std::nullopt;
  }
  if (!fleet.is_up(fault.part)) return std::nullopt;
  if (kind == Kind::false_alarm) return fault;
  return unfold(fault, now);
}

void Aftermath::repaired(const Repair& repair) {
  const auto& relapse = given_.shop.relapse;
  if (!relapse || repair.retired || !repair.was_broken) return;
  const auto [for_relapse, for_delay, for_next, unused] =
      draw_for(draws_.random(), repair.key, Chance::relapse);
  if (for_relapse >= relapse->share) return;
  Fault again{repair.cause, repair.part, repair.length,
              no_time,      1,           is_network(repair.part.component)};
  again.fault_class = repair.fault_class;
  add(repair.done + relapse->after.quantile(for_delay), Kind::fault,
      another_like(again, repair.part, for_next));
}

void Aftermath::add(Instant at, Kind kind, const Fault& fault) {
  if (at < draws_.end()) sequels_.add(at, {kind, fault});
}

// A fault of a class draws its times anew. One from a script or a trace keeps them.
Fault Aftermath::another_like(const Fault& fault, const Part& part, double uniform) const {
  if (fault.fault_class >= 0)
    return draws_.fault_in(fault.fault_class, part, uniform, {key_from(uniform)});
  Fault other = fault;
  other.part = part;
  other.key = key_from(uniform);
  return other;
}

void Aftermath::spread_burst(const Fault& first, const Burst& burst, Instant now) {
  const Component component = first.part.component;
  const Span scope = parts_in_scope(layout_, component, first.part.domain, burst.scope);
  const int size =
      burst_size(draw_for(draws_.random(), first.key, Chance::burst)[0], burst.size, scope.count);
  BurstPicker picker(scope, first.part.index);
  for (int serial = 1; serial < size; ++serial) {
    const auto [for_part, for_delay, for_next, if_taken] =
        draw_for(draws_.random(), first.key, Chance::burst, serial);
    const Part part = part_numbered(layout_, component, picker.next(for_part, if_taken));
    add(now + scaled(burst.within, for_delay), Kind::rest_of_burst,
        another_like(first, part, for_next));
  }
}

// Idle parts and newer firmware have thinned the bursts already, through their first faults. So a
// later fault that such a part turns away goes to another one, and each part keeps its own rate.
std::optional<Fault> Aftermath::aim(Fault fault, const Fleet& fleet) const {
  constexpr int most_tries = 10'000;
  const BurstScope scope = given_.classes[fault.fault_class].burst.value().scope;
  for (int tried = 1; tried <= most_tries && fleet.is_up(fault.part); ++tried) {
    const Uniforms chances = draw_for(draws_.random(), fault.key, Chance::burst, -tried);
    if (draws_.admits(fault.fault_class, fault.part, chances[0], fleet)) return fault;
    fault.part = part_near(fault.part, scope, chances[1]);
  }
  return std::nullopt;
}

// Any other of its kind within the scope, if there is one.
Part Aftermath::part_near(const Part& part, BurstScope scope, double uniform) const {
  const Span parts = parts_in_scope(layout_, part.component, part.domain, scope);
  if (parts.count < 2) return part;
  const int index = parts.first + pick(uniform, parts.count - 1);
  return part_numbered(layout_, part.component, index + (index >= part.index ? 1 : 0));
}

Fault Aftermath::unfold(Fault fault, Instant now) {
  if (is_of_cooling(fault.part)) return overheat(fault, now);
  if (is_routed_around(fault)) return ride_through(fault, now);
  const FaultClass* const given =
      fault.fault_class >= 0 ? &given_.classes[fault.fault_class] : nullptr;
  if (given != nullptr && (given->straggler || given->corruption)) {
    const Distribution& found =
        given->straggler ? given->straggler->found : given->corruption.value().found;
    fault.slowdown = given->straggler ? given->straggler->slowdown : 0;
    fault.own_detect = no_time;
    fault.detect_factor = 0;
    fault.course = Course::found;
    add(now + found.quantile(draw_for(draws_.random(), fault.key, Chance::discovery)[0]),
        Kind::discovery, fault);
    fault.course = Course::hidden;
    return fault;
  }
  if (!is_in_host(fault.part.component) || fault.repair == no_time || is_foreseen(fault, now))
    return fault;
  return given_.shop.diagnosis ? diagnose(fault, now) : fault;
}

// The domains throttle, and shut down unless the unit is mended in time.
Fault Aftermath::overheat(Fault fault, Instant now) {
  const CoolingSystem& system =
      draws_.plan()
          .scenario
          ->cooling[layout_.buildings[layout_.domains[fault.part.domain].building].cooling];
  const Duration throttled = std::min(fault.repair, system.shutdown_after);
  if (throttled == no_time) return fault;
  fault.slowdown = system.slowdown;
  fault.repair -= throttled;
  fault.course = fault.repair > no_time ? Course::found : Course::eased;
  add(now + throttled, Kind::discovery, fault);
  fault.course = Course::hidden;
  return fault;
}

bool Aftermath::is_routed_around(const Fault& fault) const {
  if (fault.part.component != Component::nvlink_switch) return false;
  if (fault.fault_class < 0) return fault.rerouted;
  const std::optional<double>& share = given_.classes[fault.fault_class].rerouted;
  return share && draw_for(draws_.random(), fault.key, Chance::rerouting)[0] < *share;
}

// Until the repair, the domain's other trays carry its traffic. Its last one has no stand-in.
Fault Aftermath::ride_through(Fault fault, Instant now) {
  const Span trays = parts_in(layout_, Component::nvlink_switch, fault.part.domain);
  const auto is_another_out = [&](const auto& tray) {
    return tray.first != fault.part.index && tray.second > now;
  };
  const auto out = 1 + std::count_if(bypassed_until_.lower_bound(trays.first),
                                     bypassed_until_.lower_bound(trays.past()), is_another_out);
  if (out == trays.count) return fault;
  const Instant repaired = now + fault.repair;
  Instant& until = bypassed_until_.try_emplace(fault.part.index, repaired).first->second;
  until = std::max(until, repaired);
  const double longer = draws_.plan().scenario->cluster.nvlink_wait * static_cast<double>(out) /
                        static_cast<double>(trays.count - out);
  fault.slowdown = longer / (1 + longer);
  add(repaired, Kind::discovery, eased(fault));
  fault.course = Course::hidden;
  return fault;
}

bool Aftermath::is_foreseen(Fault& fault, Instant now) {
  const auto& prediction = given_.prediction;
  if (!prediction) return false;
  const Uniforms chances = draw_for(draws_.random(), fault.key, Chance::warning);
  if (chances[0] >= prediction->recall) return false;

  // Spread over a day, so that they do not share the true warning's stop.
  const int false_alarms = geometric(chances[1], 1 / prediction->precision - 1);
  for (int serial = 1; serial <= false_alarms; ++serial) {
    const auto [for_part, for_delay, for_next, unused] =
        draw_for(draws_.random(), fault.key, Chance::warning, serial);
    Fault alarm = another_like(fault, part_near(fault.part, BurstScope::site, for_part), for_next);
    alarm.repair = std::max(alarm.repair, one_tick);  // With none it would interrupt.
    alarm.cause = draws_.plan().faults.false_alarm;
    alarm.course = Course::false_alarm;
    alarm.planned_stop = prediction->stop;
    add(now + scaled(std::chrono::hours{24}, for_delay), Kind::false_alarm, alarm);
  }
  if (prediction->lead && prediction->lead->quantile(chances[2]) < prediction->stop) return false;
  fault.course = Course::foreseen;
  fault.planned_stop = prediction->stop;
  return true;
}

Fault Aftermath::diagnose(Fault fault, Instant now) {
  const Diagnosis& diagnosis = given_.shop.diagnosis.value();
  const Uniforms chances = draw_for(draws_.random(), fault.key, Chance::diagnosis);
  const bool missed = chances[0] < diagnosis.missed;
  if (!missed && chances[1] >= diagnosis.wrong) return fault;
  const Uniforms sequel = draw_for(draws_.random(), fault.key, Chance::diagnosis, 1);
  add(now + diagnosis.recurs.quantile(sequel[0]), Kind::fault,
      another_like(fault, fault.part, sequel[1]));
  if (missed) {
    fault.repair = no_time;
  } else {
    const bool alone = layout_.platform_of(fault.part.domain).hosts_per_domain == 1;
    fault.blamed = part_near({Component::host, fault.part.domain, host_of(layout_, fault.part)},
                             alone ? BurstScope::pod : BurstScope::domain, sequel[2]);
  }
  return fault;
}

}  // namespace racksim
