#include "specs/document/yaml_reader.hpp"

#include <istream>
#include <map>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "core/text/text.hpp"
#include "specs/document/source_builder.hpp"
#include "specs/document/value_extent.hpp"
#include "specs/document/yaml_disguise.hpp"
#include "specs/document/yaml_errors.hpp"

namespace unrest {
namespace {

constexpr std::size_t max_yaml_documents = 100;
// Where a [ ] or { } could be a key, yaml-cpp scans all of it before it reports any, at some 300 bytes
// an item, so none of the other limits would apply in time.
constexpr std::size_t max_flow_items = 500'000;

// Feeds the parser, and stops it when it reads too far ahead of what it has reported.
class YamlFeed : public std::streambuf {
 public:
  struct Overrun : std::exception {};

  explicit YamlFeed(std::string text) : text_(std::move(text)) {
    setg(text_.data(), text_.data(), text_.data() + text_.size());
  }
  void caught_up() { items_ahead_ = 0; }

 private:
  std::streamsize xsgetn(char* into, std::streamsize wanted) override {
    const std::streamsize count = std::streambuf::xsgetn(into, wanted);
    items_ahead_ += static_cast<std::size_t>(
        std::count_if(into, into + count, [](char c) { return c == ',' || c == '[' || c == '{'; }));
    if (items_ahead_ > max_flow_items) throw Overrun();
    return count;
  }

  std::string text_;
  std::size_t items_ahead_ = 0;
};

// Text pasted from a web page brings them along.
std::string without_outer_no_break_spaces(std::string text) {
  constexpr std::string_view space = "\u00a0";
  if (!text.starts_with(space) && !text.ends_with(space)) return text;
  std::string_view rest = text;
  while (rest.starts_with(space)) rest = trim(rest.substr(space.size()));
  while (rest.ends_with(space)) rest = trim(rest.substr(0, rest.size() - space.size()));
  return std::string(rest);
}

class YamlEvents : public YAML::EventHandler {
 public:
  YamlEvents(const std::string& name, std::string_view text, Reading reading)
      : name_(name),
        text_(text),
        reading_(reading),
        feed_(disguise_for_yaml(text)),
        builder_(name, text, reading) {}

  Result<Source> read() {
    try {
      return read_documents();
    } catch (const Fatal& fatal) {
      return fatal.problem();
    } catch (const YamlFeed::Overrun&) {
      return Problem{place_in_text(name_, text_, last_offset_),
                     "the [ ] or { } after this is past the limit of " + counted(max_flow_items, "item"),
                     "write it with one item a line, or save the file as JSON"};
    } catch (const YAML::Exception& error) {
      return explain_yaml_error(name_, text_, {error.msg, offset_of(error.mark), last_offset_});
    }
  }

 private:
  struct Anchored {
    Json value;
    ValueExtent extent;
  };

  static std::size_t offset_of(const YAML::Mark& mark) {
    return static_cast<std::size_t>(std::max(mark.pos, 0));
  }
  static bool is_openapi(const Json& root) { return root.contains("openapi") || root.contains("swagger"); }

