// The keys under `fabrics`, `optics`, `cluster.bag` and `cluster.storage`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Type<double> oversubscription() {
  return type::number("1", "1e9");
}

Type<HubLink> link_keys() {
  Record<HubLink> record;
  record
      .key("name", &HubLink::name, type::text(),
           "The name of the link between hubs, in reports and scripted faults.")
      .otherwise("FROM-TO");
  record.key("from", &HubLink::from, type::text(), "The name of the hub at one end of the link.")
      .required();
  record
      .key("to", &HubLink::to, type::text(),
           "The name of the hub that the link joins to the hub in `from`.")
      .required();
  record
      .key("bandwidth", &HubLink::bandwidth, type::bandwidth(),
           "The bandwidth of the link between the two hubs, in each direction.")
      .required();
  record
      .key("distance", &HubLink::distance, type::distance(),
           "The length of fibre between the two hubs.")
      .required();
  record
      .key("planes", &HubLink::planes, type::planes(),
           "The number of planes in the link between the two hubs. Planes are equal parts of a "
           "link that fail independently.")
      .otherwise("`cluster.bag.planes`");
  return record.type();
}

}  // namespace

Type<double> type::bandwidth() {
  return quantity(Dimension::bandwidth, "1kB/s", "1000PB/s");
}

Type<double> type::distance() {
  return quantity(Dimension::distance, "0km", "40000km");
}

Type<int> type::planes() {
  return count(1, 256);
}

Type<Fabric> fabric_keys() {
  Record<Fabric> record;
  record.key("description", &Fabric::description, type::text(),
             "A note about the fabric for people to read. It changes no result.");
  record.key("based_on", &Fabric::based_on, type::name_in(builtin::fabrics),
             "The name of a built-in fabric that supplies each key that this fabric leaves out.");
  record
      .key("tiers", &Fabric::tiers, type::count(1, 5),
           "The number of tiers of switches in the fabric's Clos network.")
      .required();
  record
      .key("switch_ports", &Fabric::switch_ports, type::count(4, 4096),
           "The number of 800G ports on each of the fabric's switches.")
      .required();
  record
      .key("oversubscription", &Fabric::oversubscription, oversubscription(),
           "The total bandwidth of a building's GPUs, divided by the fabric's bandwidth above its "
           "first tier of switches.")
      .required();
  record
      .key("bag_oversubscription", &Fabric::bag_oversubscription, oversubscription(),
           "The total bandwidth of a building's GPUs, divided by that of its link to BAG, the "
           "network between buildings.")
      .required();
  record
      .key("efficiency", &Fabric::efficiency, type::share("1%"),
           "The share of the fabric's bandwidth that traffic can use, given how well it balances "
           "load.")
      .required();
  record
      .key("rerouted", &Fabric::rerouted, type::share(),
           "The share of faults in its optics and switches that the fabric routes around without "
           "interrupting the job.")
      .required();
  record
      .key("paths", &Fabric::paths, type::count(2, 4096),
           "The number of paths through the fabric that a domain's traffic is spread over. A "
           "failed optic or switch takes one away.")
      .required();
  Type<Fabric> type = record.type();
  type.shape.keeps_null = true;
  return type;
}

Type<Optic> optic_keys() {
  Record<Optic> record;
  record.key("description", &Optic::description, type::text(),
             "A note about the optic for people to read. It changes no result.");
  record.key("based_on", &Optic::based_on, type::name_in(builtin::optics),
             "The name of a built-in optic that supplies each key that this optic leaves out.");
  record
      .key("reach", &Optic::reach, type::quantity(Dimension::distance, "1m", "40000km"),
           "The longest fibre that the optic can drive. Each link gets the optic with the shortest "
           "reach that covers it.")
      .required();
  record
      .key("mtbf", &Optic::mtbf_seconds, type::quantity(Dimension::time, "1ms", "1e12y"),
           "The mean time between faults of one such optic. It is used by a fault class with "
           "`component: optic` that gives no rate of its own.")
      .required();
  Type<Optic> type = record.type();
  type.shape.keeps_null = true;
  return type;
}

Type<Bag> bag_keys() {
  Record<Bag> record;
  record
      .key("distance", &Bag::distance, type::distance(),
           "The length of fibre from a building to its hub, for buildings that give no `distance` "
           "of their own.")
      .by_default("2km", "assumed: the shortest reach that Prometheus reports")
      .labelled("Distance between buildings");
  record
      .key("oversubscription", &Bag::oversubscription, oversubscription(),
           "The total bandwidth of a building's GPUs, divided by that of its link to the hub. It "
           "sizes the links of buildings that give no `bandwidth`.")
      .otherwise("the fabric's `bag_oversubscription`");
  record
      .key("planes", &Bag::planes, type::planes(),
           "The number of planes in each link to or between hubs that gives none of its own. "
           "Planes are equal parts of a link that fail independently.")
      .by_default("8", assumed);
  record
      .key("rerouted", &Bag::rerouted, type::share(),
           "The share of faults in the network between buildings that it routes around without "
           "interrupting the job. Rerouting needs a path that is left.")
      .by_default("100%", assumed);
  record
      .key("switch_ports", &Bag::switch_ports, type::count(4, 100'000),
           "The number of 800G ports on each switch chassis of a hub. It serves to count the "
           "switches.")
      .by_default("576", assumed);
  record
      .key("hubs", &Bag::hubs, type::list(type::text(), most_hubs),
           "The names of the hubs, the switching centres that buildings are linked to. Checkpoint "
           "storage is at the first.")
      .otherwise("one, named `hub`");
  record.key("links", &Bag::links, type::list(link_keys(), 1000),
             "The links that join hubs to each other.");
  return record.type();
}

Type<Storage> storage_keys() {
  Record<Storage> record;
  record
      .key("bandwidth", &Storage::bandwidth, type::bandwidth(),
           "The bandwidth of checkpoint storage for writing. It has as much again for reading.")
      .by_default("2TB/s", "assumed, as in Llama 3")
      .labelled("Storage bandwidth");
  return record.type();
}

}  // namespace racksim
