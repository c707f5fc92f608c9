#include "traces/reading/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/problems.hpp"
#include "base/text.hpp"
#include "traces/reading/names.hpp"
#include "traces/reading/time_unit.hpp"

namespace racksim {
namespace {

struct Role {
  std::string name;
  int Columns::*place;
  std::vector<std::string_view> usual_names;  // The likeliest first.
};

enum RoleIndex { host, start, end, duration, cause, state, cluster };

const std::array<Role, 7>& roles() {
  static const std::array<Role, 7> all{{
      {"host",
       &Columns::host,
       {"host", "hostname", "nodename", "node", "server", "servername", "machine", "hostid",
        "nodeid", "serverid", "machineid", "nodelist", "hostlist"}},
      {"start",
       &Columns::start,
       {"start",    "starttime",     "timestart",   "started",    "startedat", "begin", "downat",
        "failedat", "downsince",     "outagestart", "faultstart", "startdate", "from",  "down",
        "opened",   "timestamp",     "eventtime",   "datetime",   "time",      "date",  "stoppedat",
        "stopped",  "interruptedat", "crashtime",   "when"}},
      {"end", &Columns::end, {"end",      "endtime",    "timeend",    "ended",      "endedat",
                              "upat",     "repairedat", "resolvedat", "restoredat", "outageend",
                              "faultend", "enddate",    "to",         "until",      "up",
                              "repaired", "resolved",   "closed",     "resumedat",  "resumed"}},
      {"duration",
       &Columns::duration,
       {"duration", "downtime", "length", "repairtime", "elapsed", "lost", "timelost", "losttime",
        "minutesdown", "recoverytime", "mins", "minutes", "hours", "seconds"}},
      {"cause",
       &Columns::cause,
       {"cause", "rootcause", "reason", "category", "faulttype", "failuretype", "fault", "class",
        "component", "type", "failure"}},
      {"state", &Columns::state, {"state", "nodestate", "hoststate", "status", "nodestatus"}},
      {"cluster",
       &Columns::cluster,
       {"cluster", "clustername", "site", "datacenter", "datacentre"}},
  }};
  return all;
}

// Without marks, and without its unit or a closing zone.
std::string bare_name(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  if (words.size() > 1 && (words.back() == "utc" || seconds_in(words.back()))) words.pop_back();
  if (words.size() == 2 && words.back() == "lost" && seconds_in(words.front()))
    words.erase(words.begin());
  return join(words, "");
}

// From 1, or 0 for a name.
int position_in(const std::string& choice) {
  const bool digits = choice.find_first_not_of("0123456789") == std::string::npos;
  return digits && !choice.empty() && choice.size() < 6 ? std::stoi(choice) : 0;
}

// The column that makes one time with this one, as `Start Date` does with `Start Time`, or -1.
int partner_of(const std::vector<std::string>& header, int column, std::string_view own,
               std::string_view other) {
  const std::string name = bare_name(header[column]);
  std::string stem = name;
  if (const auto at = name.find(own); at != std::string::npos) stem.erase(at, own.size());
  const std::string after = stem + std::string(other);
  const std::string before = std::string(other) + stem;
  const int partner = find_column(header, {after, before});
  return partner == column ? -1 : partner;
}

// Afterwards `column` is the time of day if `day` is not -1.
void pair_up(const std::vector<std::string>& header, int& column, int& day) {
  if (column < 0 || day >= 0) return;
  if (bare_name(header[column]).find("date") == std::string::npos) {
    day = partner_of(header, column, "time", "date");
    if (day < 0) day = find_column(header, {"date", "day"});
  } else if (const int clock = partner_of(header, column, "date", "time"); clock >= 0) {
    day = std::exchange(column, clock);
  }
}

}  // namespace

std::string_view cell_at(const std::vector<std::string>& cells, int column) {
  return column < 0 || column >= std::ssize(cells) ? std::string_view() : trim(cells[column]);
}

int chosen_column(const std::vector<std::string>& header, const std::string& choice) {
  if (const int position = position_in(choice); position > 0) {
    return position <= std::ssize(header) ? position - 1 : -1;
  }
  auto found = std::find(header.begin(), header.end(), choice);
  if (found == header.end()) {
    found = std::find_if(header.begin(), header.end(),
                         [&](const std::string& name) { return same_name(trim(name), choice); });
  }
  return found == header.end() ? -1 : static_cast<int>(found - header.begin());
}

ColumnChoice::ColumnChoice(const std::string& flag, bool is_of_a_job) : is_of_a_job_(is_of_a_job) {
  const Origin origin = Origin::in("--columns");
  std::vector<std::string> known;
  for (const Role& role : roles()) known.push_back(role.name);
  for (const std::string& part : split(flag, ',')) {
    if (trim(part).empty()) continue;
    const auto equals = part.find('=');
    const std::string value(equals == std::string::npos ? "" : trim(part.substr(equals + 1)));
    if (value.empty() || value == "0") {
      refuse(origin, "",
             fmt::format("cannot read {}. Give header names or positions from 1, as in "
                         "host=Node,start=2,end=3",
                         quote(part)));
    }
    const std::string name = lower_case(trim(part.substr(0, equals)));
    const auto role = std::find(known.begin(), known.end(), name);
    if (role == known.end()) {
      refuse(origin, "", fmt::format("{} is unknown: {}", quote(name), suggest(name, known)));
    }
    std::string& choice = chosen_[role - known.begin()];
    if (!choice.empty()) refuse(origin, "", fmt::format("{} is given twice. Keep one", name));
    choice = value;
  }
  if (!chosen_[end].empty() && !chosen_[duration].empty()) {
    refuse(origin, "", "give end or duration, not both");
  }
}

ColumnChoice::Match ColumnChoice::match(const std::vector<std::string>& header) const {
  Match match;
  for (std::size_t at = 0; at < chosen_.size(); ++at) {
    const Role& role = roles()[at];
    const std::string& choice = chosen_[at];
    if (at == end && !chosen_[duration].empty()) continue;
    // Which host failed, and where, makes no difference to the job.
    if (is_of_a_job_ && (at == host || ((at == cluster || at == state) && choice.empty())))
      continue;
    int place =
        choice.empty() ? find_column(header, role.usual_names) : chosen_column(header, choice);
    if (const auto plus = choice.find('+');
        place < 0 && plus != std::string::npos && (at == start || at == end)) {
      int& day = at == start ? match.columns.start_day : match.columns.end_day;
      day = chosen_column(header, choice.substr(0, plus));
      if (day >= 0) place = chosen_column(header, choice.substr(plus + 1));
    }
    match.columns.*role.place = place;
    if (place >= 0) {
      ++match.found;
    } else if (!choice.empty()) {
      match.missing.push_back(fmt::format("{} ({})", role.name, quote(choice)));
    } else if (at == host || at == start) {
      match.missing.push_back(role.name);
    }
  }
  pair_up(header, match.columns.start, match.columns.start_day);
  pair_up(header, match.columns.end, match.columns.end_day);
  return match;
}

bool ColumnChoice::by_position() const {
  const auto placed = [&](RoleIndex role) {
    return position_in(chosen_[role].substr(0, chosen_[role].find('+'))) > 0;
  };
  return (is_of_a_job_ || placed(host)) && placed(start);
}

int find_column(const std::vector<std::string>& header,
                const std::vector<std::string_view>& names) {
  std::vector<std::string> bare(header.size());
  std::transform(header.begin(), header.end(), bare.begin(), bare_name);
  for (const std::string_view name : names) {
    const auto found = std::find(bare.begin(), bare.end(), name);
    if (found != bare.end()) return static_cast<int>(found - bare.begin());
  }
  return -1;
}

std::optional<double> unit_in_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return std::nullopt;
  return seconds_in(words.back() == "lost" || words.back() == "down" ? words.front()
                                                                     : words.back());
}

}  // namespace racksim
