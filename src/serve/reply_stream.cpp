#include <nlohmann/json.hpp>

#include "serve/replies.hpp"

namespace racksim {

std::string as_line(const Json& message) {
  return message.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

void ReplyStream::send(const Json& message) {
  outbox_.send(0, as_line(message));
  outbox_.flush();
}

void ReplyStream::send_file(const std::string& name, std::string_view bytes) {
  send({{"download", name}});
  outbox_.send(0, bytes);
}

}  // namespace racksim
