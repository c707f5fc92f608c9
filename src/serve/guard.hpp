// Which requests the server takes. Any program or web page on the machine can reach its port.
#pragma once

#include <httplib.h>

#include <optional>
#include <string>

namespace racksim {

inline constexpr std::size_t most_request_bytes = 32 << 20;

struct Refusal {
  int status = 0;
  std::string reason;
};

// 128 random bits, as hexadecimal digits.
std::string new_token();

// It goes by the headers alone, so that no body is read for a request that is refused.
std::optional<Refusal> refusal_of(const httplib::Request& request, const std::string& token,
                                  int port);

}  // namespace racksim
