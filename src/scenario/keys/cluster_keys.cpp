// The keys under `platforms` and `cluster`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

constexpr int most_domains = 2'000'000;

Type<ColdReserve> cold_keys() {
  Record<ColdReserve> record;
  record
      .key("domains", &ColdReserve::domains, type::count_or_share(0, most_domains),
           "How many of each pool's spare domains are set aside as cold spares, as a count or a "
           "share.")
      .by_default("100%", no_basis)
      .labelled("Cold spare racks");
  record
      .key("bring_in", &ColdReserve::bring_in, type::duration(),
           "The time from a job's need for a domain until a cold spare is ready to stand in.")
      .required()
      .labelled("Time to bring in a cold spare");
  return record.type();
}

Type<Spares> spare_keys() {
  Record<Spares> record;
  record
      .key("gpus_per_domain", &Spares::gpus_per_domain, type::count(0, most_gpus_in_building),
           "The GPUs of each domain that the job leaves idle, to stand in for failed ones. The "
           "GPUs that it uses are its slice.")
      .otherwise("the platform's `spare_gpus`")
      .labelled("Spare GPUs a rack");
  record
      .key("domains", &Spares::domains, type::count_or_share(0, most_domains),
           "The number of whole spare domains, or their share of the active ones, rounded up. With "
           "`cluster.buildings`, each pool of spares keeps at least this many.")
      .by_default("2%", source::prometheus)
      .labelled("Spare racks");
  record
      .key("pool", &Spares::pool, type::choice<SparePool>({"building", "cluster"}),
           "Whether a spare domain stands in only within its own building, or anywhere in the "
           "cluster.")
      .by_default("building", assumed)
      .labelled("Pool of spares");
  record
      .key("shared", &Spares::shared, type::flag(),
           "Whether several jobs draw on the same spare domains. With `false`, each job gets its "
           "own part of them, by its size.")
      .by_default("true", assumed)
      .labelled("Spares shared by jobs");
  record
      .key("unit", &Spares::unit, type::choice<SpareUnit>({"host", "gpu"}),
           "Whether a GPU fault takes its whole host out of service, or only that GPU.")
      .by_default("host", assumed)
      .labelled("Unit of repair");
  record
      .key("power_gain", &Spares::power_gain, type::share("0%", "12.5%"),
           "The speed that a domain's working GPUs gain from the power of its idle ones, when 8 of "
           "72 are idle. Other numbers of idle GPUs are assumed to follow the same power law.")
      .by_default("0%", assumed)
      .labelled("Speed from idle GPUs' power");
  record
      .key("move_stop", &Spares::move_stop, type::duration(),
           "How long a job stands still to move off spare domains in another building that slow "
           "it. It applies under `pool: cluster`.")
      .by_default("1min", "assumed, as for a roll-out's move");
  record
      .key("cold", &Spares::cold, cold_keys(),
           "Cold spares, which are spare domains that are set aside and take time to bring in. "
           "They are called in once the other, warm spares are gone.")
      .labelled("Cold spares");
  return record.type();
}

Type<double> operations_a_second() {
  return type::quantity(Dimension::compute, "1FLOPS", "1000EFLOPS");
}

Type<Peaks> peak_keys() {
  Record<Peaks> record;
  for (const auto& [name, member] :
       {std::pair("bf16", &Peaks::bf16), {"fp8", &Peaks::fp8}, {"fp4", &Peaks::fp4}}) {
    record
        .key(name, member, operations_a_second(),
             std::string("The dense peak compute rate of one GPU in ") + name + " arithmetic.")
        .otherwise("the GPU lacks it");
  }
  return record.type();
}

