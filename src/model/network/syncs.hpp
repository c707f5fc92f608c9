// The syncs of decoupled learners, as a steady load on BAG. They run beside training, so they slow
// a learner only where a link cannot keep up with them. Such a link is shared fairly: each
// sender gets what it asks for or an equal part of the rest, whichever is less.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/network/lanes.hpp"

namespace racksim {

// For each holder, the bytes a second that its syncs send each way at the full pace.
using SyncRates = Table<HolderId, double>;

class Syncs {
 public:
  Syncs(Lanes& lanes, SyncRates rates);

  ExchangeSet learners() const { return learners_; }
  // Goes after the lanes have followed BAG.
  void follow_bag();

  // Whether no sync can slow one of these rings or be slowed, whichever of them send.
  bool have_room_beside(ExchangeSet rings) const {
    return learners_ == 0 || (narrow_.empty() && (rings & ~learners_) == 0);
  }

  // Each round names the other senders, with their mean bytes a second, and then shares the links.
  void add_sender(const Route& route, double rate);
  // Returns the learners whose pace has changed.
  ExchangeSet share(ExchangeSet syncing);

  // The highest pace with which the learner's syncs keep up.
  double pace(HolderId learner) const { return paces_[learner]; }
  // The share of its rate that the syncs leave to one of the round's senders.
  double share_left(const Route& route) const;
  // The bytes a second that a sender gets on its narrowest link, if it takes all that it can.
  double bandwidth_left(const Route& route) const;

 private:
  // Whole bytes a second add up exactly.
  struct Demand {
    std::int64_t syncs = 0;
    std::int64_t rings = 0;  // The learners' own exchanges, which slow down with them.

    double total() const { return static_cast<double>(syncs + rings); }
  };
  struct Link {
    Demand demand;                                   // Of the learners in `counted_`.
    std::vector<std::pair<HolderId, Demand>> users;  // The least demanding first.
    double others = 0;
    int senders = 0;
    double equal_part = HUGE_VAL;
    double left = 0;  // By the syncs.
  };

  void find_demands(HolderId learner);
  void count(ExchangeSet syncing);
  void begin_round();
  bool share_link(LinkId id);
  ExchangeSet follow_paces(bool any_link_is_full);

  Lanes& lanes_;
  SyncRates rates_;
  ExchangeSet learners_ = 0;
  ExchangeSet counted_ = 0;
  ExchangeSet slowed_ = 0;
  Table<HolderId, std::vector<std::pair<LinkId, Demand>>> demands_;
  Table<HolderId, double> paces_;
  Table<LinkId, Link> links_;
  std::vector<LinkId> narrow_;  // Those that the learners can fill alone.
  std::vector<LinkId> in_use_;  // By the round's other senders.
  bool round_is_over_ = false;
};

}  // namespace racksim
