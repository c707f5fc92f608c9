// The keys under `job.model`.
#include "scenario/keys/keys.hpp"

namespace racksim {

Type<NeuralModel> model_keys() {
  const auto many = type::quantity(Dimension::amount, "1", "1e18");
  Record<NeuralModel> record;
  record
      .key("parameters", &NeuralModel::parameters, many,
           "The total number of the model's parameters, as in 405B or 1T.")
      .required();
  record
      .key("active_parameters", &NeuralModel::active_parameters, many,
           "The number of parameters that work on each token, which in a mixture of experts is "
           "less than the total.")
      .otherwise("all");
  record
      .key("tokens_per_step", &NeuralModel::tokens_per_step, many,
           "The number of tokens that the whole job processes in one training step.")
      .required();
  record
      .key("precision", &NeuralModel::precision, type::choice<Precision>(precision_names()),
           "The number format of the model's weights and arithmetic. The platform needs a `peak` "
           "for that format.")
      .by_default("bf16", assumed);
  record
      .key("mfu", &NeuralModel::mfu, type::share("0.1%"),
           "The model FLOPs utilisation, which is the share of its dense peak that a GPU reaches "
           "while it computes. A given value holds on every platform.")
      .otherwise("40% on Catalina (assumed), and on each other platform what keeps its `speed`");
  record
      .key("gpus", &NeuralModel::gpus, type::count(1, most_gpus),
           "The number of GPUs that one copy of the model is spread over.")
      .otherwise("the fewest whole slices whose HBM holds its state (assumed)");
  record
      .key("gradient_bytes", &NeuralModel::gradient_bytes, type::number("0.01", "16"),
           "The bytes of gradient for each parameter, which the model's copies exchange in each "
           "step.")
      .by_default("2", assumed);
  record
      .key("optimizer_bytes", &NeuralModel::optimizer_bytes, type::number("0", "64"),
           "The bytes of optimiser state for each parameter, which count towards the size of the "
           "model's state.")
      .by_default("12", "assumed: Adam with master weights, in 32 bits");
  record
      .key("overlap", &NeuralModel::overlap, type::share(),
           "The share of a step's compute time during which gradients can be exchanged without "
           "delaying the step.")
      .by_default("2/3", "assumed: the backward pass");
  record
      .key("buckets", &NeuralModel::buckets, type::count(1, 100'000),
           "The number of all-reduces, one after the other, that exchange a step's gradients. Each "
           "pays the network's latency, and the last never overlaps compute.")
      .by_default("128", "assumed: one a layer");
  record
      .key("sync_every", &NeuralModel::sync_every, type::count(1, 1'000'000),
           "Buildings exchange gradients with each other only once in this many steps.")
      .by_default("1", no_basis);
  return record.type();
}

}  // namespace racksim
