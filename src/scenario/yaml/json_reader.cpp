#include "scenario/yaml/json_reader.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "io/line_counting_stream.hpp"
#include "scenario/yaml/json.hpp"
#include "scenario/yaml/tree_builder.hpp"

namespace racksim {
namespace {

class JsonEvents final : public Json::json_sax_t {
 public:
  JsonEvents(LineCountingStream& stream, TreeBuilder& tree) : stream_(stream), tree_(tree) {}

  bool null() override { return add(Node::Kind::null, ""); }
  bool boolean(bool value) override { return add_text(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add_text(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add_text(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const std::string& spelling) override {
    // The parser hands over the decimal mark of the locale, which a user of the library may set.
    std::string text = spelling;
    std::ranges::replace(text, ',', '.');
    return add_text(std::move(text));
  }
  bool string(std::string& text) override { return add_text(std::move(text)); }
  bool key(std::string& text) override { return add_text(std::move(text)); }

  bool start_object(std::size_t /*size*/) override { return open(Node::Kind::map); }
  bool start_array(std::size_t /*size*/) override { return open(Node::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  // Text that is known to be JSON has no binary values and no errors.
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  bool add(Node::Kind kind, std::string text) {
    Node node = tree_.new_node(kind, stream_.line());
    node.text = std::move(text);
    tree_.add(std::move(node));
    return true;
  }

  bool add_text(std::string text) { return add(Node::Kind::text, std::move(text)); }

  bool open(Node::Kind kind) {
    tree_.open(tree_.new_node(kind, stream_.line()));
    return true;
  }

  bool close() {
    tree_.add(tree_.close());
    return true;
  }

  LineCountingStream& stream_;
  TreeBuilder& tree_;
};

}  // namespace

std::optional<Node> parse_json(const std::string& text, const Origin& origin, Problems& problems) {
  // Checking first keeps text that turns out to be YAML from leaving its problems twice.
  if (!Json::accept(text)) return std::nullopt;
  LineCountingStream stream(text);
  TreeBuilder tree(origin, problems);
  JsonEvents events(stream, tree);
  Json::sax_parse(stream, &events);
  return tree.take_root();
}

}  // namespace racksim
