#include "scenario/schema/types.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "scenario/builtins.hpp"

namespace racksim {
namespace {

Node as_text(std::string text) {
  return Node::of(Node::Kind::text, std::move(text));
}

Node as_number(std::string text) {
  return Node::of(Node::Kind::number, std::move(text));
}

// `parse(text, target)` returns the exact spelling, or throws BadQuantity.
template <class T, class Parse>
Type<T> scalar(const std::string& accepts, const Parse& parse) {
  Shape shape;
  shape.accepts = accepts;
  shape.read = [accepts, parse](const Node& node, void* target, const Reading& reading) -> Node {
    if (!node.is_scalar()) return mismatch(node, accepts, reading);
    try {
      return parse(node.text, *static_cast<T*>(target));
    } catch (const BadQuantity& error) {
      return mismatch(node, accepts, reading, error.what());
    }
  };
  return {std::move(shape)};
}

template <class T>
T within(T value, T least, T most) {
  if (value < least || value > most) throw BadQuantity();
  return value;
}

// Says what a share of "25" could have meant.
double parse_within(const std::string& text, Dimension dimension, double least, double most) {
  const double value = parse_quantity(text, dimension);
  const bool is_plain = text.find_first_not_of("0123456789.") == std::string::npos;
  if (dimension == Dimension::share && is_plain && value > most && value <= 100 * most) {
    throw BadQuantity("write " + text + "%");
  }
  return within(value, least, most);
}

std::string_view noun_for(Dimension dimension) {
  switch (dimension) {
    case Dimension::number:
    case Dimension::amount:
      return "a number";
    case Dimension::share:
      return "a share";
    case Dimension::time:
      return "a duration";
    case Dimension::gpu_time:
      return "GPU time";
    case Dimension::bytes:
      return "a size";
    case Dimension::bandwidth:
      return "a bandwidth";
    case Dimension::distance:
      return "a distance";
    case Dimension::power:
      return "a power";
    case Dimension::energy:
      return "an energy";
    case Dimension::ramp:
      return "a power in a time";
    case Dimension::compute:
      break;
  }
  return "a compute rate";
}

template <class Integer>
Type<Integer> whole_number(Integer least, Integer most) {
  auto type = scalar<Integer>(
      fmt::format("a whole number from {} to {}", with_commas(least), with_commas(most)),
      [least, most](const std::string& text, Integer& target) {
        target = static_cast<Integer>(within<std::int64_t>(parse_count(text), least, most));
        return as_number(std::to_string(target));
      });
  type.shape.numeric = type.shape.whole = true;
  type.shape.dimension = Dimension::amount;
  type.shape.bounds = {static_cast<double>(least), static_cast<double>(most)};
  return type;
}

// Says what "0.02" could have meant.
std::int64_t parse_count_not_share(const std::string& text) {
  const double value = parse_quantity(text, Dimension::amount);
  if (value > 0 && value < 1) {
    throw BadQuantity("for a share write " + spell_quantity(value, Dimension::share));
  }
  return parse_count(text);
}

}  // namespace

namespace type {

Type<std::string> text() {
  return scalar<std::string>("text", [](const std::string& text, std::string& target) {
    target = text;
    return as_text(text);
  });
}

Type<std::string> name_in(std::string_view folder) {
  Type<std::string> type = text();
  type.shape.accepts = "a name";
  type.shape.words = builtin::names(folder);
  return type;
}

Type<bool> flag() {
  auto type = scalar<bool>("true or false", [](const std::string& text, bool& target) {
    const std::string word = lower_case(text);
    target = word == "true" || word == "yes" || word == "on";
    if (!target && word != "false" && word != "no" && word != "off") throw BadQuantity();
    return Node::of(Node::Kind::boolean, target ? "true" : "false");
  });
  type.shape.boolean = true;
  return type;
}

Type<int> count(int least, int most) {
  return whole_number(least, most);
}

Type<std::int64_t> big_count(std::int64_t least, std::int64_t most) {
  return whole_number(least, most);
}

Type<double> quantity(Dimension dimension, const std::string& least, const std::string& most) {
  const double low = parse_quantity(least, dimension);
  const double high = parse_quantity(most, dimension);
  auto type = scalar<double>(fmt::format("{} from {} to {}", noun_for(dimension), least, most),
                             [=](const std::string& text, double& target) {
                               target = parse_within(text, dimension, low, high);
                               return dimension == Dimension::number
                                          ? as_number(fmt::format("{}", target))
                                          : as_text(spell_quantity(target, dimension));
                             });
  type.shape.numeric = dimension == Dimension::number || dimension == Dimension::amount ||
                       dimension == Dimension::share;
  type.shape.has_unit = !type.shape.numeric;
  type.shape.dimension = dimension;
  if (type.shape.numeric) type.shape.bounds = {low, high};
  return type;
}

Type<double> number(const std::string& least, const std::string& most) {
  return quantity(Dimension::number, least, most);
}

// It is read as 3.6M too, and spelled as a plain number.
Type<double> money() {
  constexpr double most = 1e12;
  auto type = scalar<double>("a sum from 0 to 1e12, without its currency",
                             [](const std::string& text, double& target) {
                               target = within(parse_quantity(text, Dimension::amount), 0.0, most);
                               return as_number(fmt::format("{}", target));
                             });
  type.shape.numeric = true;
  type.shape.dimension = Dimension::amount;
  type.shape.bounds = {0, most};
  return type;
}

Type<double> share(const std::string& least, const std::string& most) {
  return quantity(Dimension::share, least, most);
}

Type<Duration> duration(const std::string& least, const std::string& most) {
  const Duration low = parse_duration(least);
  const Duration high = parse_duration(most);
  auto type = scalar<Duration>(fmt::format("a duration from {} to {}", least, most),
                               [=](const std::string& text, Duration& target) {
                                 target = within(parse_duration(text), low, high);
                                 return as_text(spell_duration(target));
                               });
  type.shape.has_unit = true;
  type.shape.dimension = Dimension::time;
  return type;
}

Type<Amount> count_or_share(int least, int most) {
  auto type = scalar<Amount>(
      fmt::format("a whole number from {} to {}, or a share {} 100%", least, with_commas(most),
                  least > 0 ? "above 0% and up to" : "from 0% to"),
      [=](const std::string& text, Amount& target) {
        if (text.find('%') == std::string::npos) {
          target.count =
              static_cast<int>(within<std::int64_t>(parse_count_not_share(text), least, most));
          return as_number(std::to_string(target.count));
        }
        target.share = within(parse_quantity(text, Dimension::share), least > 0 ? 1e-9 : 0.0, 1.0);
        const std::string spelled = spell_quantity(*target.share, Dimension::share);
        return as_text(spelled.ends_with('%') ? spelled : text);
      });
  type.shape.numeric = type.shape.whole = true;
  type.shape.bounds = {least, most};
  type.shape.dimension = Dimension::amount;
  return type;
}

Type<Rating> rating(const std::string& least) {
  const double low = parse_quantity(least, Dimension::power);
  auto type = scalar<Rating>(
      fmt::format("a power from {} to 1000GW, or a share of the full draw up to 1000%", least),
      [low](const std::string& text, Rating& target) {
        target.is_share = text.find('%') != std::string::npos;
        const Dimension dimension = target.is_share ? Dimension::share : Dimension::power;
        target.value = target.is_share ? within(parse_quantity(text, dimension), low * 1e-9, 10.0)
                                       : within(parse_quantity(text, dimension), low, 1e12);
        const std::string spelled = spell_quantity(target.value, dimension);
        return as_text(target.is_share && !spelled.ends_with('%') ? text : spelled);
      });
  type.shape.has_unit = true;
  type.shape.dimension = Dimension::power;
  return type;
}

Type<int> word(const std::vector<std::string>& words) {
  auto type = scalar<int>(one_of(words), [words](const std::string& text, int& target) {
    const auto found = std::find_if(words.begin(), words.end(),
                                    [&](const std::string& word) { return same_name(word, text); });
    if (found == words.end()) {
      throw BadQuantity(fmt::format("did you mean '{}'?", nearest_name(text, words)));
    }
    target = static_cast<int>(found - words.begin());
    return as_text(*found);
  });
  type.shape.words = words;
  type.shape.only_words = true;
  return type;
}

Shape or_word(Shape shape, const std::string& word) {
  shape.read = [read = shape.read, accepts = shape.accepts, word](const Node& node, void* target,
                                                                  Reading reading) {
    if (node.is_scalar() && same_name(node.text, word)) return as_text(word);
    reading.or_word = word;
    const bool has_digit = node.text.find_first_of("0123456789") != std::string::npos;
    return has_digit ? read(node, target, reading) : mismatch(node, accepts, reading);
  };
  shape.accepts += ", or " + word;
  shape.words.push_back(word);
  return shape;
}

}  // namespace type

void RecordKeys::alternatives(const std::vector<std::string>& names) {
  for (Key& key : keys_) {
    if (std::find(names.begin(), names.end(), key.name) == names.end()) continue;
    for (const std::string& name : names) {
      if (name != key.name) key.alternatives.push_back(name);
    }
  }
}

Key& RecordKeys::add(std::string name, Shape shape, std::string help,
                     std::function<void*(void*)> member, bool optional_member) {
  Key& key = keys_.emplace_back();
  key.name = std::move(name);
  key.help = std::move(help);
  key.shape = std::make_shared<const Shape>(std::move(shape));
  key.member = std::move(member);
  key.optional_member = optional_member;
  return key;
}

Shape RecordKeys::shape() const {
  Shape shape;
  shape.kind = Shape::Kind::record;
  shape.accepts = "a map";
  shape.keys = keys_;
  shape.read = [keys = keys_](const Node& node, void* target, const Reading& reading) {
    return read_record(keys, node, target, reading);
  };
  return shape;
}

}  // namespace racksim
