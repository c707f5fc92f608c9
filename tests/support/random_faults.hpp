// The keys of a random scenario's faults, repairs and maintenance.
#pragma once

#include "support/random_power.hpp"
#include "topology/layout.hpp"

namespace racksim::testing {

class FaultWriter : public PowerWriter {
 protected:
  using PowerWriter::PowerWriter;

  void add_faults(const Layout& layout);
  void add_maintenance();

  bool modelled_ = false;  // See random_modelled_scenario().

 private:
  Component component_between(Component first, Component last);
  Component any_component(const Layout& layout);
  void add_supply(int classes);
  void add_shop(int crews, int classes);
  void add_timeline(const std::string& indent);
  void add_class_patterns(Component component, bool may_hide);
  void add_fleet_patterns();
  void add_trace();
  void add_script(const Layout& layout);

  bool fails_in_pods_ = false;
  bool fails_in_hosts_ = false;
  bool ages_ = false;
};

}  // namespace racksim::testing
