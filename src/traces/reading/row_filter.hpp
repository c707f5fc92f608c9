// --where: which rows of a log to read.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/problems.hpp"

namespace racksim {

// A row passes if each column that is named has one of the values after `=`, and none after `!=`.
class RowFilter {
 public:
  // The constructor and bind() throw InputError.
  explicit RowFilter(const std::vector<std::string>& flags);
  void bind(const std::vector<std::string>& header, const Origin& file);

  // The first column for which the row does not pass, or -1.
  int first_failing_column(const std::vector<std::string>& cells);
  bool names(int column) const;
  // Whether only rows with named values in this column pass.
  bool chooses_in(int column) const;

  // Throws InputError for a value that no row has, since that is likely mistyped.
  void refuse_if_unmatched() const;

 private:
  struct Condition {
    std::string name;
    std::string value;
    bool excludes = false;
    int column = -1;
    bool has_matched = false;
    std::set<std::string> others_seen;
  };

  std::vector<Condition> conditions_;
};

}  // namespace racksim
