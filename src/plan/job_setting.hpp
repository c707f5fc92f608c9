// One holder of a job, with all that its rules are worked out from.
#pragma once

#include "topology/site.hpp"

namespace racksim {

struct JobSetting {
  const Scenario& scenario;
  const Job& job;
  const Layout& layout;
  const Site& site;
  HolderId holder;

  const Holding& holding() const { return layout.holdings[holder]; }
};

}  // namespace racksim
