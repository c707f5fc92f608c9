#include "model/fleet/hidden_faults.hpp"

#include <utility>

#include "base/invariant.hpp"

namespace racksim {
namespace {

auto oldest_with_key(auto& faults, std::uint64_t key) {
  const auto found = faults.lower_bound(key);
  invariant(found != faults.end() && found->first == key, "a fault stays hidden until it is found");
  return found;
}

}  // namespace

void HiddenFaults::add(const Fault& fault) {
  if (onsets_ == 0) domains_ = Table<DomainId, InDomain>(layout_.domains.size());
  const Straggling straggling{1 - fault.slowdown, fault.cause};
  const auto entry = by_key_.emplace(fault.key, Hidden{fault.part, reach_of(layout_, fault.part),
                                                       fault.key, onsets_++, straggling});
  for (const DomainId domain : entry->second.reach.domains) {
    domains_[domain].faults.push_back(&entry->second);
    mark_stale(domain);
  }
}

void HiddenFaults::remove(const Fault& fault, Impacts& impacts) {
  const auto entry = oldest_with_key(by_key_, fault.key);
  const Hidden& hidden = entry->second;
  for (const HolderId holder : IdsIn<HolderId>{hidden.corrupted})
    impacts.on(holder).corrupted = true;
  for (const DomainId domain : hidden.reach.domains) {
    std::erase(domains_[domain].faults, &hidden);
    mark_stale(domain);
  }
  by_key_.erase(entry);
}

// A cooling unit's fault is in plain sight, and ends with its own repair.
void HiddenFaults::mend(const Repair& repair, const Reach& reach) {
  const Part& part = repair.part;
  if (by_key_.empty() || !(repair.was_broken || repair.retired) ||
      part.component == Component::cooling_unit)
    return;
  for (Hidden* hidden : domains_[part.domain].faults) {
    const Part& ailing = hidden->part;
    if (ailing.domain != part.domain) continue;
    const Span gpus = hidden->reach.gpus;
    const bool is_same = ailing.component == part.component && ailing.index == part.index;
    const bool is_inside = is_in_host(part.component) && is_in_host(ailing.component) &&
                           gpus.first >= reach.gpus.first && gpus.past() <= reach.gpus.past();
    if (!is_same && !is_inside) continue;
    hidden->mended = true;
    for (const DomainId domain : hidden->reach.domains) mark_stale(domain);
  }
}

bool HiddenFaults::is_gone(const Fault& fault) const {
  const Hidden& hidden = oldest_with_key(by_key_, fault.key)->second;
  return hidden.mended && hidden.corrupted == 0;
}

void HiddenFaults::set_corrupted(std::uint64_t key, HolderId holder, bool corrupted) {
  Hidden& hidden = oldest_with_key(by_key_, key)->second;
  hidden.corrupted = with_bit(hidden.corrupted, holder, corrupted);
  std::set<AilingRanks>& yet_to_corrupt = holders_[holder].yet_to_corrupt;
  for (const DomainId domain : hidden.reach.domains) {
    for (const AilingRanks& ailing : domains_[domain].ailing) {
      if (domains_[domain].holder != holder || ailing.onset != hidden.onset) continue;
      if (corrupted) {
        yet_to_corrupt.erase(ailing);
      } else {
        yet_to_corrupt.insert(ailing);
      }
    }
  }
}

void HiddenFaults::mark_stale(DomainId domain) {
  if (!std::exchange(domains_[domain].is_stale, true)) stale_.push_back(domain);
}

void HiddenFaults::forget_ranks(DomainId id, Impacts& impacts) {
  InDomain& domain = domains_[id];
  domain.is_stale = false;
  for (const AilingRanks& ailing : domain.ailing) {
    holders_[domain.holder].ailing.erase(ailing);
    holders_[domain.holder].yet_to_corrupt.erase(ailing);
    impacts.on(domain.holder).hidden_changed = true;
  }
  domain.ailing.clear();
}

void HiddenFaults::look_up_ranks(DomainId id, Impacts& impacts) {
  if (!occupancy_.tenant(id).exists()) return;
  InDomain& domain = domains_[id];
  domain.holder = occupancy_.tenant(id).holder;
  for (const Hidden* hidden : domain.faults) {
    if (hidden->mended) continue;
    ranks_.clear();
    occupancy_.add_ranks(id, hidden->reach.gpus, ranks_);
    for (const Span span : ranks_) {
      const AilingRanks ailing{span.first, span.count, hidden->key, hidden->onset,
                               hidden->straggling};
      domain.ailing.push_back(ailing);
      holders_[domain.holder].ailing.insert(ailing);
      if (ailing.corrupts() && (hidden->corrupted & bit_of(domain.holder)) == 0)
        holders_[domain.holder].yet_to_corrupt.insert(ailing);
      impacts.on(domain.holder).hidden_changed = true;
    }
  }
}

}  // namespace racksim
