// The server of the what-if page.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "serve/replies.hpp"

namespace racksim {

// A flag of `forecast` that the page has a field for.
struct LogField {
  std::string flag;
  std::string value;  // What its help calls the value. Empty for a switch.
  std::string help;
};

struct ServerOptions {
  Start start;
  int port = 0;  // 0: any that is free.
  std::vector<LogField> log_fields;
  // From the values of those fields by flag, without the bytes. Throws InputError.
  std::function<UploadedLog(const std::multimap<std::string, std::string>&)> read_log_fields;
  std::function<void(const std::string& link)> on_listening;
};

// Serves on loopback until a signal ends the process. Throws InputError if the port is taken.
void serve_page(const ServerOptions& options);

}  // namespace racksim
