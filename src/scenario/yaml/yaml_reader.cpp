#include "scenario/yaml/yaml_reader.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/impl.h>
#include <yaml-cpp/node/node.h>  // Or clang-tidy takes the Node that parser.h declares for ours.
#include <yaml-cpp/node/parse.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "io/text_file.hpp"
#include "scenario/yaml/json_reader.hpp"
#include "scenario/yaml/tree_builder.hpp"
#include "scenario/yaml/yaml_text.hpp"

namespace racksim {
namespace {

constexpr std::size_t most_copies = 300'000;  // Anchors and aliases copy their values.
constexpr std::string_view unclosed_quote = "a quote opens here and is not closed. Close it";

// Long text counts as several values, so that aliases cannot multiply it either.
std::size_t weight_of(const Node& node) {
  std::size_t weight = 1 + (node.text.size() + node.name.size()) / 128;
  for (const Node& child : node.children) weight += weight_of(child);
  return weight;
}

std::size_t depth_of(const Node& node) {
  std::size_t depth = 0;
  for (const Node& child : node.children) depth = std::max(depth, 1 + depth_of(child));
  return depth;
}

class YamlEvents final : public YAML::EventHandler {
 public:
  // `text` is empty where only yaml-cpp can read it.
  YamlEvents(std::string_view text, const Origin& origin, Problems& problems)
      : text_(text), origin_(origin), problems_(problems), tree_(origin, problems) {}

  Node take_root() { return tree_.take_root(); }
  std::size_t last_offset() const { return last_offset_; }

