// The workbook of each command, as the bytes of its file. `command` is the words after the
// program's name.
#pragma once

#include <string>
#include <vector>

#include "report/studies.hpp"

namespace racksim {

std::string run_xlsx(const Result& result, const std::vector<std::string>& command);
std::string compare_xlsx(const std::vector<Contender>& contenders, const Ranking& ranking,
                         const std::vector<std::string>& command);
std::string sweep_xlsx(const Sweep& sweep, const std::vector<Point>& points,
                       const std::optional<Statistic>& named,
                       const std::vector<std::string>& command);
std::string optimize_xlsx(const Sweep& sweep, const Goal& goal, const Optimization& found,
                          const std::vector<std::string>& command);
std::string provision_xlsx(const Provision& provision, const std::vector<std::string>& command);
std::string sensitivity_xlsx(const Scenario& scenario, const Sensitivity& sensitivity,
                             const std::vector<std::string>& command);

}  // namespace racksim