  Source read_documents() {
    std::istream stream(&feed_);
    YAML::Parser parser(stream);
    Source chosen{.name = name_};
    std::optional<Problem> left_out;
    while (parser.HandleNextDocument(*this)) {
      // yaml-cpp takes the end of the file for a closing quote.
      if (auto unclosed = find_unclosed_quote(name_, text_, last_offset_)) throw Fatal(*unclosed);
      Source next = builder_.take();
      if (next.root.is_null()) continue;
      if (chosen.root.is_null() || (is_openapi(next.root) && !is_openapi(chosen.root)))
        std::swap(chosen, next);
      if (!next.root.is_null() && !left_out) {
        left_out = {next.where(""), "the file holds several YAML documents, and this one is not read",
                    "remove it, or the --- line between them"};
      }
    }
    if (left_out && reading_ == Reading::exact) throw Fatal(*left_out);
    if (left_out) chosen.problems.push_back(*left_out);
    return chosen;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    arrive(mark);
    anchors_.clear();
    if (++documents_ > max_yaml_documents) {
      builder_.refuse("the file holds more than the limit of " + counted(max_yaml_documents, "YAML document"),
                      "give the one that is needed a file of its own");
    }
    // yaml-cpp starts a new document at anything that does not fit into the one before.
    if (documents_ > 1 && !rest().starts_with("---") && !contains(text_.substr(0, last_offset_), "\n...")) {
      builder_.refuse("invalid YAML: this does not belong to the value above it",
                      "indent all top-level keys alike, and remove stray text");
    }
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    arrive(mark);
    remember(anchor, Json());
    if (!builder_.wants_key()) return builder_.scalar(Json());
    for (const char* spelling : {"~", "Null", "NULL"}) {
      if (rest().starts_with(spelling)) return builder_.key(spelling);
    }
    builder_.key("null");
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& scalar) override {
    arrive(mark);
    const bool plain = tag == "?";
    std::string text = undisguise_scalar(scalar, !plain && is_double_quoted());
    if (plain) text = without_outer_no_break_spaces(std::move(text));
    if (builder_.wants_key()) {
      if (anchor != YAML::NullAnchor) remember(anchor, text);
      return plain && text == "<<" ? builder_.merge_key() : builder_.key(std::move(text));
    }
    const bool typed =
        plain || is_one_of(cut(tag, "tag:yaml.org,2002:").second, {"int", "float", "bool", "null"});
    Json value = typed ? builder_.unquoted(std::move(text)) : Json(std::move(text));
    remember(anchor, value);
    builder_.scalar(std::move(value));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    arrive(mark);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      builder_.refuse("this alias stands inside the value that it names",
                      "use $ref for what contains itself");
    }
    const auto& [value, extent] = found->second;
    pay_for_copy(extent);
    builder_.require_room_for(extent.levels);
    builder_.wants_key() ? use_as_key(value) : builder_.scalar(value);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Json::array());
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, Json::object());
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  void arrive(const YAML::Mark& mark) {
    last_offset_ = std::min(offset_of(mark), text_.size());
    builder_.move_to(last_offset_);
    feed_.caught_up();
  }

  std::string_view rest() const { return text_.substr(last_offset_); }

  // A scalar's mark is at its anchor or tag, if it has one.
  bool is_double_quoted() const {
    constexpr std::size_t longest_anchor_and_tag = 100;
    const std::string_view start = rest().substr(0, longest_anchor_and_tag);
    const std::size_t opener = start.find_first_of("\"'|>\n");
    return opener != std::string_view::npos && start[opener] == '"';
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, Json container) {
    arrive(mark);
    builder_.open(std::move(container));
    open_anchors_.push_back(anchor);
  }

  void close() {
    Json value = builder_.close();
    remember(open_anchors_.back(), value);
    open_anchors_.pop_back();
    builder_.wants_key() ? use_as_key(value) : builder_.attach(std::move(value));
  }

  void use_as_key(const Json& value) {
    if (!value.is_structured()) return builder_.key(plain_text(value));
    builder_.forgive("a list or an object stands where a key should", "put text such as {{name}} in quotes");
    builder_.key(shorten(json_text(value), 80));
  }

  void remember(YAML::anchor_t anchor, const Json& value) {
    if (anchor == YAML::NullAnchor) return;
    const ValueExtent extent = extent_of(value);
    pay_for_copy(extent);
    anchors_[anchor] = {value, extent};
  }

  void pay_for_copy(ValueExtent extent) {
    copied_bytes_ += extent.bytes;
    if (copied_bytes_ > max_copied_bytes) {
      builder_.refuse(
          fmt::format("anchors and aliases expand past the limit of {} MiB", max_copied_bytes >> 20),
          "share large parts with $ref instead");
    }
  }

  std::string name_;
  std::string_view text_;
  Reading reading_;
  YamlFeed feed_;
  SourceBuilder builder_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  std::vector<YAML::anchor_t> open_anchors_;
  std::size_t copied_bytes_ = 0;
  std::size_t documents_ = 0;
  std::size_t last_offset_ = 0;  // of the latest event
};

}  // namespace

Result<Source> read_yaml_text(const std::string& name, std::string_view text, Reading reading) {
  return YamlEvents(name, text, reading).read();
}

}  // namespace unrest
