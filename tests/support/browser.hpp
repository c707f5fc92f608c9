// Loads an HTML report in headless Chromium, and skips the test if that is not on the PATH.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

namespace racksim::testing {

struct LoadedPage {
  // Console messages, requests, and charts that are blank or whose x axis has no title.
  std::vector<std::string> problems;
  nlohmann::json found;  // See probe.js.

  const nlohmann::json& chart(const std::string& id) const { return found.at("charts").at(id); }
  const nlohmann::json& dataset(const std::string& id, int index = 0) const {
    return chart(id).at("datasets").at(index);
  }
  // One coordinate of each of a dataset's points.
  nlohmann::json values(const std::string& id, int index = 0, const char* part = "y") const;
};

// Throws std::runtime_error if the browser or the probe fails.
LoadedPage load_page(const std::string& html);

}  // namespace racksim::testing
