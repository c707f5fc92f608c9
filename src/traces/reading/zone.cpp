#include "traces/reading/zone.hpp"

#include <cctz/time_zone.h>
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "base/problems.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

cctz::time_point<cctz::seconds> whole_second_of(double instant) {
  return cctz::time_point<cctz::seconds>(cctz::seconds(std::llround(std::floor(instant))));
}

}  // namespace

Zone::Zone(const std::optional<std::string>& name)
    : zone_(std::make_shared<cctz::time_zone>()), is_given_(name.has_value()) {
  if (!name) return;
  // The database has no zone for an offset, and its own `Etc/GMT+2` is two hours behind.
  std::string offset = lower_case(trim(*name));
  if (offset.starts_with("utc") || offset.starts_with("gmt")) offset.erase(0, 3);
  if (offset.size() == 2) offset.insert(1, "0");
  cctz::time_point<cctz::seconds> midnight;
  if (offset.empty() || cctz::parse("%Ez", offset, *zone_, &midnight)) {
    *zone_ = cctz::fixed_time_zone(-midnight.time_since_epoch());
  } else if (name->starts_with('/') || name->find_first_of(".:") != std::string::npos ||
             !cctz::load_time_zone(*name, zone_.get())) {
    refuse(Origin::in("--timezone"), "",
           fmt::format("found {}; expected a name that `timedatectl list-timezones` lists, such as "
                       "Europe/Berlin, or an offset such as +02:00",
                       quote(*name)));
  }
}

std::array<double, 2> Zone::instants_of(double local) const {
  if (!is_given_) return {local, local};
  const auto second = whole_second_of(local);
  const auto found = zone_->lookup(cctz::convert(second, cctz::utc_time_zone()));
  const auto shifted = [&](auto instant) {
    return local + static_cast<double>((instant - second).count());
  };
  return {shifted(found.pre), shifted(std::max(found.pre, found.post))};
}

double Zone::instant_of(double local, std::string_view zone_name) const {
  for (const double instant : instants_of(local)) {
    if (lower_case(zone_->lookup(whole_second_of(instant)).abbr) == zone_name) return instant;
  }
  // These names stand for one offset everywhere. CST, IST and BST do not.
  static const std::map<std::string_view, double> hours_ahead{
      {"utc", 0},  {"gmt", 0},   {"wet", 0},   {"west", 1},  {"cet", 1},   {"cest", 2},
      {"eet", 2},  {"eest", 3},  {"msk", 3},   {"hkt", 8},   {"sgt", 8},   {"jst", 9},
      {"kst", 9},  {"aest", 10}, {"aedt", 11}, {"nzst", 12}, {"nzdt", 13}, {"edt", -4},
      {"est", -5}, {"mdt", -6},  {"mst", -7},  {"pdt", -7},  {"pst", -8}};
  const auto known = hours_ahead.find(zone_name);
  return known != hours_ahead.end() ? local - 3600 * known->second : unknown;
}

std::string Zone::spell(double instant) const {
  return cctz::format("%Y-%m-%d %H:%M %Z", whole_second_of(instant), *zone_);
}

}  // namespace racksim
