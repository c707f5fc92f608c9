// The keys of lifetimes, bursts, latent faults, changing rates and lemons.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Lifetime complete(const Lifetime& given, const Node& node, const Reading& reading) {
  const auto check = [&](const char* key, bool is_given, bool is_needed, const char* family) {
    if (is_given == is_needed) return;
    reading.below(key).complain(node, is_needed
                                          ? std::string("missing; ") + family + " needs it"
                                          : std::string("only ") + family + " has it. Remove it");
  };
  check("shape", given.shape.has_value(), given.kind == Lifetime::Kind::weibull, "weibull");
  check("sigma", given.sigma.has_value(), given.kind == Lifetime::Kind::lognormal, "lognormal");
  reading.involves({.beyond_formulas = given.kind != Lifetime::Kind::exponential});
  return given;
}

}  // namespace

Type<Lifetime> lifetime_keys() {
  Record<Lifetime> record;
  record
      .key("distribution", &Lifetime::kind,
           type::choice<Lifetime::Kind>({"exponential", "weibull", "lognormal"}),
           "The distribution of a component's time from one fault of this class to its next. Its "
           "mean is the class's MTBF.")
      .required();
  record.key(
      "shape", &Lifetime::shape, type::number("0.2", "50"),
      "The shape of a Weibull lifetime. Below 1 young parts fail most, and above 1 old ones do.");
  record.key("sigma", &Lifetime::sigma, type::number("0.01", "4"),
             "The standard deviation of the lifetime's logarithm, for a lognormal lifetime.");
  record
      .key("age", &Lifetime::age, type::duration(),
           "The age of every component at the start of the run, or at the start of a `warmup` "
           "whose length is given.")
      .otherwise("the long-run mix of ages");
  Type<Lifetime> type = type::converted<Lifetime>(record.type(), complete);
  type.shape.replaces_with = "distribution";
  return type;
}

Type<Burst> burst_keys() {
  Record<Burst> record;
  record
      .key("size", &Burst::size, type::number("1", "10000"),
           "The mean number of faults in a burst, which is geometrically distributed up to the "
           "number of parts in `scope`. Bursts leave the class's MTBF as it is.")
      .required();
  record
      .key("within", &Burst::within, type::duration(),
           "The time that the faults of one burst are spread over.")
      .by_default("0s", assumed);
  record
      .key("scope", &Burst::scope, type::choice<BurstScope>({"domain", "pod", "building", "site"}),
           "The part of the fleet, around a burst's first fault, in which its other faults fall.")
      .by_default("building", assumed);
  return record.type();
}

Type<Straggler> straggler_keys() {
  Record<Straggler> record;
  record
      .key(
          "slowdown", &Straggler::slowdown, type::share("0.01%", "99%"),
          "The share of its speed that the whole job loses while it trains on the straggling part.")
      .required();
  record
      .key("found", &Straggler::found, type::distribution(),
           "The time from when a part begins to straggle until it is found and taken out.")
      .required();
  return record.type();
}

Type<Corruption> corruption_keys() {
  Record<Corruption> record;
  record
      .key("found", &Corruption::found, type::distribution(),
           "The time until silent corruption is found, and the job restarts from the last "
           "checkpoint before it began. The work since that checkpoint is lost even if the run "
           "ends first.")
      .required();
  return record.type();
}

Type<std::vector<RatePoint>> timeline_keys() {
  Record<RatePoint> record;
  record
      .key("at", &RatePoint::at, type::moment(),
           "The time from which this point's factor on the fault rate holds. A point at the start "
           "of the run also holds for the warm-up.")
      .required();
  record
      .key("scale", &RatePoint::scale, type::number("0", "1e6"),
           "The factor on the fault rate from this point of the timeline on. Before the first "
           "point the factor is 1.")
      .required();
  record
      .key("ramp", &RatePoint::ramp, type::flag(),
           "Whether the fault rate moves from the previous point to this one by a steady "
           "percentage a day, and not in one jump.")
      .by_default("false", no_basis);
  Type<RatePoint> point = record.type();
  point.shape.title = "point of a timeline";
  return type::list(std::move(point), 1000);
}

Type<Drift> drift_keys() {
  Record<Drift> record;
  record
      .key("sigma", &Drift::sigma, type::number("0.01", "2"),
           "How far the fault rate wanders, as the standard deviation of its logarithm. The mean "
           "rate stays as it is.")
      .required();
  record
      .key("period", &Drift::period, type::duration("1h"),
           "How long a high or low fault rate tends to last, as the drift's correlation time.")
      .by_default("14d", assumed);
  return record.type();
}

Type<Lemons> lemon_keys() {
  Record<Lemons> record;
  record
      .key("share", &Lemons::share, type::share(),
           "The share of all hosts that are lemons, which fail far more often than the others.")
      .by_default("1.5%", "assumed, as in Revisiting Reliability");
  record
      .key("factor", &Lemons::factor, type::number("1", "1e6"),
           "How many times as often a lemon has host and GPU faults as a sound host does. Sound "
           "hosts keep the classes' rates.")
      .required();
  record
      .key("cured", &Lemons::cured, type::share(),
           "The chance that a repair turns a lemon into a sound host.")
      .by_default("0%", assumed);
  return record.type();
}

}  // namespace racksim