Type<BuildingGroup> building_keys() {
  Record<BuildingGroup> record;
  record
      .key("name", &BuildingGroup::name, type::text(),
           "The name of this building, or group of buildings, in reports, scripted faults and a "
           "job's `buildings`.")
      .by_default("building", no_basis);
  record
      .key("count", &BuildingGroup::count, type::count(1, most_buildings),
           "The number of identical buildings that this entry stands for.")
      .by_default("1", no_basis)
      .labelled("Buildings");
  record
      .key("platform", &BuildingGroup::platform, type::name_in(builtin::platforms),
           "The platform, or kind of GPU hardware, that the building holds.")
      .otherwise("`cluster.platform`");
  record
      .key("domains", &BuildingGroup::domains, type::count(1, most_domains),
           "The number of NVLink domains in each building of this entry, spares included. A "
           "building holds at most 20,736 GPUs.")
      .required()
      .labelled("Racks in a building");
  record
      .key(
          "distance", &BuildingGroup::distance, type::distance(),
          "The length of fibre from the building to its hub in BAG, the network between buildings.")
      .otherwise("`cluster.bag.distance`")
      .labelled("Distance to the hub");
  record
      .key("hub", &BuildingGroup::hub, type::text(),
           "The name of the hub, out of `cluster.bag.hubs`, that the building is linked to.")
      .otherwise("the first hub");
  record
      .key("bandwidth", &BuildingGroup::bandwidth, type::bandwidth(),
           "The bandwidth of the link from the building to its hub, in each direction.")
      .otherwise("by oversubscription")
      .labelled("Bandwidth to the hub");
  record
      .key("planes", &BuildingGroup::planes, type::planes(),
           "The number of planes in the link from the building to its hub. Planes are equal parts "
           "of a link that fail independently.")
      .otherwise("`cluster.bag.planes`");
  record
      .key("fabric", &BuildingGroup::fabric, type::name_in(builtin::fabrics),
           "The name of the fabric, the network among the building's own GPUs.")
      .otherwise("`cluster.fabric`");
  record
      .key("in_service", &BuildingGroup::in_service, type::moment(),
           "When the building comes into service. A job with `gpus: fill` then grows into it.")
      .otherwise("from the start")
      .beyond_formulas()
      .labelled("Delivery");
  record
      .key("cooling", &BuildingGroup::cooling, type::choice<CoolingKind>(cooling_names()),
           "The kind of cooling that the building has. The top-level key `cooling` describes each "
           "kind.")
      .otherwise("`cluster.cooling`");
  record
      .key(
          "power_limit", &BuildingGroup::power_limit, type::rating("1W"),
          "The electrical limit on the building's peak draw. A lasting overload trips its breaker.")
      .otherwise("`power.limits.building`");
  return record.type();
}

}  // namespace

