// What may follow a log's end. docs/forecasting.md gives the method.
#pragma once

#include <vector>

#include "traces/forecasting/bursts.hpp"
#include "traces/forecasting/repairs.hpp"
#include "traces/forecasting/wandering_level.hpp"
#include "traces/forecasting/weekly_rhythm.hpp"
#include "traces/outage_log.hpp"

namespace racksim {

struct Future {
  double rate_factor = 1;  // Both are against the recent part of the log.
  double repair_factor = 1;
  int outages = 0;
  int outside_bursts = 0;  // These come first.
  std::vector<LoggedOutage>
      down;  // These and the open ones, from the log's end. They have no hosts.
};

class Futures {
 public:
  // At least one outage has to begin within the log.
  Futures(const OutageLog& log, int hosts, Duration horizon);

  Future draw(std::uint64_t number) const;

  // The end of the log, from which the futures take their outages. Open ones have their likely
  // lengths, and the changes of level are evened out. It lacks the bursts.
  const OutageLog& recent() const { return recent_; }
  Duration span() const { return span_; }
  const Bursts& bursts() const { return bursts_; }
  // A horizon has the chance `risk` to see a return of the record that is among this largest share.
  double share_of_records_at(double risk) const;
  Duration block() const { return block_; }
  int open_outages() const { return static_cast<int>(repairs_.open().size()); }
  // How much longer an open outage may last: equally likely values, in order.
  std::vector<double> seconds_left_of_open() const;
  double usual_outages() const;

 private:
  Futures(const OutageLog& whole, SplitLog split, int hosts, Duration horizon);

  double draw_expected_outages(const Random& random) const;
  void add_outages(Future& future, const Random& random) const;
  void add_bursts(Future& future, const Random& random) const;

  Duration span_;
  Duration horizon_;
  Duration recent_from_;
  Duration block_;
  Periods periods_;
  WeeklyRhythm rhythm_;
  std::vector<WanderingLevel::Count> counts_;
  double most_in_period_;
  WanderingLevel rate_;
  Repairs repairs_;
  OutageLog recent_;
  Bursts bursts_;
};

}  // namespace racksim
