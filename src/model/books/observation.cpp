#include "model/books/observation.hpp"

namespace racksim {

std::string_view Observation::name() const {
  return std::visit([]<class Kind>(const Kind&) { return Kind::name; }, event);
}

CauseId Observation::cause() const {
  return std::visit(
      [](const auto& held) {
        if constexpr (requires { held.cause; }) return held.cause;
        return no_id<CauseId>;
      },
      event);
}

}  // namespace racksim
