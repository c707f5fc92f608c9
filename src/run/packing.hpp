// Plain values as the bytes of a worker's message.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/invariant.hpp"

namespace racksim {

template <class Plain>
std::string_view bytes_of(const Plain& value) {
  static_assert(std::is_trivially_copyable_v<Plain>);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Plain>
Plain take(std::string_view& bytes) {
  invariant(bytes.size() >= sizeof(Plain), "a worker's message is whole");
  Plain value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

template <class Plain>
void append_list(const std::vector<Plain>& list, std::string& bytes) {
  bytes += bytes_of(list.size());
  for (const Plain& value : list) bytes += bytes_of(value);
}

template <class Plain>
std::vector<Plain> take_list(std::string_view& bytes) {
  std::vector<Plain> list(take<std::size_t>(bytes));
  for (Plain& value : list) value = take<Plain>(bytes);
  return list;
}

}  // namespace racksim