Type<Platform> platform_keys() {
  Record<Platform> record;
  record.key("description", &Platform::description, type::text(),
             "A note about the platform for people to read. It changes no result.");
  record.key(
      "based_on", &Platform::based_on, type::name_in(builtin::platforms),
      "The name of a built-in platform that supplies each key that this platform leaves out.");
  record
      .key("gpus_per_host", &Platform::gpus_per_host, type::count(1, 64),
           "The number of GPUs in one host, which is a compute tray or a server.")
      .required();
  record
      .key("hosts_per_domain", &Platform::hosts_per_domain, type::count(1, 1024),
           "The number of hosts in one domain, the group of GPUs that one NVLink network joins.")
      .required();
  record
      .key("nvlink_switches", &Platform::nvlink_switches, type::count(0, 1024),
           "The number of NVLink switch trays in a domain. A fault in any of them takes the domain "
           "out.")
      .by_default("0", no_basis);
  record
      .key("spare_gpus", &Platform::spare_gpus, type::count(0, most_gpus_in_building),
           "The GPUs of each domain that are usually left spare on this platform. Fault presets "
           "set their rates for a job that uses the rest.")
      .by_default("0", no_basis);
  record
      .key("speed", &Platform::speed, type::number("0.001", "1000"),
           "The training speed of one of the platform's GPUs, relative to a Catalina (GB200) GPU.")
      .by_default("1", assumed)
      .labelled("GPU speed");
  record
      .key("peak", &Platform::peak, peak_keys(),
           "The dense peak compute rate of one GPU at each precision that the platform supports. "
           "`job.model.mfu` is a share of these.")
      .otherwise(
          "Catalina's, or those of the built-in platform that it changes, scaled by `speed`");
  record
      .key("hbm", &Platform::hbm, type::quantity(Dimension::bytes, "1MB", "1PB"),
           "The size of one GPU's memory (HBM). The state of a `job.model` has to fit into that of "
           "the GPUs that hold it.")
      .by_default("192GB", "assumed, as Catalina's");
  record
      .key("scale_out", &Platform::scale_out, type::bandwidth(),
           "The bandwidth of one GPU's ports to its building's network.")
      .by_default("800Gb/s", source::prometheus);
  record.key("compute", &Platform::compute, operations_a_second(),
             "The dense peak compute rate of one GPU. Only serving jobs use it.");
  record.key("hbm_bandwidth", &Platform::hbm_bandwidth, type::bandwidth(),
             "The peak bandwidth of one GPU's memory (HBM). Only serving jobs use it.");
  record
      .key("power", &Platform::power, type::quantity(Dimension::power, "1W", "1GW"),
           "The power that one domain draws with all of its GPUs at full power.")
      .labelled("Power of a rack");
  record
      .key("price", &Platform::price, type::money(),
           "The rent for one GPU-hour on this platform. With it, results have the `cost` figures.")
      .labelled("Rent for a GPU-hour");
  record
      .key("purchase_price", &Platform::purchase_price, type::money(),
           "The price of buying one domain of this platform, which is written off over "
           "`cost.lifetime`. With it, results have the `cost` figures.")
      .labelled("Price of a rack");
  record.alternatives({"price", "purchase_price"});
  Type<Platform> type = record.type();
  type.shape.keeps_null = true;
  return type;
}

Type<Cluster> cluster_keys() {
  Record<Cluster> record;
  record
      .key("platform", &Cluster::platform, type::name_in(builtin::platforms),
           "The cluster's kind of GPU hardware. Name a built-in platform (see `racksim list`), its "
           "GPU, as in GB300, or an entry of `platforms`.")
      .by_default("clemente", assumed)
      .labelled("Platform");
  record
      .key("fabric", &Cluster::fabric, type::name_in(builtin::fabrics),
           "The network within each building. Name a built-in fabric or an entry of `fabrics`.")
      .by_default("nsf", "assumed: the later of Prometheus's two")
      .labelled("Network in a building");
  record
      .key("pod_domains", &Cluster::pod_domains, type::count(1, most_gpus_in_building),
           "The number of neighbouring domains in a pod, the group that one pod fault or firmware "
           "update takes out. Pods are counted afresh in each building.")
      .by_default("4", assumed)
      .labelled("Racks in a pod");
  record
      .key("nvlink_wait", &Cluster::nvlink_wait, type::share("0.1%"),
           "The share of a step in which GPUs wait for NVLink. That part takes longer while "
           "traffic is rerouted around a switch tray of their domain.")
      .by_default("10%", assumed);
  record
      .key("cooling", &Cluster::cooling, type::choice<CoolingKind>(cooling_names()),
           "The kind of cooling in each building that names none of its own.")
      .otherwise("the first kind that can cool the platform");
  record.key("spares", &Cluster::spares, spare_keys(),
             "The GPUs and whole domains that stand by to replace failed hardware.");
  record
      .key("buildings", &Cluster::buildings, type::list(building_keys(), most_buildings),
           "The buildings of a fleet whose size is given. Without this list, racksim sizes the "
           "fleet to fit the jobs.")
      .otherwise("as many as the job needs")
      .labelled("Buildings");
  record
      .key("bag", &Cluster::bag, bag_keys(),
           "The network between buildings, which Meta calls BAG (back-end aggregation).")
      .labelled("Network between buildings");
  record.key("storage", &Cluster::storage, storage_keys(),
             "The storage that checkpoints are written to and restored from. It sits at the first "
             "hub of the network between buildings.");
  return record.type();
}

}  // namespace racksim
