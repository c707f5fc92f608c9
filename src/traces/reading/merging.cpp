#include "traces/reading/merging.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace racksim {
namespace {

// Exports that overlap have a row twice, and the earlier one may have it still open.
void drop_repeats(std::vector<TimedRow>& rows, RowBook& book) {
  const auto outage_of = [](const TimedRow& row) {
    return std::tie(row.host, row.start, row.kind, row.cause);
  };
  std::ranges::sort(rows, {}, [&](const TimedRow& row) {
    return std::tuple_cat(outage_of(row), std::tie(row.open, row.end, row.id));
  });
  std::size_t kept = 0;
  for (const TimedRow& row : rows) {
    const TimedRow* const before = kept > 0 ? &rows[kept - 1] : nullptr;
    const bool repeats = before != nullptr && outage_of(*before) == outage_of(row);
    if (repeats && before->open == row.open && before->end == row.end) {
      book.remark(row.id, Remark::duplicate);
    } else if (repeats && row.open && !before->open) {
      book.remark(row.id, Remark::superseded);
    } else {
      rows[kept++] = row;
    }
  }
  rows.resize(kept);
}

// A change to down lasts until the host is next up. Where alerts overlap, each has a row that ends
// it, with its own cause.
void end_changes(std::vector<TimedRow>& rows) {
  std::optional<Duration> next_without_fault;
  std::map<int, Duration> next_by_cause;
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    if (row != rows.rbegin() && row[-1].host != row->host) {
      next_without_fault.reset();
      next_by_cause.clear();
    }
    if (!row->ends_at_up_row) continue;
    const auto own = next_by_cause.extract(row->cause);
    const bool is_fault = row->kind == RowKind::fault;
    if (const auto end = is_fault && own ? own.mapped() : next_without_fault) {
      row->open = false;
      row->end = *end;
    }
    if (!is_fault) next_by_cause[row->cause] = next_without_fault.emplace(row->start);
  }
}

// A ticket that was never closed would swallow all later outages of its host.
void reject_stale_rows(std::vector<TimedRow>& rows, RowBook& book) {
  constexpr int telling_repairs = 2;
  int later_repairs = 0;
  Duration next_start = forever;
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    if (row != rows.rbegin() && row[-1].host != row->host) {
      later_repairs = 0;
      next_start = forever;
    }
    if (row->kind != RowKind::fault) continue;
    if (!row->open) {
      later_repairs += row->end + std::chrono::days{1} < next_start ? 1 : 0;
      next_start = row->start;
    } else if (later_repairs >= telling_repairs) {
      book.reject(row->id,
                  "this outage has no end, though its host was repaired several times since. Give "
                  "its end");
      row->kind = RowKind::false_alarm;
    }
  }
  book.refuse_if_any_is_bad();
}

void end_open_states(std::vector<TimedRow>& rows) {
  const TimedRow* later = nullptr;
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    if (row != rows.rbegin() && (row[-1].host != row->host || row[-1].start > row->start))
      later = &row[-1];
    if (!row->open || row->ends_at_up_row || later == nullptr || later->host != row->host) continue;
    if (!row->ends_at_next_row && later->kind != RowKind::up) continue;
    row->open = false;
    row->end = later->start;
  }
}

// A host that is rebooted or maintained in the midst of a repair is still in that repair.
bool can_interrupt_a_repair(RowKind kind) {
  return kind == RowKind::planned || kind == RowKind::reboot || kind == RowKind::slurm_restart;
}

class OutageMerger {
 public:
  OutageMerger(std::vector<TimedRow>& rows, RowBook& book) : rows_(rows), book_(book) {}

  void merge() {
    for (const TimedRow row : rows_) {
      if (outage_ != nullptr && outage_->host != row.host) outage_ = nullptr;
      if (row.kind == RowKind::fault) add_fault(row);
      if (row.kind == RowKind::planned) rows_[kept_++] = row;
      if (can_interrupt_a_repair(row.kind) && touches(row, held_until_))
        held_until_ = std::max(held_until_, row.end);
    }
    rows_.resize(kept_);
  }

 private:
  // Some versions of Slurm end a state one second before the next begins.
  static bool touches(const TimedRow& row, Duration end) {
    return row.start <= end + std::chrono::seconds{row.ends_at_next_row ? 1 : 0};
  }

  void add_fault(const TimedRow& row) {
    const bool continues =
        outage_ != nullptr && (outage_->open || touches(row, outage_->end) ||
                               (row.cause == last_cause_ && touches(row, held_until_)));
    if (!continues) {
      outage_ = &(rows_[kept_++] = row);
    } else {
      book_.remark(row.id, outage_->open && !row.open ? Remark::merged_into_open : Remark::merged);
      outage_->open = outage_->open || row.open;
      if (!row.lacks_end) outage_->end = std::max(outage_->end, row.end);
    }
    last_cause_ = row.cause;
    held_until_ = outage_->end;
  }

  std::vector<TimedRow>& rows_;
  RowBook& book_;
  std::size_t kept_ = 0;
  TimedRow* outage_ = nullptr;  // The present host's latest outage.
  int last_cause_ = 0;
  Duration held_until_{};
};

}  // namespace

void merge_rows(std::vector<TimedRow>& rows, Duration repair, RowBook& book) {
  for (TimedRow& row : rows) {
    if (row.lacks_end) row.end = row.start + repair;
  }
  drop_repeats(rows, book);
  end_changes(rows);
  end_open_states(rows);
  reject_stale_rows(rows, book);
  OutageMerger(rows, book).merge();
}

}  // namespace racksim
