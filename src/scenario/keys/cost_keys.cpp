// The keys under `cost`.
#include "scenario/keys/keys.hpp"

namespace racksim {

Type<Costs> cost_keys() {
  Record<Costs> record;
  record.key("currency", &Costs::currency, type::text(),
             "The currency that all prices are in, such as USD. Reports show it beside each sum.");
  record
      .key("billed", &Costs::billed, type::choice<Billed>({"fleet", "job"}),
           "What the bill is for: the whole fleet with its spares and repairs, or only the job's "
           "GPUs, as in a cloud contract.")
      .by_default("fleet", assumed)
      .labelled("Billed for");
  record
      .key(
          "credit", &Costs::credit, type::share(),
          "The share of a job's bill that its provider refunds for the time in which the job lacks "
          "a domain. It applies under `billed: job`.")
      .by_default("0%", no_basis)
      .labelled("Credit for time short of hardware");
  record
      .key("lifetime", &Costs::lifetime, type::duration("1d"),
           "The time over which bought domains and the stock of parts are written off evenly.")
      .by_default("5y", assumed)
      .labelled("Write-off time");
  record
      .key("crew_hour", &Costs::crew_hour, type::money(),
           "The price of one repair crew for an hour of its shift. Without a number of "
           "`faults.shop.crews`, only the hours of work are paid.")
      .otherwise("not counted")
      .labelled("Price of a crew-hour");
  record
      .key("kwh", &Costs::kwh, type::money(),
           "The price of a kilowatt-hour of the site's energy. It needs the key `power`.")
      .otherwise("not counted")
      .labelled("Price of a kWh");
  return record.type();
}

}  // namespace racksim
