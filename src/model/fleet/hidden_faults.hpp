// Stragglers and silent corruption that have not been found yet.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "model/fleet/change.hpp"
#include "model/fleet/occupancy.hpp"

namespace racksim {

// Ranks of one holder that are on a part with a hidden fault.
struct AilingRanks {
  int first = 0;
  int count = 0;
  std::uint64_t key = 0;   // Of the fault.
  std::int64_t onset = 0;  // How many hidden faults began before it.
  Straggling straggling;

  Span ranks() const { return {first, count}; }
  bool corrupts() const { return straggling.pace == 1; }

  // The slowest come first, and among equals those whose fault is oldest.
  bool operator<(const AilingRanks& other) const {
    return std::tie(straggling.pace, onset, first) <
           std::tie(other.straggling.pace, other.onset, other.first);
  }
};

class HiddenFaults {
 public:
  HiddenFaults(const Layout& layout, const Occupancy& occupancy)
      : layout_(layout), occupancy_(occupancy), holders_(layout.holdings.size()) {}

  void add(const Fault& fault);
  // Tells the holders whose work it has corrupted.
  void remove(const Fault& fault, Impacts& impacts);
  // A repair of a part or of its host ends the part's hidden faults too.
  void mend(const Repair& repair, const Reach& reach);
  // Whether a repair has ended this hidden fault, and no corrupted work is left to find.
  bool is_gone(const Fault& fault) const;

  // The domain has another tenant, or its ranks are on other GPUs.
  void follow_move(DomainId domain) {
    if (!by_key_.empty() && !domains_[domain].faults.empty()) mark_stale(domain);
  }
  // Brings the ailing ranks up to date at the end of a change, and tells the holders concerned.
  void review(Impacts& impacts) {
    // A place may have moved between two domains, so all of the old ranks go first.
    for (const DomainId domain : stale_) forget_ranks(domain, impacts);
    for (const DomainId domain : stale_) look_up_ranks(domain, impacts);
    stale_.clear();
  }

  // Ailing ranks do harm only while they work, which their holder alone knows.
  const std::set<AilingRanks>& ailing(HolderId holder) const { return holders_[holder].ailing; }
  // The ailing ranks that corrupt, and have not yet corrupted any work that the holder has.
  const std::set<AilingRanks>& yet_to_corrupt(HolderId holder) const {
    return holders_[holder].yet_to_corrupt;
  }
  // Whether the holder has work that the fault with this key has corrupted.
  void set_corrupted(std::uint64_t key, HolderId holder, bool corrupted);

 private:
  struct Hidden {
    Part part;
    Reach reach;
    std::uint64_t key;
    std::int64_t onset;
    Straggling straggling;
    std::uint64_t corrupted = 0;  // A bit for each holder.
    bool mended = false;
  };
  struct InDomain {
    std::vector<Hidden*> faults;
    std::vector<AilingRanks> ailing;
    HolderId holder{};  // Whose ranks ail.
    bool is_stale = false;
  };
  struct OfHolder {
    std::set<AilingRanks> ailing;
    std::set<AilingRanks> yet_to_corrupt;
  };

  void mark_stale(DomainId domain);
  void forget_ranks(DomainId id, Impacts& impacts);
  void look_up_ranks(DomainId id, Impacts& impacts);

  const Layout& layout_;
  const Occupancy& occupancy_;
  std::multimap<std::uint64_t, Hidden> by_key_;
  std::int64_t onsets_ = 0;
  Table<DomainId, InDomain>
      domains_;                  // Empty until the first hidden fault, as most runs have none.
  std::vector<DomainId> stale_;  // The domains whose ailing ranks have to be looked up again.
  Table<HolderId, OfHolder> holders_;

  std::vector<Span> ranks_;  // Kept to spare allocations.
};

}  // namespace racksim
