// The sentences and tables of sweep, optimize and provision. A table's first row is its header.
#pragma once

#include <string>
#include <vector>

#include "report/text/text_layout.hpp"
#include "study/search/provisioning.hpp"

namespace racksim {

// What a table of these points shows, the most telling first.
std::vector<std::string> usual_figures(const std::vector<Point>& points);
std::vector<Statistic> led_by(const Statistic& leading, const std::vector<Point>& points);
// Adds the spares and buildings that the points really have, where their keys do not tell.
std::vector<Statistic> with_hardware(std::vector<Statistic> statistics, const Grid& grid,
                                     const std::vector<Point>& points);
// Adds the cost of an hour where there are prices, and the time short of hardware where it varies.
std::vector<Statistic> with_cost_and_shortage(std::vector<Statistic> statistics,
                                              const std::vector<Point>& points);
std::string currency_of(const std::vector<Point>& points);
// The figure by which one of them is the best.
std::string leading_figure(const std::vector<Point>& points);
// The valid ones, less those whose serving drops clearly more demand beside other jobs.
std::vector<const Point*> serving_most(const std::vector<Point>& points);
std::string show_statistic(const Statistic& statistic, const Summary& summary);
Rows point_rows(const Grid& grid, const std::vector<Point>& points,
                const std::vector<Statistic>& statistics);
std::vector<std::string> invalid_points(const Grid& grid, const std::vector<Point>& points);

std::vector<Statistic> statistics_of(const Goal& goal, const std::vector<Point>& points);
std::string answer_of(const Grid& grid, const Goal& goal, const Optimization& found);
// The winner, or else the first valid point.
const Point& point_to_show(const Optimization& found);
// Groups of points, each under its heading.
std::vector<std::pair<std::string, std::vector<Point>>> findings_of(const Goal& goal,
                                                                    const Optimization& found);
// "winner", "tie", "unconfirmed", "borderline", "feasible", "infeasible", "skipped" or "invalid".
std::string verdict_on(const Point& point, const Goal& goal, const Optimization& found);

std::string answer_of(const Provision& provision);
// A sentence on why the winner won.
std::string reason_of(const Provision& provision);
std::vector<Statistic> statistics_of(const Provision& provision);
Rows step_rows(const Provision& provision);

}  // namespace racksim
