// Whether a row of a log is a fault, by its state and its cause.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "traces/reading/row_book.hpp"

namespace racksim {

enum class RowKind : std::uint8_t {
  fault,
  unknown_state,
  up,
  planned,
  maintenance,  // Planned or not, as only the times of all such rows can tell.
  power_saving,
  not_installed,
  slurm_restart,
  reboot,
  false_alarm,
  filtered,
  cluster_event
};

// None for a fault, or for what may yet be one.
std::optional<Remark> remark_for(RowKind kind);

// Whether the state or the resolution of a ticket says that there was no such fault.
bool is_withdrawn(std::string_view ticket);

class RowKinds {
 public:
  // Takes the values of --treat. Throws InputError.
  explicit RowKinds(const std::vector<std::string>& flags);

  // The state or the cause may be empty. `is_planned` is what a further column of the row says.
  RowKind of(std::string_view state, std::string_view cause, bool is_planned = false);

  // Some of the states that gave `unknown_state`.
  const std::vector<std::string>& unknown_states() const { return unknown_states_; }
  // Throws InputError that asks for --treat, if a row of the book has such a state.
  void refuse_unknown_states(const RowBook& book) const;
  // Throws InputError for a value of --treat that no row has.
  void refuse_if_unused() const;

 private:
  struct Treatment {
    std::string value;
    RowKind kind = RowKind::fault;
    bool is_used = false;
  };

  RowKind judge(std::string_view state, std::string_view cause, bool is_planned);

  std::vector<Treatment> treatments_;
  std::unordered_map<std::string, RowKind> judged_;
  std::vector<std::string> unknown_states_;
};

}  // namespace racksim
