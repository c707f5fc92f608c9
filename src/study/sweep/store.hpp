// A folder of finished points. Each is one file that appears whole, so any number of sweeps can
// share the folder, and one that is stopped in any way loses only the points under way.
// A file is named for the version of racksim that made it, and no other uses or replaces it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "run/run.hpp"
#include "study/sweep/summary.hpp"

namespace racksim {

// A digest of the input that decides a point's figures: the resolved scenario, which holds whatever
// it read from other files, and the options that bear on them.
std::string point_key(const Scenario& scenario, const RunOptions& options);

class Store {
 public:
  // Makes the folder. Throws InputError if it cannot be written.
  explicit Store(std::string folder);

  const std::string& folder() const { return folder_; }

  // A damaged file counts as missing. Throws InputError for one of a newer format.
  std::optional<Summary> find(const std::string& key) const;
  void keep(const std::string& key, const Summary& summary) const;

  // The keys of this version's points. To see what other machines have written, ask this before
  // find(): NFS looks at a folder afresh when it is listed, but remembers that a file was missing.
  std::set<std::string> keys() const;

  // How many points each other version has left here.
  std::map<std::string, int> points_of_other_versions() const;

 private:
  std::string path_of(const std::string& key) const;

  std::string folder_;
};

}  // namespace racksim
