// What becomes of a fault once it is drawn: the rest of its burst, the time until it is found, a
// warning that forestalls it, a diagnosis that misses it, and a repair that does not hold. A switch
// tray's fault may be routed around.
#pragma once

#include <map>

#include "base/agenda.hpp"
#include "model/faults/class_draws.hpp"
#include "model/faults/fault_source.hpp"

namespace racksim {

class Aftermath final : public FaultSource {
 public:
  explicit Aftermath(const ClassDraws& draws);

  // For the faults of all other sources. Whether any needs it is known beforehand.
  bool is_needed() const { return is_needed_; }
  Fault develop(const Fault& fault, Instant now);

  // The faults that follow from earlier ones.
  Instant next() const override { return sequels_.next(); }
  std::optional<Fault> take(const Fleet& fleet) override;
  void repaired(const Repair& repair) override;

 private:
  enum class Kind { fault, rest_of_burst, false_alarm, discovery };
  struct Sequel {
    Kind kind;
    Fault fault;
  };

  void add(Instant at, Kind kind, const Fault& fault);
  Fault another_like(const Fault& fault, const Part& part, double uniform) const;
  void spread_burst(const Fault& first, const Burst& burst, Instant now);
  std::optional<Fault> aim(Fault fault, const Fleet& fleet) const;
  Part part_near(const Part& part, BurstScope scope, double uniform) const;
  Fault unfold(Fault fault, Instant now);
  Fault overheat(Fault fault, Instant now);
  bool is_routed_around(const Fault& fault) const;
  Fault ride_through(Fault fault, Instant now);
  bool is_foreseen(Fault& fault, Instant now);
  Fault diagnose(Fault fault, Instant now);

  const ClassDraws& draws_;
  const Faults& given_;
  const Layout& layout_;
  bool is_needed_;
  Agenda<Sequel> sequels_;
  std::map<int, Instant> bypassed_until_;  // By NVLink switch tray.
};

}  // namespace racksim
