// A repair on its way through the shop.
#pragma once

#include "plan/fault.hpp"

namespace racksim {

struct RepairOrder {
  enum class Stage { automatic, hands_on, hands_off, last };

  Repair repair;        // Its `done` is the end of the stage, and the present between two stages.
  std::int64_t serial;  // In the order of the faults.
  Stage stage = Stage::last;
  SparePartId spare_part = no_id<SparePartId>;
  bool is_at_our_shop = true;  // A building that no job can use has crews and parts of its own.
  Duration hands_off{};        // What is left of the repair once its crew is done.

  // In a heap, the stage that ends first is on top.
  bool operator<(const RepairOrder& other) const {
    return repair.done != other.repair.done ? repair.done > other.repair.done
                                            : serial > other.serial;
  }
};

}  // namespace racksim
