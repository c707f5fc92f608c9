#include "study/sweep/misread_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "base/text.hpp"
#include "study/sweep/grid.hpp"

namespace racksim {
namespace {

constexpr std::string_view all_digits = "0123456789";

// The digits that end a value or a range, if they could open a number such as 16,384. Or else 0.
unsigned leading_group(std::string_view value) {
  const std::string digits(trim(value.substr(value.rfind(':') + 1)));
  const bool fits = !digits.empty() && digits.size() <= 3 && digits.front() != '0' &&
                    digits.find_first_not_of(all_digits) == std::string::npos;
  return fits ? std::stoi(digits) : 0;
}

bool opens_with_group(std::string_view value) {
  return std::min(value.size(), value.find_first_not_of(all_digits)) == 3;
}

// Whether A,BBB is likelier one number than two.
bool is_likely_one_number(unsigned lead, unsigned group, bool of_gpus) {
  if (group < 100) return true;
  // Sizes in this field are small multiples of a power of two, which two values seldom spell.
  const unsigned whole = lead * 1000 + group;
  if (whole >> std::countr_zero(whole) < 32) return true;
  // Thousands of GPUs are usual, and a tenfold leap that is no step of a series is not.
  const unsigned leap = group % lead == 0 ? group / lead : 0;
  return of_gpus && group > 10 * lead && !std::has_single_bit(leap) && leap != 100;
}

bool counts_gpus(const std::string& key) {
  return key.ends_with(".gpus");
}

void refuse_grouped_digits(const std::string& key, const std::vector<std::string>& values,
                           const Origin& origin) {
  for (std::size_t at = 0; at + 1 < values.size(); ++at) {
    const unsigned lead = leading_group(values[at]);
    const std::string& next = values[at + 1];
    if (lead == 0 || !opens_with_group(next)) continue;
    const unsigned group = std::stoi(next.substr(0, 3));
    // A list that climbs up to the pair and on through it, as 4,8,16,384 does, is what it seems.
    const unsigned before = at > 0 ? leading_group(values[at - 1]) : 0;
    if (group >= 100 && before > 0 && before < lead && lead < group) continue;
    if (!is_likely_one_number(lead, group, counts_gpus(key))) continue;
    std::string found = fmt::format("{},{}", lead, next.substr(0, 3));
    // A third group that ends the list belongs to the number too, as in 1,048,576.
    if (at + 3 == values.size() && next.size() == 3 && opens_with_group(values.back()))
      found += "," + values.back().substr(0, 3);
    std::string joined = found;
    std::erase(joined, ',');
    const std::string as_two =
        group < 100
            ? ""
            : fmt::format(", or for two values '{}, {}' with a blank and no brackets", lead, group);
    refuse(origin, key,
           fmt::format("found {}, but a comma parts values here. Write {}{}", quote(found), joined,
                       as_two));
  }
}

struct WrittenQuantity {
  double number = 0;
  std::string unit;  // With the blank before it. Empty for a plain number.
};

std::optional<WrittenQuantity> written_quantity(const std::string& value) {
  const std::size_t past = value.find_last_of(all_digits) + 1;
  const std::string number = value.substr(0, past);
  if (!common_dimension({value})) return std::nullopt;
  // A sum such as 1h30min counts by its last part.
  const std::size_t from =
      common_dimension({number}) == Dimension::number ? 0 : number.find_last_not_of(all_digits) + 1;
  return WrittenQuantity{parse_quantity(number.substr(from), Dimension::number),
                         value.substr(past)};
}

// The unit that the plain numbers among these lack, if they lack one.
std::string unit_left_out(const std::vector<std::optional<WrittenQuantity>>& quantities) {
  std::vector<WrittenQuantity> plain;
  std::vector<WrittenQuantity> with_unit;
  for (const auto& quantity : quantities) {
    if (quantity) (quantity->unit.empty() ? plain : with_unit).push_back(*quantity);
  }
  if (plain.empty() || with_unit.empty()) return "";
  const WrittenQuantity& last = with_unit.back();
  const std::string word = lower_case(trim(last.unit));
  const bool is_scale = word == "%" || word == "percent" || word == "k" || word == "m" ||
                        word == "b" || word == "t" || word.ends_with("illion");
  if (!is_scale) return last.unit;
  // A plain number can stand beside a share or a multiple, as in 4,8,2% and 512,1k. It is doubtful
  // only where the last value carries the series on, as in 1,2,4% and 100,200,405B.
  const bool only_ends_list =
      with_unit.size() == 1 && quantities.back() && !quantities.back()->unit.empty();
  const double before = plain.back().number;
  return only_ends_list && before < last.number && before >= std::min(1.0, last.number / 10)
             ? last.unit
             : "";
}

void refuse_shared_unit(const std::string& key, const std::vector<std::string>& values,
                        const Origin& origin) {
  std::vector<std::string> spelled;
  std::vector<std::optional<WrittenQuantity>> quantities;
  quantities.reserve(values.size());
  for (const std::string& value : values)
    quantities.push_back(written_quantity(spelled.emplace_back(trim(value))));
  const std::string unit = unit_left_out(quantities);
  if (unit.empty()) return;
  const std::string found = join(spelled, ",");
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (quantities[at] && quantities[at]->unit.empty()) spelled[at] += unit;
  }
  std::string other_reading;
  if (values.size() > 1 && leading_group(values[0]) > 0 && opens_with_group(values[1])) {
    other_reading = ", or for one value " + quote(std::string(trim(values[0])) + values[1]);
  } else if (trim(unit).size() == 1 && common_dimension({"1" + unit, "0"})) {
    other_reading = ", or if the others have none, put that value first";
  }
  refuse(origin, key,
         fmt::format("found {}, but each value needs its own unit. Write '{}'{}", quote(found),
                     printable(join(spelled, ",")), other_reading));
}

// Each would only be an invalid point among valid ones such as 96k.
void refuse_doubtful_thousands(const std::string& key, const std::vector<std::string>& values,
                               const Origin& origin) {
  for (const std::string& value : values) {
    const auto quantity = written_quantity(std::string(trim(value)));
    if (!quantity || lower_case(trim(quantity->unit)) != "k") continue;
    try {
      parse_count(value);
    } catch (const BadQuantity& advice) {
      if (could_count_in_1024s(quantity->number)) refuse(origin, key, advice.what());
    }
  }
}

}  // namespace

void refuse_misread_values(const std::string& key, const std::vector<std::string>& values,
                           const Origin& origin) {
  refuse_grouped_digits(key, values, origin);
  refuse_shared_unit(key, values, origin);
  if (counts_gpus(key)) refuse_doubtful_thousands(key, values, origin);
}

}  // namespace racksim
