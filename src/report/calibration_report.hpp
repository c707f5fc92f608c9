// What `calibrate` learnt from a job's history and from observed figures.
#pragma once

#include <optional>
#include <string>

#include "report/log_report.hpp"
#include "study/calibration/calibration.hpp"
#include "traces/job_history.hpp"

namespace racksim {

struct ReadHistory {
  OutageLog log;
  JobHistoryModel model;
};

struct CalibrationReport {
  std::optional<ReadHistory> history;
  std::optional<Calibration> calibration;
  std::optional<Result>
      rerun;  // Of the calibrated scenario. Absent if nothing explains the figures.
};

std::string calibration_text(const CalibrationReport& report);
std::string calibration_json(const CalibrationReport& report);

// "pinned", "narrowed" or "open".
std::string verdict_on_input(const Calibration& calibration, std::size_t input);
// Why nothing was kept, and what to change.
std::string advice_on(const Calibration& calibration);

}  // namespace racksim
