// The vocabulary in which keys are declared. A Type<T> is a Shape that reads into a T.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/distribution.hpp"
#include "base/quantity.hpp"
#include "scenario/amount.hpp"
#include "scenario/facility.hpp"
#include "scenario/moment.hpp"
#include "scenario/schema/shape.hpp"

namespace racksim {

template <class T>
struct Type {
  Shape shape;
};

// The bases of defaults that have no source.
inline constexpr const char* assumed = "assumed";
inline constexpr const char* no_basis = "";

namespace type {

Type<std::string> text();
// Text, for which editors offer the built-in names of a folder.
Type<std::string> name_in(std::string_view folder);
Type<bool> flag();
Type<int> count(int least, int most);
Type<std::int64_t> big_count(std::int64_t least, std::int64_t most);

// Bounds are written as users write values.
Type<double> quantity(Dimension dimension, const std::string& least, const std::string& most);
Type<double> number(const std::string& least, const std::string& most);
Type<double> money();
Type<double> share(const std::string& least = "0%", const std::string& most = "100%");
Type<Duration> duration(const std::string& least = "0s", const std::string& most = "100y");
Type<Amount> count_or_share(int least, int most);
Type<Rating> rating(const std::string& least);
Type<Distribution> distribution();
Type<Moment> date();
Type<Moment> moment();

// Reads the position of a word in the list.
Type<int> word(const std::vector<std::string>& words);

// Reads a From, and if its form is right lets `convert(from, node, reading)` make a To of it.
template <class To, class From, class Convert>
Type<To> converted(Type<From> from, Convert convert) {
  from.shape.read = [read = from.shape.read, convert](const Node& node, void* target,
                                                      const Reading& reading) {
    From value{};
    const std::size_t problems_before = reading.problems.count();
    Node checked = read(node, &value, reading);
    if (reading.problems.count() == problems_before) {
      *static_cast<To*>(target) = convert(value, node, reading);
    }
    return checked;
  };
  return {std::move(from.shape)};
}

// The words are in the order of the enumerators.
template <class Enum>
Type<Enum> choice(const std::vector<std::string>& words) {
  return converted<Enum>(
      word(words), [](int index, const Node&, const Reading&) { return static_cast<Enum>(index); });
}

// Leaves the target as it is when the value is `word`.
Shape or_word(Shape shape, const std::string& word);

// A value, or a word that stands for "none given".
template <class T>
Type<std::optional<T>> or_word(Type<T> type, const std::string& word) {
  const auto wrap = [](const T& value, const Node&, const Reading&) {
    return std::optional(value);
  };
  return {or_word(converted<std::optional<T>>(std::move(type), wrap).shape, word)};
}

template <class T>
Type<std::vector<T>> list(Type<T> element, std::size_t most) {
  Shape shape;
  shape.kind = Shape::Kind::list;
  shape.accepts = "a list";
  shape.element = std::make_shared<const Shape>(std::move(element.shape));
  shape.read = [element = shape.element, most](const Node& node, void* target,
                                               const Reading& reading) {
    const auto append = [&] { return &static_cast<std::vector<T>*>(target)->emplace_back(); };
    return read_list(*element, most, node, append, reading);
  };
  return {std::move(shape)};
}

// A map whose keys the user chooses. Each becomes the `name` of its T.
template <class T>
Type<std::vector<T>> named(Type<T> element, std::size_t most) {
  Shape shape;
  shape.kind = Shape::Kind::named;
  shape.accepts = "a map from names to entries";
  shape.element = std::make_shared<const Shape>(std::move(element.shape));
  shape.read = [element = shape.element, most](const Node& node, void* target,
                                               const Reading& reading) {
    auto& entries = *static_cast<std::vector<T>*>(target);
    std::vector<std::string> names;
    const auto append = [&](const std::string& name) {
      names.push_back(name);
      return &entries.emplace_back();
    };
    Node checked = read_named(*element, most, node, append, reading);
    for (std::size_t i = 0; i < names.size(); ++i) entries[i].name = names[i];
    return checked;
  };
  return {std::move(shape)};
}

}  // namespace type

// What a Record does that does not depend on its struct.
class RecordKeys {
 public:
  // No two of these may be given together, and a later layer's one drops an earlier one's.
  void alternatives(const std::vector<std::string>& names);

 protected:
  Key& add(std::string name, Shape shape, std::string help, std::function<void*(void*)> member,
           bool optional_member);
  Shape shape() const;

 private:
  std::vector<Key> keys_;
};

// Declares the keys of a struct.
template <class Struct>
class Record : public RecordKeys {
 public:
  template <class T>
  Key& key(std::string name, T Struct::*member, Type<T> type, std::string help) {
    const auto locate = [member](void* record) { return &(static_cast<Struct*>(record)->*member); };
    return add(std::move(name), std::move(type.shape), std::move(help), locate, false);
  }

  template <class T>
  Key& key(std::string name, std::optional<T> Struct::*member, Type<T> type, std::string help) {
    const auto locate = [member](void* record) {
      return &(static_cast<Struct*>(record)->*member = T{}).value();
    };
    return add(std::move(name), std::move(type.shape), std::move(help), locate, true);
  }

  Type<Struct> type() const { return {shape()}; }
};

}  // namespace racksim
