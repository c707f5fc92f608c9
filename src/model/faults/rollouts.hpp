// Firmware roll-outs. Each building takes its pods out in turn, each once spares can stand in for
// it.
#pragma once

#include <vector>

#include "base/agenda.hpp"
#include "model/faults/class_draws.hpp"
#include "model/faults/fault_source.hpp"

namespace racksim {

class FirmwareRollouts final : public FaultSource {
 public:
  explicit FirmwareRollouts(ClassDraws& draws);

  Instant next() const override { return crews_.next(); }
  std::optional<Fault> take(const Fleet& fleet) override;

  // From the beginning of the first to the end of the last, or to `now` if some pod is left.
  Duration length(Instant now) const;

 private:
  // Updates one pod at a time.
  struct Crew {
    int rollout;
    BuildingId building;
    IdRange<DomainId> finishing;
  };

  bool spares_suffice(IdRange<DomainId> pod, const Fleet& fleet) const;

  ClassDraws& draws_;
  std::vector<Table<BuildingId, int>> next_domain_;  // By roll-out.
  Agenda<Crew> crews_;
  Instant began_ = never;
  Instant last_done_ = time_zero;
};

}  // namespace racksim
