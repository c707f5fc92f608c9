// The zone in which a log's local times are meant.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cctz {
class time_zone;  // NOLINT(readability-identifier-naming): the library names it.
}

namespace racksim {

// Times are seconds since 1970. A local one is what the clock showed, read as if it were UTC.
class Zone {
 public:
  // Takes the value of --timezone, and is UTC without one. Throws InputError.
  explicit Zone(const std::optional<std::string>& name = {});

  bool is_given() const { return is_given_; }

  // A local time has an earlier and a later instant, which differ only in the hour that the clocks
  // repeat.
  std::array<double, 2> instants_of(double local) const;
  // The instant of a local time whose zone is named in lower case, such as `cest`. Unknown if that
  // could mean several offsets, or none, and is not this zone's own.
  double instant_of(double local, std::string_view zone_name) const;

  // "2026-03-31 14:00 CEST".
  std::string spell(double instant) const;

 private:
  std::shared_ptr<cctz::time_zone> zone_;
  bool is_given_;
};

}  // namespace racksim
