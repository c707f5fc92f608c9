// The keys under a job's `rl` and `serving`.
#include "scenario/keys/keys.hpp"

namespace racksim {
namespace {

Type<double> bytes_of_ad() {
  return type::quantity(Dimension::bytes, "0B", "1TB");
}

Type<Experts> expert_keys() {
  Record<Experts> record;
  record
      .key("count", &Experts::count, type::count(1, 1'000'000),
           "The number of experts in the scoring model's mixture of experts.")
      .required();
  record
      .key("active", &Experts::active, type::count(1, 1'000'000),
           "The number of experts that run to score one ad.")
      .required();
  return record.type();
}

Type<Scoring> scoring_keys() {
  Record<Scoring> record;
  record
      .key("flops", &Scoring::flops, type::quantity(Dimension::amount, "1", "1e15"),
           "The floating-point operations that scoring one ad takes, if the whole model runs.")
      .required();
  record
      .key("experts", &Scoring::experts, expert_keys(),
           "Makes the scoring model a mixture of experts, so that only the active experts' share "
           "of `flops` is computed.")
      .otherwise("dense");
  record
      .key("input", &Scoring::input_bytes, bytes_of_ad(),
           "The bytes that scoring reads from GPU memory (HBM) for each ad.")
      .by_default("0B", no_basis);
  record
      .key("intermediate", &Scoring::intermediate_bytes, bytes_of_ad(),
           "The bytes of intermediate tensors for each ad, which separate kernels write to GPU "
           "memory (HBM) and read back.")
      .by_default("0B", no_basis);
  record
      .key("fused", &Scoring::fused, type::flag(),
           "Whether scoring runs as one fused kernel, which keeps the `intermediate` tensors out "
           "of GPU memory.")
      .by_default("false", no_basis);
  return record.type();
}

Type<Matching> matching_keys() {
  Record<Matching> record;
  record
      .key("place", &Matching::place, type::choice<MatchingPlace>({"box", "remote"}),
           "Whether index matching runs in the serving box itself, or on remote hosts.")
      .by_default("box", "Andromeda, in 2026");
  record
      .key("flops", &Matching::flops, type::quantity(Dimension::amount, "0", "1e15"),
           "The floating-point operations that index matching takes for each ad, when it runs in "
           "the box.")
      .by_default("0", no_basis);
  record
      .key("hbm", &Matching::hbm_bytes, bytes_of_ad(),
           "The bytes of GPU memory (HBM) traffic that index matching causes for each ad, when it "
           "runs in the box.")
      .by_default("0B", no_basis);
  record
      .key("link", &Matching::link_bytes, bytes_of_ad(),
           "The bytes that cross a box's network link for each ad, when index matching is remote.")
      .by_default("0B", no_basis);
  return record.type();
}

Type<Efficiency> efficiency_keys() {
  Record<Efficiency> record;
  record
      .key("compute", &Efficiency::compute, type::share("0.01%"),
           "The share of the platform's peak `compute` that a serving box reaches.")
      .by_default("50%", assumed);
  record
      .key("hbm", &Efficiency::hbm, type::share("0.01%"),
           "The share of the platform's peak `hbm_bandwidth` that a serving box reaches.")
      .by_default("80%", assumed);
  record
      .key(
          "link", &Efficiency::link, type::share("0.01%"),
          "The share of the platform's network bandwidth, `scale_out`, that a serving box reaches.")
      .by_default("90%", assumed);
  return record.type();
}

Type<AdDemand> demand_keys() {
  Record<AdDemand> record;
  record
      .key("peak", &AdDemand::peak, type::quantity(Dimension::amount, "1", "1e21"),
           "The peak demand in ads a second, for all serving boxes together.")
      .required();
  record
      .key("daily", &AdDemand::daily, type::list(type::share(), 288),
           "The demand at even intervals of a day, as shares of the peak, with straight lines "
           "between them. The run begins at the first.")
      .otherwise("always the peak");
  return record.type();
}

Type<Latency> latency_keys() {
  Record<Latency> record;
  record
      .key("target", &Latency::target, type::duration("1us", "1h"),
           "The mean latency of requests that the serving job aims to stay within.")
      .by_default("10ms", "assumed: Andromeda answers \"within milliseconds\"");
  record
      .key("fixed", &Latency::fixed, type::duration("0s", "1h"),
           "The part of each request's latency that comes on top of scoring and does not depend on "
           "the load.")
      .by_default("1ms", assumed);
  record
      .key("request", &Latency::request, type::quantity(Dimension::amount, "1", "1e15"),
           "The number of ads that one box scores for one request.")
      .by_default("100k", assumed);
  return record.type();
}

}  // namespace

Type<Reinforcement> reinforcement_keys() {
  Record<Reinforcement> record;
  record
      .key(
          "workers", &Reinforcement::workers, type::count(1, most_gpus),
          "The number of rollout workers, which generate the samples that the trainer learns from.")
      .required()
      .labelled("Rollout workers");
  record
      .key("worker_gpus", &Reinforcement::worker_gpus, type::count(1, most_gpus),
           "The number of GPUs in each rollout worker.")
      .required();
  record
      .key("batch", &Reinforcement::batch, type::duration("1us"),
           "How long one worker alone would need to generate the rollouts for one training step.")
      .required();
  record
      .key("rollout", &Reinforcement::rollout, type::duration(),
           "How long one rollout takes. A worker that fails loses half of that time's work.")
      .by_default("2min", assumed);
  record
      .key("staleness", &Reinforcement::staleness, type::count(1, 1'000'000),
           "The most training steps by which the weights behind a batch may lag the trainer's. It "
           "limits the length of the queue of batches.")
      .by_default("8", assumed);
  record
      .key("weights", &Reinforcement::weights, type::quantity(Dimension::bytes, "0B", "1000PB"),
           "The size of the weights that the trainer broadcasts to the workers, and that a "
           "restarted worker fetches.")
      .otherwise("those of `model`, or nothing");
  record
      .key("broadcast_every", &Reinforcement::broadcast_every, type::count(1, 1'000'000),
           "The number of training steps between broadcasts of the weights to the workers.")
      .by_default("1", assumed);
  record
      .key("restart", &Reinforcement::restart, type::duration(),
           "The time to bring one rollout worker up again after a fault. Fetching the weights adds "
           "to it.")
      .by_default("3min", assumed);
  return record.type();
}

Type<Serving> serving_keys() {
  Record<Serving> record;
  record
      .key("boxes", &Serving::boxes, type::count(1, most_gpus),
           "The number of boxes, which are hosts that each serve requests on their own.")
      .required()
      .labelled("Serving boxes");
  record.key("scoring", &Serving::scoring, scoring_keys(),
             "The compute and the memory traffic that the model takes to score one ad.");
  record.key("matching", &Serving::matching, matching_keys(),
             "Where the step that picks candidate ads (index matching and top-K) runs, and what it "
             "takes for each ad.");
  record.key("efficiency", &Serving::efficiency, efficiency_keys(),
             "The shares of its peak compute, memory bandwidth and network bandwidth that a "
             "serving box reaches.");
  record.key("demand", &Serving::demand, demand_keys(),
             "The ads a second that the job is asked to score, over the course of a day.");
  record.key("latency", &Serving::latency, latency_keys(),
             "What a request's latency is made of, and the target for it.");
  return record.type();
}

}  // namespace racksim
