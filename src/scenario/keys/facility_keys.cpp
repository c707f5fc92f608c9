// The keys under `power` and `cooling`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Type<double> watts() {
  return type::quantity(Dimension::power, "1W", "1000GW");
}

Type<PowerLimits> limit_keys() {
  Record<PowerLimits> record;
  record.key("domain", &PowerLimits::domain, type::rating("1W"),
             "The electrical limit of each domain, which a standing cap on its GPUs keeps it "
             "within. Idle GPUs leave their power to the working ones.");
  record.key("building", &PowerLimits::building, type::rating("1W"),
             "The electrical limit on the peak draw of each building that has no `power_limit` of "
             "its own. A lasting overload trips the building's breaker.");
  record.key("site", &PowerLimits::site, type::rating("1W"),
             "The electrical limit on the peak draw of all buildings together. A lasting overload "
             "trips the site's breaker.");
  return record.type();
}

Type<RampLimits> ramp_keys() {
  const auto rate = [] { return type::quantity(Dimension::ramp, "1W/s", "1000GW/s"); };
  Record<RampLimits> record;
  record.key("building", &RampLimits::building, rate(),
             "How fast a job may raise one building's draw after a stop. The job trains again only "
             "when the rise is complete.");
  record.key("site", &RampLimits::site, rate(),
             "How fast a job may raise the whole site's draw after a stop. The job trains again "
             "only when the rise is complete.");
  return record.type();
}

Type<CurvePoint> curve_keys() {
  Record<CurvePoint> record;
  record
      .key("power", &CurvePoint::power, type::share("1%", "99.99%"),
           "A GPU's power cap at this point of the curve, as a share of its full power.")
      .required();
  record
      .key("speed", &CurvePoint::speed, type::share("1%"),
           "A GPU's speed under the power cap of this point, as a share of its full speed.")
      .required();
  return record.type();
}

Type<Dimming> dimmer_keys() {
  Record<Dimming> record;
  record
      .key("threshold", &Dimming::threshold, type::share("1%"),
           "The share of an electrical limit, or of the grid's supply, that Dimmer keeps the peak "
           "draw within.")
      .by_default("98%", assumed);
  record
      .key("step", &Dimming::step, type::share("0.1%"),
           "How far Dimmer moves a power cap at a time, as a share of a GPU's full power.")
      .by_default("1%", assumed);
  record
      .key("every", &Dimming::every, type::duration("1ms"),
           "The time that Dimmer takes for each change of a power cap.")
      .by_default("1s", assumed);
  return record.type();
}

Type<Trip> trip_keys() {
  Record<Trip> record;
  record
      .key("after", &Trip::after, type::duration(),
           "How long a breaker bears an overload before it trips and cuts the power.")
      .by_default("1min", assumed);
  record
      .key("reset", &Trip::reset, type::duration("1s"),
           "The time from a breaker's trip, or from the grid's return after a blackout, until the "
           "hardware is up again.")
      .by_default("30min", assumed);
  return record.type();
}

Type<GridEvent> grid_keys() {
  Record<GridEvent> record;
  record
      .key("at", &GridEvent::at, type::moment(),
           "When the grid event first begins, for one that comes by the calendar.")
      .required();
  record
      .key("mtbf", &GridEvent::mtbf, type::duration("1s"),
           "The mean time from the end of one such grid event to the beginning of the next, for "
           "events that come at random.")
      .required()
      .brings_chance();
  record.alternatives({"at", "mtbf"});
  record
      .key("every", &GridEvent::every, type::duration("1s"),
           "The time from one beginning of the grid event to the next, for one that has `at` and "
           "recurs.")
      .otherwise("once");
  record.key("length", &GridEvent::length, type::distribution(), "How long the grid event lasts.")
      .required();
  record
      .key("supply", &GridEvent::supply, type::rating("0W"),
           "The power that the grid still gives the site during the event.")
      .by_default("0%", no_basis);
  record
      .key("notice", &GridEvent::notice, type::duration(),
           "How long beforehand Dimmer knows of the grid event, so that it can lower power caps in "
           "time.")
      .by_default("0s", no_basis);
  return record.type();
}

Type<EnergyStore> store_keys() {
  Record<EnergyStore> record;
  record
      .key("energy", &EnergyStore::joules, type::quantity(Dimension::energy, "0J", "1000GWh"),
           "The energy that the store holds when it is full.")
      .required();
  record.key("power", &EnergyStore::watts, watts(), "The highest power that the store can deliver.")
      .otherwise("no limit");
  record
      .key("takeover", &EnergyStore::takeover, type::duration(),
           "The time from the beginning of a shortfall in the grid's supply until the store "
           "delivers power.")
      .by_default("0s", assumed);
  record
      .key("recharge", &EnergyStore::recharge, type::duration("1us"),
           "The time that the store takes to recharge from empty to full, while no grid event is "
           "under way.")
      .by_default("1h", assumed);
  Type<EnergyStore> type = record.type();
  type.shape.title = "store of energy";
  return type;
}

