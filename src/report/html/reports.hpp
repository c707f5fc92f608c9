// The HTML report of each command. `command` is the words after the program's name.
#pragma once

#include <string>
#include <vector>

#include "report/html/chart.hpp"
#include "report/studies.hpp"
#include "run/history.hpp"
#include "traces/fitting/fit.hpp"
#include "traces/forecasting/forecast.hpp"

namespace racksim {

using CommandWords = std::vector<std::string>;

std::string run_html(const Result& result, const History& history, const CommandWords& command);
std::string compare_html(const std::vector<Contender>& contenders, const Ranking& ranking,
                         const CommandWords& command);
// `named` is what the charts lead with, in place of the usual figure.
std::string sweep_html(const Sweep& sweep, const std::vector<Point>& points,
                       const std::optional<Statistic>& named, const CommandWords& command);
std::string optimize_html(const Sweep& sweep, const Goal& goal, const Optimization& found,
                          const CommandWords& command);
std::string provision_html(const Provision& provision, const CommandWords& command);
std::string sensitivity_html(const Scenario& scenario, const Sensitivity& sensitivity,
                             const CommandWords& command);
std::string forecast_html(const OutageLog& log, const Forecast& forecast,
                          const CommandWords& command);
Chart fan_chart(const OutageLog& log, const Forecast& forecast);
std::string fit_html(const OutageLog& log, const Fit& fit, const OutageLog& simulated,
                     const CommandWords& command);

}  // namespace racksim
