// Any file is refused with an InputError, or gives a log that keeps the promises of OutageLog.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <string_view>

#include "base/invariant.hpp"
#include "io/output_file.hpp"
#include "racksim/input_error.hpp"
#include "traces/outage_log.hpp"

namespace racksim {
namespace {

void check_log(const OutageLog& log) {
  invariant(!log.outages.empty(), "a log has an outage");
  Duration last_start = no_time;
  for (const LoggedOutage& outage : log.outages) {
    invariant(outage.host < std::ssize(log.hosts) && outage.cause < std::ssize(log.causes),
              "hosts and causes have names");
    invariant(outage.start >= last_start, "outages are in order");
    invariant(outage.length >= no_time && outage.start + outage.length <= log.span,
              "an outage lies within the log");
    last_start = outage.start;
  }
}

void read_or_refuse(std::string_view bytes) {
  const int file = ::memfd_create("log", 0);
  invariant(write_all(file, bytes), "the input can be stored");
  for (const LogOptions& options :
       {LogOptions{}, LogOptions{.date_order = LogOptions::DateOrder::day_first, .time_unit = "h"},
        LogOptions{.columns = "cause=State", .from = "2026-03-30", .to = "2026-04-01"},
        LogOptions{.timezone = "Europe/Berlin", .repair = one_hour, .skip_bad_rows = true}}) {
    try {
      check_log(read_outage_log({fmt::format("/proc/self/fd/{}", file)}, options));
    } catch (const InputError& error) {
      invariant(*error.what() != '\0', "a refusal has a reason");
    }
  }
  ::close(file);
}

}  // namespace
}  // namespace racksim

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  racksim::read_or_refuse({reinterpret_cast<const char*>(data), size});
  return 0;
}
