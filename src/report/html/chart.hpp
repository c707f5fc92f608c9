// A chart as data, which charts.js draws. Values are as in the JSON result: a share is a fraction.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/yaml/json.hpp"

namespace racksim {

// The palette is in charts.js. A series without a tone gets the next free colour.
enum class Tone { automatic, good, loss, neutral };

// The palette has so many colours.
inline constexpr std::size_t most_series = 7;

struct ChartAxis {
  std::string title;  // With its unit.
  bool is_share = false;
  std::vector<std::string> labels;  // If it has categories.
  std::optional<double> min;
  std::optional<double> max;
};

// What a kind of chart does not use stays empty. Unknown values leave a gap.
struct Series {
  std::string label;
  std::vector<double> values;
  std::vector<double> positions;  // Along the other axis, if that is no list of categories.
  std::vector<double> starts;     // Of bars that do not begin at 0.
  std::vector<double> lows;       // These two are whiskers on bars, and a band round a line.
  std::vector<double> highs;
  std::vector<std::string> texts;  // Beside each bar, or in each cell.
  std::vector<Tone> tones;         // One for the series, or one for each bar.
  bool is_reference = false;       // A dashed line.
};

struct ChartMark {
  double x = 0;
  double y = 0;
  std::string text;
};

struct Chart {
  enum class Kind {
    bars,     // Across, one or more for each label of y.
    columns,  // Upright and stacked, each as wide as the gap between positions.
    lines,
    heat  // A series is a row, and both axes have labels.
  };

  // Which points of a line are joined. Those of choices without an order are not.
  enum class Joins { none, neighbours, across_gaps };

  std::string id;
  Kind kind = Kind::lines;
  ChartAxis x;
  ChartAxis y;
  std::vector<Series> series;
  std::optional<ChartMark> mark;
  ChartAxis colour;  // Of a heat map.
  Joins joins = Joins::neighbours;
};

Json to_json(const Chart& chart);

// Safe inside a script element.
std::string charts_json(const std::vector<Chart>& charts);

}  // namespace racksim
