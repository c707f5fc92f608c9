// The notices that jobs have been given on domains that they borrowed.
#pragma once

#include <vector>

#include "model/fleet/placement.hpp"

namespace racksim {

class Evictions {
 public:
  Evictions(const Layout& layout, const Scenario& scenario, const Occupancy& occupancy,
            const Placements& placements);

  // After the pool's places are filled. Each that is still empty claims a borrowed domain, and a
  // notice that nobody needs any more is withdrawn. A need that was `known_ahead` gave its notice
  // in time, and that is due at once.
  void review(PoolId pool, Instant now, bool known_ahead) {
    if (has_borrowers_) claim_in(pool, now, known_ahead);
  }
  void withdraw_all();

  // The GPUs of the holder's empty places for which a notice is running.
  int gpus_claimed_by(HolderId holder) const;

  Instant next() const { return next_; }
  // The domain whose notice is due. Its pool needs a review after that.
  DomainId take();

 private:
  struct Notice {
    DomainId domain;
    HolderId borrower;
    Instant due;
    bool claimed;
    HolderId claimant;
    int claimed_gpus;
  };

  void claim_in(PoolId pool, Instant now, bool known_ahead);
  bool claim(const Placement& claimant, const Place& place, Instant now, bool known_ahead);
  void find_next();

  const Layout& layout_;
  const Scenario& scenario_;
  const Occupancy& occupancy_;
  const Placements& placements_;
  bool has_borrowers_;
  std::vector<Notice> notices_;  // Oldest first.
  Instant next_ = never;
};

}  // namespace racksim