  // Where the innermost open bracket is, if there is one.
  std::optional<Origin> open_bracket() const {
    return open_.empty() ? std::nullopt : open_.back().bracket;
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override { ++documents_; }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ > 0 && documents_ < 3) return;  // A stray --- at the end hides nothing.
    const bool spelled = text_.empty() ? follows_key(mark) : spells_null(text_, mark.pos);
    add(begin(spelled ? Node::Kind::null : Node::Kind::empty, mark), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = begin(Node::Kind::text, mark);
    if (is_runaway_quote(text_, mark.pos))
      refuse(node.origin, tree_.path(), std::string(unclosed_quote));
    node.is_undecoded = !is_utf8(value);
    node.text = node.is_undecoded ? printable(value) : value;
    if (tag.size() > 1 && tag.starts_with('!')) {
      problems_.add(node.origin, tree_.path(),
                    fmt::format("the tag {} has no meaning here. Remove it, or put the value in "
                                "quotes. `extends` includes a file",
                                quote(tag)));
    }
    keep_if_anchored(node, anchor);
    if (tree_.awaits_key()) key_column_ = mark.column;
    // In quotes, << is a name like any other.
    if (tree_.awaits_key() && value == "<<" && tag != "!") {
      tree_.add_merge_key(std::move(node));
    } else {
      tree_.add(std::move(node));
    }
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Origin origin = begin(Node::Kind::null, mark).origin;
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) {
      refuse(origin, tree_.path(), "this alias stands inside its own anchor. Remove the cycle");
    }
    count_copy(target->second, origin);
    tree_.require_room_for_depth(depth_of(target->second), origin);
    tree_.add(target->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(begin(Node::Kind::list, mark), anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(begin(Node::Kind::map, mark), anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Container {
    YAML::anchor_t anchor;
    std::optional<Origin> bracket;
  };

  // A value that is left out has the mark of what comes next, which is indented no further.
  bool follows_key(const YAML::Mark& mark) const {
    return tree_.awaits_value_of_key() ? mark.column > key_column_ : !open_.empty();
  }

  Node begin(Node::Kind kind, const YAML::Mark& mark) {
    if (documents_ > 0) {
      refuse(on_line(origin_, mark.line + 1), "",
             "a second document starts here. Keep one scenario a file, and indent its first line "
             "no more than the rest");
    }
    last_offset_ = std::min<std::size_t>(std::max(mark.pos, 0), text_.size());
    return tree_.new_node(kind, mark.line + 1);
  }

  void count_copy(const Node& node, const Origin& origin) {
    copies_ += weight_of(node);
    if (copies_ <= most_copies) return;
    refuse(
        origin, tree_.path(),
        fmt::format("the aliases expand to over {} values. Use fewer", with_commas(most_copies)));
  }

  void keep_if_anchored(const Node& node, YAML::anchor_t anchor) {
    if (anchor == YAML::NullAnchor) return;
    count_copy(node, node.origin);
    anchors_[anchor] = node;
  }

  void add(Node node, YAML::anchor_t anchor) {
    keep_if_anchored(node, anchor);
    tree_.add(std::move(node));
  }

  void open(Node node, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    const bool is_bracketed = style == YAML::EmitterStyle::Flow;
    open_.push_back({anchor, is_bracketed ? std::optional(node.origin) : std::nullopt});
    tree_.open(std::move(node));
  }

  void close() {
    const YAML::anchor_t anchor = open_.back().anchor;
    open_.pop_back();
    add(tree_.close(), anchor);
  }

  std::string_view text_;
  Origin origin_;
  Problems& problems_;
  TreeBuilder tree_;
  std::vector<Container> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t copies_ = 0;
  std::size_t last_offset_ = 0;
  int key_column_ = 0;
  int documents_ = 0;
};

[[noreturn]] void refuse_syntax(const YAML::Exception& error, std::string_view text,
                                const Origin& origin, const YamlEvents& events) {
  // yaml-cpp takes a zero for the beginning of an escape.
  if (text.empty() && error.msg.starts_with(YAML::ErrorMsg::INVALID_ESCAPE)) {
    refuse(on_line(origin, error.mark.line + 1), "",
           "this is not plain text, or it has an unknown escape. Save it as UTF-8");
  }
  const auto quote_at = find_runaway_quote(text, events.last_offset());
  if (quote_at && line_at(text, *quote_at) <= error.mark.line + 1) {
    refuse(on_line(origin, line_at(text, *quote_at)), "", std::string(unclosed_quote));
  }
  if (const auto bracket = events.open_bracket()) {
    refuse(*bracket, "",
           fmt::format("the bracket that opens here is not closed as YAML needs ({}). Look for a "
                       "missing comma or closing bracket",
                       printable(error.msg)));
  }
  const int line = error.mark.line + 1;
  const int last_line = text.empty() ? line : line_at(text, text.find_last_not_of('\n'));
  refuse(on_line(origin, std::min(line, last_line)), "",
         fmt::format("this is not valid YAML ({}). Check the indentation, and that each key has a "
                     "colon and a space",
                     printable(error.msg)));
}

Node build_tree(const std::string& bytes, std::string_view text, const Origin& origin,
                Problems& problems) {
  YamlEvents events(text, origin, problems);
  std::istringstream stream(bytes);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const YAML::Exception& error) {
    refuse_syntax(error, text, origin, events);
  }
  return events.take_root();
}

// yaml-cpp notices an open quote only if a character follows the last newline. These bytes are one
// or more characters in each encoding that it reads.
void refuse_open_quote(const std::string& bytes, const Origin& origin) {
  try {
    YAML::Load(bytes + "####");
  } catch (const YAML::Exception& error) {
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
      refuse(on_line(origin, error.mark.line), "", "a quote is still open at the end. Close it");
  }
}

}  // namespace

Node parse_yaml(std::string text, const Origin& origin, Problems& problems) {
  // yaml-cpp may hold all that stands in a bracket before it hands over the first value.
  const auto opens_a_value = [](char letter) {
    return letter == '[' || letter == '{' || letter == ',';
  };
  require_room_for_values(std::ranges::count_if(text, opens_a_value), on_line(origin, 1));
  // The checks below would harm text with zero bytes, which yaml-cpp decodes itself.
  if (text.find('\0') != std::string::npos) {
    Node root = build_tree(text, "", origin, problems);
    refuse_open_quote(text, origin);
    return root;
  }
  text = plain_text(std::move(text));
  // yaml-cpp refuses some JSON, such as an escaped surrogate pair.
  if (auto root = parse_json(text, origin, problems)) return std::move(*root);
  if (const auto slip = find_slip(text)) {
    refuse(on_line(origin, slip->line), "", std::string(slip->message));
  }
  if (const auto at = find_control_character(text)) {
    refuse(on_line(origin, line_at(text, *at)), "",
           fmt::format("found the control character {}. Remove it", quote(text.substr(*at, 1))));
  }
  // The end mark makes an unclosed quote an error, where it would swallow the rest of the file.
  return build_tree(text + "\n...\n", text, origin, problems);
}

}  // namespace racksim
