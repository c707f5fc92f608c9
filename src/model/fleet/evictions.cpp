#include "model/fleet/evictions.hpp"

#include <algorithm>

namespace racksim {

Evictions::Evictions(const Layout& layout, const Scenario& scenario, const Occupancy& occupancy,
                     const Placements& placements)
    : layout_(layout),
      scenario_(scenario),
      occupancy_(occupancy),
      placements_(placements),
      has_borrowers_(layout.has_borrowers()) {}

void Evictions::claim_in(PoolId pool, Instant now, bool known_ahead) {
  for (Notice& notice : notices_) notice.claimed = layout_.domains[notice.domain].pool != pool;
  std::erase_if(notices_, [&](const Notice& notice) {
    return occupancy_.tenant(notice.domain).holder != notice.borrower;
  });
  for (const Placement& placement : placements_) {
    const Holding& holding = placement.holding();
    const BitSet& empty = placement.empty_places(pool);
    int too_large = most_gpus;
    for (int index = empty.next(0); index != BitSet::none; index = empty.next(index + 1)) {
      const Place& place = holding.places[holding.places_in[pool][index]];
      if (place.ranks.count < too_large && !claim(placement, place, now, known_ahead))
        too_large = place.ranks.count;
    }
  }
  std::erase_if(notices_, [](const Notice& notice) { return !notice.claimed; });
  find_next();
}

// A notice that is already running, or else a new one for the last place of the lowest borrower.
bool Evictions::claim(const Placement& claimant, const Place& place, Instant now,
                      bool known_ahead) {
  const auto will_do = [&](DomainId domain, HolderId borrower) {
    return claimant.holding().outranks(layout_.holdings[borrower]) &&
           occupancy_.usable_gpus(domain) >= place.ranks.count &&
           claimant.would_take(domain, place);
  };
  for (Notice& notice : notices_) {
    if (notice.claimed || !will_do(notice.domain, notice.borrower)) continue;
    notice.claimed = true;
    notice.claimant = claimant.id();
    notice.claimed_gpus = place.ranks.count;
    return true;
  }
  for (int index = layout_.holdings.size() - 1; layout_.holdings[HolderId{index}].borrows;
       --index) {
    const HolderId borrower{index};
    const Holding& holding = layout_.holdings[borrower];
    const std::vector<PlaceId>& places = holding.places_in[place.pool];
    for (auto last = std::ssize(places) - 1; last >= 0; --last) {
      const DomainId domain = placements_[borrower].domain_in(places[last]);
      const auto is_for_it = [&](const Notice& notice) { return notice.domain == domain; };
      if (domain == no_id<DomainId> || !will_do(domain, borrower) ||
          std::any_of(notices_.begin(), notices_.end(), is_for_it))
        continue;
      const Duration notice = scenario_.jobs[number(holding.job)].borrows.value().notice;
      notices_.push_back({domain, borrower, known_ahead ? now : now + notice, true, claimant.id(),
                          place.ranks.count});
      return true;
    }
  }
  return false;
}

int Evictions::gpus_claimed_by(HolderId holder) const {
  int gpus = 0;
  for (const Notice& notice : notices_) gpus += notice.claimant == holder ? notice.claimed_gpus : 0;
  return gpus;
}

void Evictions::withdraw_all() {
  notices_.clear();
  next_ = never;
}

DomainId Evictions::take() {
  const auto due = std::find_if(notices_.begin(), notices_.end(),
                                [&](const Notice& notice) { return notice.due == next_; });
  const DomainId domain = due->domain;
  notices_.erase(due);
  find_next();
  return domain;
}

void Evictions::find_next() {
  next_ = never;
  for (const Notice& notice : notices_) next_ = std::min(next_, notice.due);
}

}  // namespace racksim
