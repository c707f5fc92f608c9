// The reports of compare, sweep, optimize, provision and sensitivity.
#pragma once

#include <string>
#include <vector>

#include "study/comparison.hpp"
#include "study/ranking.hpp"
#include "study/search/provisioning.hpp"
#include "study/sensitivity.hpp"

namespace racksim {

std::string compare_text(const Contender& base, const Contender& other, const Ranking& ranking);
std::string ranking_text(const Ranking& ranking);
// The first is the base.
std::string compare_json(const std::vector<Contender>& contenders, const Ranking& ranking);
std::string compare_csv(const std::vector<Contender>& contenders, const Ranking& ranking);

std::string sweep_text(const Grid& grid, const std::vector<Point>& points,
                       const std::optional<Statistic>& leading = {});
std::string sweep_json(const Grid& grid, const std::vector<Point>& points);
std::string sweep_csv(const Grid& grid, const std::vector<Point>& points);

std::string optimize_text(const Grid& grid, const Goal& goal, const Optimization& found);
std::string optimize_json(const Grid& grid, const Goal& goal, const Optimization& found);
// The sweep's, with a column for the verdict.
std::string search_csv(const Grid& grid, const Goal& goal, const Optimization& found,
                       const std::vector<Point>& points);

std::string provision_text(const Provision& provision);
std::string provision_json(const Provision& provision);

std::string sensitivity_text(const Sensitivity& sensitivity);
std::string sensitivity_json(const Sensitivity& sensitivity);
std::string sensitivity_csv(const Sensitivity& sensitivity);

}  // namespace racksim
