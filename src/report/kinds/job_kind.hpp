// What the reports say of a job that depends on its kind. The defaults are those of training.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/html/history_charts.hpp"
#include "results/result.hpp"
#include "scenario/yaml/json.hpp"

namespace racksim {

class JobKind {
 public:
  virtual ~JobKind() = default;

  // As JSON spells it.
  virtual std::string name() const { return "training"; }

  // These tell of one job beside any others.
  virtual std::string text_section(const Result& /*result*/, const JobPlan& /*job*/) const {
    return "";
  }
  virtual std::string paragraph(const Result& /*result*/, const JobPlan& /*job*/) const {
    return "";
  }
  virtual void add_history(HistoryCharts& /*charts*/, const JobPlan& /*job*/,
                           const JobHistory& /*history*/) const {}
  // To an object that has this job's figures.
  virtual void add_fields(Json& /*json*/, const JobPlan& /*job*/) const {}
  virtual double batch_seconds(const JobPlan& /*job*/) const { return 0; }

  // The rest is for a run that this kind leads. Where they give nothing, goodput tells of the run.
  virtual bool goes_by_goodput() const { return true; }
  virtual std::optional<std::string> answer(const Result& /*result*/) const { return {}; }
  virtual std::vector<Tile> tiles(const Result& /*result*/) const { return {}; }
  virtual std::string figure_to_spread() const { return "goodput"; }
  virtual std::string figure_to_rank_inputs() const { return "goodput"; }
  virtual std::optional<std::string> deciding_figure(const Result& /*base*/,
                                                     const Result& /*other*/) const {
    return {};
  }
};

const JobKind& kind_of(const Job& job);
// That of the only job. Several are told of as training is.
const JobKind& leading_kind(const Scenario& scenario);

// Each has a file of its own.
const JobKind& rl_kind();
const JobKind& serving_kind();

}  // namespace racksim