Type<Backup> backup_keys() {
  Record<Backup> record;
  record.key(
      "site_storage", &Backup::site_storage, store_keys(),
      "One store of energy for the whole site. It is drawn on first when the grid falls short.");
  record.key("rack_batteries", &Backup::rack_batteries, store_keys(),
             "The batteries in each domain. When the grid falls short, they are drawn on after "
             "`site_storage`.");
  record.key("capacitors", &Backup::capacitors, store_keys(),
             "The capacitors in each domain. When the grid falls short, they are drawn on last.");
  return record.type();
}

struct CoolingDefaults {
  const char* most;
  const char* domains;
  const char* shutdown_after;
};

Type<CoolingSystem> system_keys(const CoolingDefaults& usual) {
  Record<CoolingSystem> record;
  Key& most = record.key("most", &CoolingSystem::most_watts, watts(),
                         "The highest power of a domain that this kind of cooling can handle.");
  usual.most != nullptr ? most.by_default(usual.most, assumed) : most.otherwise("no limit");
  record
      .key("domains", &CoolingSystem::domains, type::count(1, most_gpus_in_building),
           "The number of neighbouring domains that one cooling unit serves, counted afresh in "
           "each building.")
      .by_default(usual.domains, assumed);
  record
      .key("slowdown", &CoolingSystem::slowdown, type::share("0.01%", "99%"),
           "The share of their speed that domains lose by throttling while their cooling unit is "
           "down.")
      .by_default("30%", assumed);
  record
      .key("shutdown_after", &CoolingSystem::shutdown_after, type::duration(),
           "How long domains can throttle without their cooling unit before they shut down.")
      .by_default(usual.shutdown_after, assumed);
  return record.type();
}

}  // namespace

Type<Power> power_keys() {
  Record<Power> record;
  record
      .key("idle", &Power::idle, type::share(),
           "The power that an idle GPU draws, as a share of its full power.")
      .by_default("25%", assumed);
  record
      .key("swing", &Power::swing, type::share(),
           "How far a working GPU's draw dips within each training step, as a share of its full "
           "power.")
      .by_default("35%", "Prometheus: the middle of 30-40%");
  record
      .key("swing_time", &Power::swing_time, type::share(),
           "The share of each training step for which a GPU's draw is in its dip.")
      .by_default("30%", assumed);
  record
      .key("pue", &Power::pue, type::number("1", "3"),
           "The power usage effectiveness, which is what a building draws for each watt of its "
           "domains. Stores of energy carry this overhead too.")
      .by_default("1", no_basis);
  record
      .key("floor", &Power::floor, type::share(),
           "The least that a job's GPUs draw, as a share of their power cap. It holds even while "
           "the job is stopped.")
      .by_default("0%", no_basis);
  record.key("limits", &Power::limits, limit_keys(),
             "The electrical limits of each domain, of each building and of the site.");
  record.key("ramp", &Power::ramp, ramp_keys(),
             "Limits on how fast the draw may rise, which delay each return to training.");
  record
      .key("curve", &Power::curve, type::list(curve_keys(), 100),
           "A GPU's speed at rising power caps, with straight lines between the points and on to "
           "full power. No cap goes below the first point.")
      .otherwise(std::string("`") + usual_power_curve +
                 "` (the last point from Power; the others assumed)");
  record
      .key("dimmer", &Power::dimmer, dimmer_keys(),
           "Meta's controller Dimmer, which lowers the GPUs' power caps when the draw nears a "
           "limit. `{}` turns it on.")
      .otherwise("an overload trips the load");
  record.key("trip", &Power::trip, trip_keys(),
             "How soon an overload cuts the power, and how long hardware takes to come back from a "
             "blackout.");
  record.key("grid", &Power::grid, type::named(grid_keys(), 256),
             "Events in which the grid supplies less power, such as sags, outages and "
             "curtailments. Each one's name appears among the result's causes.");
  record.key("backup", &Power::backup, backup_keys(),
             "The stores of energy that carry the load when the grid falls short.");
  return record.type();
}

Type<Cooling> cooling_keys() {
  Record<Cooling> record;
  record.key("air", &Cooling::air, system_keys({"40kW", "32", "10min"}),
             "The properties of air cooling, as in a conventional hall with air handlers.");
  record.key("air_assisted", &Cooling::air_assisted, system_keys({"140kW", "1", "2min"}),
             "The properties of air-assisted cooling, in which a cabinet beside each rack gives "
             "the heat of its liquid to the hall's air.");
  record.key("facility_liquid", &Cooling::facility_liquid, system_keys({nullptr, "16", "5min"}),
             "The properties of cooling by the building's own liquid loops.");
  return record.type();
}

}  // namespace racksim
