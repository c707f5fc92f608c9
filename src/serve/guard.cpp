#include "serve/guard.hpp"

#include <fmt/format.h>

#include <random>

namespace racksim {
namespace {

// The time that this takes tells nothing of how much of a guess was right.
bool begins_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t at = 0; at < secret.size(); ++at) difference |= text[at] ^ secret[at];
  return difference == 0;
}

}  // namespace

std::string new_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

std::optional<Refusal> refusal_of(const httplib::Request& request, const std::string& token,
                                  int port) {
  // A foreign name could be made to point at this machine, and its pages would then be of one
  // origin.
  const std::string host = request.get_header_value("Host");
  if (host != fmt::format("127.0.0.1:{}", port) && host != fmt::format("localhost:{}", port))
    return Refusal{403, "This Host is not racksim's. Use the link that it printed."};
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return Refusal{403, "This Origin is not racksim's. Only its own page may ask."};
  if (!begins_with_secret(request.path, "/" + token + "/"))
    return Refusal{403, "The token is missing or old. Use the whole link that racksim printed."};
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (request.method != "GET" && !request.has_header("Content-Length")))
    return Refusal{411, "A request has to state its size, and must not be compressed."};
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) >
      most_request_bytes) {
    return Refusal{413,
                   fmt::format("This is over the limit of {} MiB. Compress a log with gzip, or "
                               "use `racksim forecast`.",
                               most_request_bytes >> 20)};
  }
  return std::nullopt;
}

}  // namespace racksim
