// The declarations of all scenario keys, a file for each section.
#pragma once

#include "scenario/builtins.hpp"
#include "scenario/scenario.hpp"
#include "scenario/schema/types.hpp"

namespace racksim {

Type<Platform> platform_keys();
Type<Cluster> cluster_keys();
Type<Fabric> fabric_keys();
Type<Optic> optic_keys();
Type<Bag> bag_keys();
Type<Storage> storage_keys();
Type<NeuralModel> model_keys();
Type<Faults> fault_keys();
Type<Lifetime> lifetime_keys();
Type<Burst> burst_keys();
Type<Straggler> straggler_keys();
Type<Corruption> corruption_keys();
Type<std::vector<RatePoint>> timeline_keys();
Type<Drift> drift_keys();
Type<Lemons> lemon_keys();
Type<Trace> trace_keys();
Type<RepairShop> shop_keys();
Type<Screening> screening_keys();
Type<Prediction> prediction_keys();
Type<Maintenance> maintenance_keys();
Type<Power> power_keys();
Type<Cooling> cooling_keys();
Type<Costs> cost_keys();
Type<Recovery> recovery_keys();
Type<Learners> learner_keys();
Type<Reinforcement> reinforcement_keys();
Type<Serving> serving_keys();
Type<std::vector<Job>> sole_job_keys();
Type<std::vector<Job>> shared_job_keys();
Type<SweepBlock> sweep_keys();
Type<std::vector<UncertainInput>> uncertain_keys();
Type<Today> today_keys();
Type<std::vector<Expectation>> expectation_keys();

namespace type {
Type<double> bandwidth();
Type<double> distance();
Type<int> planes();
}  // namespace type

// This upload time applies only to a job without a model, so it cannot be a plain default.
inline constexpr const char* usual_persist = "1min";

// The usual curve is a list, which a plain default cannot be.
inline constexpr const char* usual_power_curve =
    "[{power: 50%, speed: 65%}, {power: 66.7%, speed: 85%}, {power: 83.3%, speed: 95%}]";

// `extends` is resolved before any key is read, so it has no declaration.
inline constexpr const char* extends_help =
    "The scenario that this file starts from and changes: a built-in name, or a path from this "
    "file. A list of them is applied in order.";

// `sources` is taken out of each file before the files are merged, so it has no declaration.
inline constexpr const char* sources_help =
    "Notes on where this file's values are from, by their dotted keys. HTML reports show these "
    "notes, and never the file's comments.";

// The shape of a whole file, which reads into a Scenario.
const Shape& scenario_shape();

// The sources of defaults. docs/sources.md has them in full.
namespace source {
inline constexpr const char* prometheus = "Prometheus";
inline constexpr const char* sparing = "assumed, as in Sparing Strategies";
}  // namespace source

}  // namespace racksim
