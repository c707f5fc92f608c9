#include "traces/reading/row_kinds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "traces/reading/names.hpp"

namespace racksim {
namespace {

// A text in lower case, to look for whole words in.
class Phrase {
 public:
  explicit Phrase(std::string_view text)
      : spaced_(" " + join(words_of(name_key(text)), " ") + " ") {}

  // The choices have commas between them, and each is one or more words.
  bool has(std::string_view choices) const {
    return std::ranges::any_of(split(choices, ','), [&](const std::string& words) {
      return spaced_.find(fmt::format(" {} ", trim(words))) != std::string::npos;
    });
  }
  bool begins_with(std::string_view word) const { return trim(spaced_).starts_with(word); }
  bool is_empty() const { return trim(spaced_).empty(); }

 private:
  std::string spaced_;
};

// Slurm's own, in short and in full, and those of other schedulers and monitors.
constexpr std::string_view states_of_a_fault =
    "down, drain, drng, drained, draining, fail, failg, failing, failed, failure, inval, invalid, "
    "error, fault, faulty, broken, dead, offline, unavailable, unreachable, unhealthy, cordoned, "
    "critical, outage, repair, not, notready, no respond, unplanned, unscheduled";
constexpr std::string_view states_of_a_sound_host =
    "up, ok, online, idle, alloc, allocated, mix, mixed, comp, completing, resv, reserved, plnd, "
    "free, running, ready, healthy, available, operational, normal, in service";
constexpr std::string_view states_of_a_ticket =
    "open, opened, closed, resolved, cleared, fixed, repaired, replaced, done, complete, "
    "completed, new, "
    "in progress, pending, waiting, firing, triggered, acknowledged, assigned, ongoing, rma";

// Slurm adds a mark to a state, such as the ~ of a node that is powered off.
bool has_mark(std::string_view state, std::string_view marks) {
  state = trim(state);
  state.remove_prefix(std::min(state.size(), state.find_last_not_of("*~#!%$@^-") + 1));
  return state.find_first_of(marks) != std::string_view::npos;
}

// A node that is drained for a fault stays out of service when it is powered off.
bool is_power_saving(std::string_view marked, const Phrase& state, const Phrase& cause) {
  if (cause.has("power down asap, after suspendtimeout")) return true;
  constexpr std::string_view asleep =
      "powered down, powering down, power down, powering up, pow dn, pow up, power save, power "
      "saving, sleep, asleep, sleeping";
  if (!has_mark(marked, "~%!#") && !state.has(asleep)) return false;
  const bool is_out = state.has("drain, drng, drained, fail") || state.begins_with("down");
  return !is_out || cause.is_empty() || cause.has(asleep);
}

bool is_requested_reboot(std::string_view marked, const Phrase& state, const Phrase& cause) {
  if (cause.has("timed out, unexpectedly, unexpected")) return false;
  return has_mark(marked, "@^") || state.has("boot, reboot, rebooting") ||
         cause.has("reboot asap, reboot requested, reboot issued");
}

bool names_maintenance(const Phrase& text) {
  return text.has("maintenance, maint, planned, scheduled") &&
         !text.has(
             "unplanned, unscheduled, emergency, corrective, not, non, un, need, needs, required, "
             "requires, failed, failure, fault, error, xid");
}

RowKind usual_kind(std::string_view state_text, std::string_view cause_text, bool is_planned) {
  const Phrase state(state_text);
  const Phrase cause(cause_text);
  if (state.has("futr, future")) return RowKind::not_installed;
  if (name_key(cause_text) == "cold-start") return RowKind::slurm_restart;
  if (is_power_saving(state_text, state, cause)) return RowKind::power_saving;
  if (is_requested_reboot(state_text, state, cause)) return RowKind::reboot;
  if (has_mark(state_text, "$") || names_maintenance(state)) return RowKind::planned;
  if (is_withdrawn(state_text) || cause.begins_with("false alarm") ||
      cause.begins_with("false positive"))
    return RowKind::false_alarm;
  const bool is_down = state.has(states_of_a_fault) || has_mark(state_text, "*");
  if (!is_down && state.has(states_of_a_sound_host)) return RowKind::up;
  if (is_planned) return RowKind::planned;
  // "Host maintenance" can as well be a repair, as in Llama 3's list of causes.
  if (names_maintenance(cause)) {
    const Phrase plain(
        "maintenance maint planned scheduled window downtime outage stop work routine weekly "
        "monthly quarterly annual");
    const auto is_plain = [&](const std::string& word) { return plain.has(word); };
    return std::ranges::all_of(words_of(cause_text), is_plain) ? RowKind::planned
                                                               : RowKind::maintenance;
  }
  return is_down || trim(state_text).empty() || state.has(states_of_a_ticket)
             ? RowKind::fault
             : RowKind::unknown_state;
}

}  // namespace

std::optional<Remark> remark_for(RowKind kind) {
  static const std::map<RowKind, Remark> remarks{{RowKind::unknown_state, Remark::unknown_state},
                                                 {RowKind::up, Remark::up},
                                                 {RowKind::planned, Remark::planned},
                                                 {RowKind::power_saving, Remark::power_saving},
                                                 {RowKind::not_installed, Remark::not_installed},
                                                 {RowKind::slurm_restart, Remark::slurm_restart},
                                                 {RowKind::reboot, Remark::reboot},
                                                 {RowKind::false_alarm, Remark::false_alarm},
                                                 {RowKind::filtered, Remark::filtered},
                                                 {RowKind::cluster_event, Remark::cluster_event}};
  const auto found = remarks.find(kind);
  return found != remarks.end() ? std::optional(found->second) : std::nullopt;
}

bool is_withdrawn(std::string_view ticket) {
  return !ticket.empty() &&
         Phrase(ticket).has(
             "duplicate, cancelled, canceled, rejected, false alarm, false positive");
}

RowKinds::RowKinds(const std::vector<std::string>& flags) {
  static const std::map<std::string, RowKind> kinds{
      {"fault", RowKind::fault}, {"planned", RowKind::planned}, {"up", RowKind::up}};
  for (const std::string& flag : flags) {
    const auto equals = flag.rfind('=');
    const auto kind = kinds.find(lower_case(trim(flag.substr(equals + 1))));
    if (equals == std::string::npos || kind == kinds.end()) {
      refuse(
          Origin::in("--treat"), "",
          fmt::format("cannot read {}. Write a state or a cause, and then =fault, =planned or =up",
                      quote(flag)));
    }
    treatments_.push_back({name_key(flag.substr(0, equals)), kind->second});
  }
}

RowKind RowKinds::of(std::string_view state, std::string_view cause, bool is_planned) {
  constexpr std::size_t most_remembered = 100'000;
  std::string key(state);
  key += is_planned ? '\1' : '\0';
  key += cause;
  if (const auto known = judged_.find(key); known != judged_.end()) return known->second;
  if (judged_.size() == most_remembered) judged_.clear();
  return judged_[key] = judge(state, cause, is_planned);
}

RowKind RowKinds::judge(std::string_view state, std::string_view cause, bool is_planned) {
  constexpr std::size_t most_states_named = 5;
  // A cause says more than a state, and so goes first.
  std::optional<RowKind> treated;
  for (const std::string_view text : {state, cause}) {
    for (Treatment& treatment : treatments_) {
      if (treatment.value != name_key(text)) continue;
      treatment.is_used = true;
      treated = treatment.kind;
    }
  }
  const RowKind kind = treated ? *treated : usual_kind(state, cause, is_planned);
  if (kind == RowKind::unknown_state && unknown_states_.size() < most_states_named)
    add_new(unknown_states_, {single_spaced(state)});
  return kind;
}

void RowKinds::refuse_unknown_states(const RowBook& book) const {
  const std::vector<RowId>& rows = book.rows_with(Remark::unknown_state);
  if (rows.empty()) return;
  std::vector<std::string> quoted(unknown_states_.size());
  std::ranges::transform(unknown_states_, quoted.begin(), quote);
  refuse(book.origin_of(rows.front()), "",
         fmt::format("a host in the state {} could be up or down. Say which, as in --treat {} or "
                     "--treat {}",
                     one_of(quoted), printable(shell_word(unknown_states_.front() + "=fault")),
                     printable(shell_word(unknown_states_.front() + "=up"))));
}

void RowKinds::refuse_if_unused() const {
  for (const Treatment& treatment : treatments_) {
    if (treatment.is_used) continue;
    refuse(Origin::in("--treat"), "",
           fmt::format("no row has the state or the cause {}. Spell it as the log does",
                       quote(treatment.value)));
  }
}

}  // namespace racksim
