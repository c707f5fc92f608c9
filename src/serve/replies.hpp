// What the page can ask for. Each reply is made in a process of its own, which a further move
// kills. page/api.js has their forms. All throw InputError.
#pragma once

#include <optional>
#include <string>

#include "io/child_process.hpp"
#include "serve/what_if.hpp"
#include "traces/forecasting/forecast.hpp"

namespace racksim {

// A line of JSON for each message, which the page gets at once.
class ReplyStream {
 public:
  explicit ReplyStream(Outbox& outbox) : outbox_(outbox) {}

  void send(const Json& message);
  // A file follows the last line as it is.
  void send_file(const std::string& name, std::string_view bytes);

 private:
  Outbox& outbox_;
};

std::string as_line(const Json& message);

// The controls, and then the figures again and again as they tighten.
void reply_with_answer(const Start& start, const Json& request, ReplyStream& reply);
// For each control, the values that fit the rest of the scenario.
void reply_with_offers(const Start& start, const Json& request, ReplyStream& reply);
// All keys that can get a control.
void reply_with_keys(const Start& start, const Json& request, ReplyStream& reply);
// A figure along one control or two, again after each point.
void reply_with_curve(const Start& start, const Json& request, ReplyStream& reply);
// The site, and what happens on it in the first replication.
void reply_with_floor(const Start& start, const Json& request, ReplyStream& reply);
// The scenario and its command as text, or the report or the workbook as a file.
void reply_with_export(const Start& start, const Json& request, ReplyStream& reply);

struct UploadedLog {
  std::string_view bytes;
  LogOptions options;
  std::optional<LoggedFleet> fleet;
};

// What was read, and once the fleet is known the forecast and its model.
void reply_with_log(const UploadedLog& upload, ReplyStream& reply);

}  // namespace racksim
