// Reads a log from text, and tells what came of it in a few words.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/text.hpp"
#include "racksim/input_error.hpp"
#include "support/program.hpp"
#include "traces/outage_log.hpp"

namespace racksim::testing {

inline OutageLog log_from(const std::string& text, const LogOptions& options = {}) {
  const Scratch scratch;
  return read_outage_log({scratch.write("log", text)}, options);
}

// "n1 gpu 0+2, n2 fan 1+5... in 6", in hours. The dots mark an open outage.
inline std::string hours(const OutageLog& log) {
  std::vector<std::string> parts;
  parts.reserve(log.outages.size());
  for (const LoggedOutage& outage : log.outages) {
    parts.push_back(fmt::format("{} {} {}+{}{}", log.hosts.at(outage.host),
                                log.causes.at(outage.cause), to_hours(outage.start),
                                to_hours(outage.length), outage.open ? "..." : ""));
  }
  return fmt::format("{} in {}", join(parts, ", "), to_hours(log.span));
}

inline std::string hours(const std::string& text, const LogOptions& options = {}) {
  return hours(log_from(text, options));
}

inline std::string error_of(const std::string& text, const LogOptions& options = {}) {
  try {
    return "accepted: " + hours(text, options);
  } catch (const InputError& error) {
    return error.what();
  }
}

inline std::vector<std::string> notes_of(const OutageLog& log) {
  std::vector<std::string> texts;
  texts.reserve(log.reading.notes.size());
  for (const RowNote& note : log.reading.notes) texts.push_back(note.text);
  return texts;
}

}  // namespace racksim::testing
