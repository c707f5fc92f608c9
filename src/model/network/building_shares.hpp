// Over which buildings each holder's checkpoints and exchange are spread. That follows the holder
// as it loses buildings, and as it takes spares in others.
#pragma once

#include "topology/layout.hpp"

namespace racksim {

class BuildingShares {
 public:
  // As on the finished and healthy site.
  explicit BuildingShares(const Layout& layout);

  // The GPUs by which each building takes part.
  const Table<BuildingId, int>& of(HolderId holder) const { return holders_[holder].gpus; }

  // A bit for each holder that takes part there.
  std::uint64_t holders_in(BuildingId building) const { return holders_in_[building]; }

  // Returns whether the holder's spread changed. One that holds nothing keeps it.
  bool follow(HolderId holder, const Table<BuildingId, int>& held);

 private:
  struct Shares {
    Table<BuildingId, int> gpus;
    bool roams = false;  // Whether the holder can change buildings.
  };

  void note_buildings_of(HolderId holder);

  const Layout& layout_;
  Table<HolderId, Shares> holders_;
  Table<BuildingId, std::uint64_t> holders_in_;
};

}  // namespace racksim
