#include <fmt/format.h>

#include "base/text.hpp"
#include "report/calibration_report.hpp"
#include "report/outlook_words.hpp"
#include "report/text/run_text.hpp"

namespace racksim {
namespace {

std::string history_text(const ReadHistory& history) {
  const JobHistoryModel& model = history.model;
  const auto spelled = [](double seconds) { return round_quantity(seconds, Dimension::time); };
  Rows rows{{"cause", "interruptions", "MTBI, GPU-hours", "P5 to P95", "mean stop"}};
  std::vector<std::string> unknown_causes;
  std::int64_t interruptions = 0;
  for (const HistoricCause& cause : model.causes) {
    rows.push_back(
        {shortened(cause.name, 18), with_commas(cause.interruptions),
         readable(cause.mtbi_gpu_hours),
         round_quantity(cause.mtbi_gpu_hours / cause.rate_factors.high, Dimension::amount) +
             " to " +
             round_quantity(cause.mtbi_gpu_hours / cause.rate_factors.low, Dimension::amount),
         spelled(cause.mean_stop_seconds)});
    if (!cause.is_known) unknown_causes.push_back(quote(cause.name));
    interruptions += cause.interruptions;
  }
  std::string notes =
      "These replace the scenario's faults. Work that is lost since a checkpoint comes on top of a "
      "stop.";
  if (!unknown_causes.empty()) {
    notes += " Assumed to take no hardware out: " + join(unknown_causes, ", ") + ".";
  }
  return wrap(fmt::format("{} of a job of {} in {}: one in {} GPU-hours, for {} on average and {} "
                          "of the time",
                          counted(interruptions, "interruption"), counted(model.gpus, "GPU"),
                          spelled(to_seconds(history.log.span)), readable(model.mtbi_gpu_hours),
                          spelled(model.mean_stop_seconds), percent(model.stopped_share, 1)),
              "") +
         reading_text(history.log) + "\n" + columns(rows, "lrrrr") + "\n" + wrap(notes, "") + "\n";
}

std::string observed_table(const Calibration& calibration, const std::optional<Result>& rerun) {
  Rows rows{{"", "observed", "P5 to P95 before", rerun ? "and after" : ""}};
  for (const ObservedFigure& observed : calibration.observed) {
    const std::string& figure = observed.figure;
    const auto show = [&](double low, double high) {
      return show_figure(low, figure) + " to " + show_figure(high, figure);
    };
    const Range before = calibration.figures_drawn[rows.size() - 1];
    rows.push_back({figure, show_figure(observed.value, figure), show(before.low, before.high)});
    if (!rerun) continue;
    const Estimate after = rerun->figure(in_outlook(figure));
    rows.back().push_back(show(after.p5, after.p95));
  }
  return columns(rows, "lrrr");
}

std::string inputs_text(const Calibration& calibration) {
  const auto show = [](const std::array<RangeValue, 3>& spread) {
    return show_drawn(spread[0]) + " to " + show_drawn(spread[2]);
  };
  std::string text;
  for (const auto& [verdict, heading] :
       {std::pair("pinned", "Pinned by the observations"),
        {"narrowed", "Narrowed"},
        {"open", "Not pinned one by one. The file keeps only the combinations that fit"}}) {
    std::string lines;
    for (std::size_t input = 0; input < calibration.central.size(); ++input) {
      if (verdict_on_input(calibration, input) != verdict) continue;
      lines += wrap(fmt::format("{}: {}, within {} (before: {})",
                                calibration.scenario->uncertain[input].name,
                                show_drawn(calibration.central[input]),
                                show(spread_among(calibration.kept, input)),
                                show(spread_among(calibration.drawn, input))),
                    "    ")
                   .erase(0, 2);
    }
    if (!lines.empty()) text += fmt::format("\n{}\n{}", heading, lines);
  }
  return text;
}

std::string warning_of_moved_inputs(const Calibration& calibration) {
  std::vector<std::string> moved;
  for (std::size_t input = 0; input < calibration.central.size(); ++input) {
    const double middle = spread_among(calibration.kept, input)[1].amount;
    const std::array<RangeValue, 3> before = spread_among(calibration.drawn, input);
    if (middle < before[0].amount || middle > before[2].amount)
      moved.push_back(calibration.scenario->uncertain[input].name);
  }
  if (moved.empty()) return "";
  const std::string warning = fmt::format(
      "Warning: the figures are unusual for this scenario, and moved {} beyond the earlier P5 to "
      "P95. Check that against what you know, since a cause that the scenario lacks would look the "
      "same.",
      join(moved, " and "));
  return wrap(warning, "") + "\n";
}

}  // namespace

std::string verdict_on_input(const Calibration& calibration, std::size_t input) {
  const double left = calibration.spreads_left[input];
  return left < 1.0 / 3 ? "pinned" : left < 0.75 ? "narrowed" : "open";
}

std::string advice_on(const Calibration& calibration) {
  const std::string opening = "Nothing in the ranges explains the observations. ";
  const Widening& widening = calibration.widening.value();
  if (!widening.contradicting.empty()) {
    return opening + fmt::format(
                         "In this scenario, {} go together, and not as observed. Check that it has "
                         "the size and the length of the run, or give only one of the two.",
                         join(widening.contradicting, " and "));
  }
  if (!widening.input)
    return opening + "No uncertain input moves these figures. Give a range to an input that does.";
  return opening + fmt::format(
                       "Widen the range of {} {}, or check that the scenario has the size, the "
                       "length and the design of the run.",
                       calibration.scenario->uncertain[*widening.input].name,
                       widening.upwards ? "upwards" : "downwards");
}

std::string calibration_text(const CalibrationReport& report) {
  std::string text = report.history ? history_text(*report.history) : "";
  if (const auto& calibration = report.calibration) {
    if (calibration->widening) {
      const char* const steps = report.history
                                    ? " To widen a range that the history gave, calibrate on the "
                                      "history alone, and then that file on the figures."
                                    : "";
      return text + wrap(advice_on(*calibration) + steps, "") + "\n" +
             observed_table(*calibration, {});
    }
    text += wrap(fmt::format(
                     "Of {} of the uncertain inputs, the {} are kept that came nearest to these "
                     "figures in one run of {}.",
                     counted(calibration->runs, "draw"), with_commas(std::ssize(calibration->kept)),
                     round_quantity(to_seconds(calibration->scenario->duration), Dimension::time)),
                 "") +
            "\n" + observed_table(*calibration, report.rerun) + inputs_text(*calibration) + "\n" +
            warning_of_moved_inputs(*calibration);
  }
  const Result& rerun = report.rerun.value();
  if (const double waiting = rerun.figure("ledger.waiting").mean;
      report.history && waiting > 0.002) {
    text += wrap(fmt::format("Warning: beside these stops, the scenario waits for hardware for {} "
                             "of its time. The history's stops already hold any such waits, so "
                             "give it the spares and the repair times of the real job.",
                             percent(waiting, 1)),
                 "") +
            "\n";
  }
  return text + wrap("Calibrated, " + answer_of(rerun), "") +
         wrap(outlook_of(rerun, Naming::keys), "");
}

}  // namespace racksim
