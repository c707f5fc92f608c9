#include "report/events/shop_account.hpp"

#include <algorithm>
#include <sstream>

#include "report/events/log_line.hpp"

namespace racksim::testing {
namespace {

void follow_part(const LogLine& line, ReadPart& part) {
  const std::string& event = word_in(line, "event");
  if (event == "stock") {
    part = {line.at("on_shelf"), line.at("on_order"), line.at("awaited")};
  } else if (event == "part_ordered") {
    const bool found = part.on_shelf > 0;
    require_of_log(line.at("found") == found, "a repair finds a part just if the shelf has one");
    ++part.on_order;
    ++part.used;
    part.found += found ? 1 : 0;
    found ? --part.on_shelf : ++part.awaited;
  } else {
    require_of_log(part.on_order-- > 0, "a part arrives that was not ordered");
    part.awaited > 0 ? --part.awaited : ++part.on_shelf;
  }
}

}  // namespace

ReadShop read_shop(std::string_view text) {
  ReadShop shop;
  int held = 0;
  int awaited = 0;
  std::istringstream lines{std::string(text)};
  for (std::string each; std::getline(lines, each);) {
    const LogLine line = LogLine::parse(each);
    const double hours = line.at("time").get<double>() / 3600 - shop.hours;
    shop.hours += hours;
    shop.hours_of_crews += held * hours;
    shop.hours_awaiting_crews += awaited * hours;
    for (auto& [name, part] : shop.parts) part.hours_awaited += part.awaited * hours;
    if (line.contains("part")) follow_part(line, shop.parts[word_in(line, "part")]);
    if (word_in(line, "event") != "crews") continue;
    held = line.at("held");
    awaited = line.at("awaited");
    shop.most_crews = std::max(shop.most_crews, held);
  }
  return shop;
}

}  // namespace racksim::testing
