#include "model/jobs/training/corruptions.hpp"

#include <algorithm>

namespace racksim {

void Corruptions::train_on(const AilingRanks& ranks) {
  const CorruptedWork work{ranks.straggling.cause, progress_.odometer().position,
                           progress_.newest()};
  if (!by_key_.try_emplace(ranks.key, work).second) return;
  hidden_.set_corrupted(ranks.key, holder_, true);
  progress_.set_corrupted(true);
}

CorruptedWork Corruptions::take(std::uint64_t key) {
  const CorruptedWork work = by_key_.at(key);
  by_key_.erase(key);
  return work;
}

void Corruptions::follow_loss() {
  for (auto entry = by_key_.begin(); entry != by_key_.end();) {
    auto& [key, work] = *entry;
    if (!work.is_synced && progress_.odometer().position <= work.began) {
      hidden_.set_corrupted(key, holder_, false);
      entry = by_key_.erase(entry);
      continue;
    }
    // The clean checkpoint is gone if its upload was cut short, or if it proved bad.
    if (work.clean.position > progress_.newest().position) work.clean = progress_.durable();
    ++entry;
  }
  progress_.set_corrupted(!by_key_.empty());
}

void Corruptions::take_from_syncer(std::uint64_t key, CauseId cause,
                                   const Progress::Checkpoint& clean) {
  by_key_[key] = {cause, clean.position, clean, true};
  hidden_.set_corrupted(key, holder_, true);
  progress_.set_corrupted(true);
}

void Corruptions::forget(std::uint64_t key) {
  by_key_.erase(key);
  hidden_.set_corrupted(key, holder_, false);
  progress_.set_corrupted(!by_key_.empty());
}

const CorruptedWork* Corruptions::earliest() const {
  const auto found = std::min_element(
      by_key_.begin(), by_key_.end(),
      [](const auto& left, const auto& right) { return left.second.began < right.second.began; });
  return found == by_key_.end() ? nullptr : &found->second;
}

}  // namespace racksim
