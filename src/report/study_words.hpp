// The sentences and tables that the reports of studies share. A table's first row is its header.
#pragma once

#include <string>
#include <vector>

#include "report/text/text_layout.hpp"
#include "study/comparison.hpp"
#include "study/optimization.hpp"
#include "study/ranking.hpp"
#include "study/sensitivity.hpp"

namespace racksim {

std::string deciding_figure(const Result& base, const Result& other);
std::string answer_of(const Contender& base, const Contender& other);
Rows comparison_rows(const Result& base, const Result& other);
// Where the pairs do not agree on one, the figure that all of them have.
std::string figure_for_all(const std::vector<Contender>& contenders);
std::string answer_of(const Ranking& ranking);
Rows ranking_rows(const Ranking& ranking);
// A sentence on how the runs of a comparison were made.
std::string pairing_of(const Result& any);

// A sentence on those that show no clear effect, or nothing.
std::string unclear_inputs(const Sensitivity& sensitivity);

// What a table of these points shows, the most telling first.
std::vector<std::string> usual_figures(const std::vector<Point>& points);
std::vector<Statistic> led_by(const Statistic& leading, const std::vector<Point>& points);
// Adds the spares and buildings that the points really have, where their keys do not tell.
std::vector<Statistic> with_hardware(std::vector<Statistic> statistics, const Grid& grid,
                                     const std::vector<Point>& points);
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
// Groups of points, each under its heading.
std::vector<std::pair<std::string, std::vector<Point>>> findings_of(const Goal& goal,
                                                                    const Optimization& found);
// "winner", "tie", "unconfirmed", "borderline", "feasible", "infeasible" or "invalid".
std::string verdict_on(const Point& point, const Goal& goal, const Optimization& found);

}  // namespace racksim
