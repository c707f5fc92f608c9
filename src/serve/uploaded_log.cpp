// An outage log that was dropped on the page.
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/mman.h>

#include <algorithm>
#include <system_error>

#include "io/output_file.hpp"
#include "report/forecast_report.hpp"
#include "report/html/reports.hpp"
#include "serve/replies.hpp"

namespace racksim {
namespace {

// The reader takes paths, so the bytes get one that is only in memory. It ends with the process.
OutageLog read_upload(const UploadedLog& upload, ReplyStream& reply) {
  const int file = ::memfd_create("log", MFD_CLOEXEC);
  if (file < 0 || !write_all(file, upload.bytes))
    throw std::system_error(errno, std::generic_category(), "cannot keep the log");
  const std::string path = fmt::format("/proc/self/fd/{}", file);
  reply.send({{"readAs", path}});
  LogOptions options = upload.options;
  options.ends_with_its_watch = true;
  return read_outage_log({path}, options);
}

}  // namespace

void reply_with_log(const UploadedLog& upload, ReplyStream& reply) {
  const OutageLog log = read_upload(upload, reply);
  Rows reading = reading_rows(log);
  for (const RowNote& note : log.reading.notes) reading.push_back({"", note.text});
  reply.send({{"reading", reading}});
  if (!upload.fleet) return;

  // A forecast takes a log of one and a half horizons.
  const Duration horizon = std::min<Duration>(
      std::chrono::days{90}, std::chrono::floor<std::chrono::hours>(log.span * 2 / 3));
  const Forecast forecast =
      forecast_log(log, {.fleet = *upload.fleet,
                         .horizon = std::max<Duration>(horizon, std::chrono::hours{1}),
                         .model_starts_today = false});
  reply.send({{"forecast",
               {{"answer", answer_of(forecast)},
                {"rows", forecast_rows(forecast)},
                {"past", forecast.back_tests.empty() ? "" : verdict_on_past(forecast)},
                {"warnings", forecast.warnings},
                {"chart", to_json(fan_chart(log, forecast))},
                {"model", forecast.file}}}});
}

}  // namespace racksim
