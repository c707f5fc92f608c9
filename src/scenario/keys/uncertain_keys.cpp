// The keys under `uncertain` and `today`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

// Values stay as they are written. Each is read in the unit of the key that it is for.
Type<UncertainInput> range_keys() {
  Record<UncertainInput> record;
  record.key("low", &UncertainInput::low, type::text(),
             "The low end of the range, in the key's unit or as a factor on its stated value, such "
             "as `0.5x`. It is the P5 of a lognormal, or the least of a uniform distribution.");
  record.key("high", &UncertainInput::high, type::text(),
             "The high end of the range. It is the P95 of a lognormal, or the most of a uniform "
             "distribution.");
  record
      .key("distribution", &UncertainInput::spread,
           type::choice<UncertainInput::Spread>({"lognormal", "uniform"}),
           "How the input is spread between `low` and `high`.")
      .otherwise("`lognormal`");
  record.key("values", &UncertainInput::values, type::list(type::text(), 100'000),
             "The values that the input may have, each as likely, in place of `low` and `high`.");
  for (const char* key : {"low", "high", "distribution"}) record.alternatives({"values", key});
  record
      .key("group", &UncertainInput::group, type::text(),
           "A name for inputs that move together. In each draw they are at the same percentile of "
           "their ranges, or at the same place in their `values`.")
      .otherwise("it is drawn on its own");
  Type<UncertainInput> type = record.type();
  type.shape.replaced_by_several = true;
  return type;
}

}  // namespace

Type<std::vector<UncertainInput>> uncertain_keys() {
  auto type = type::named(range_keys(), 1000);
  type.shape.dotted_names = true;
  return type;
}

Type<Today> today_keys() {
  Record<Today> record;
  record
      .key("hosts_down", &Today::hosts_down, type::count(0, most_gpus),
           "The number of hosts that are under repair as the run starts, beside those in "
           "`domains_down`. Each run picks them at random.")
      .by_default("0", no_basis)
      .labelled("Hosts down today");
  record
      .key("domains_down", &Today::domains_down, type::count(0, most_gpus),
           "The number of whole domains that are under repair as the run starts.")
      .by_default("0", no_basis)
      .labelled("Racks down today");
  record.key("time_left", &Today::time_left, type::distribution(),
             "How much longer each of `hosts_down` stays down. Without it, that follows from the "
             "scenario's repair times.");
  return record.type();
}

}  // namespace racksim
