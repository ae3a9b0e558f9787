#pragma once

#include <optional>
#include <string>

#include "core/random.hpp"
#include "core/time.hpp"
#include "specs/schema/shape.hpp"
#include "specs/wire/request.hpp"

namespace unrest {

// How a value is filled in, as probabilities.
struct Fill {
  double optional = 0.5;  // that an optional part is there
  double example = 0.3;   // that the document's example or default is used, where it has one
  double wild = 0;        // that a value is any valid one, and not a believable one
};

namespace fill {
constexpr Fill least{0, 0.5, 0};
constexpr Fill most{1, 0.3, 0};
constexpr Fill examples{0, 1, 0};
constexpr Fill usual{0.5, 0.2, 0};
}  // namespace fill

// Makes values that fit schemas. It tries hard but promises nothing: validity is judged later.
class ValueMaker {
 public:
  // With a marker, names and free text carry it.
  ValueMaker(Random& random, Day today, Fill fill, std::string marker = "")
      : random_(random), today_(today), fill_(fill), marker_(std::move(marker)) {}

  Inputs make_inputs(const Operation& operation);
  Json make(const Shape& shape, std::string_view name);
  // As an answer would hold it: with its read-only fields.
  Json make_answer(const Shape& shape);
  // A value so random that no existing resource has it as its id or name, if the shape has room for one.
  std::optional<Json> make_unique(const Shape& shape, std::string_view name);
  // A valid text of exactly that length, if one can be found.
  std::optional<std::string> make_text_of_length(const Shape& shape, std::string_view name,
                                                 std::size_t length);
  // The example as it may be sent: valid, without read-only fields, and naming no real host.
  static std::optional<Json> usable_example(const Json& example, const Shape& shape);

  Random& random() { return random_; }
  Day today() const { return today_; }
  const std::string& marker() const { return marker_; }

 private:
  void add_body(const Operation& operation, Inputs& inputs);
  Json make_fitting(const Shape& shape, std::string_view name, std::size_t depth);
  Shape decide(Shape shape, std::size_t depth);
  Json make_decided(const Shape& shape, std::string_view name, std::size_t depth);
  Types choose_type(const Shape& shape, std::size_t depth);
  Json make_array(const Shape& shape, std::string_view name, std::size_t depth);
  Json make_object(const Shape& shape, std::size_t depth);
  void add_free_members(const Shape& shape, Json& object, std::size_t depth);
  Json make_number(const Shape& shape, std::string_view name, bool whole);
  std::string make_text(const Shape& shape, std::string_view name);
  std::string believable_text(const Shape& shape, std::string_view name);
  std::optional<std::string> marked(std::string text, const Shape& shape);
  bool is_worth_sending(const Json& optional, const Shape& shape) const;
  bool has_room(std::size_t depth) const;
  bool wants_optional(std::size_t depth);

  Random& random_;
  Day today_;
  Fill fill_;
  std::string marker_;
  bool for_answer_ = false;
  std::size_t work_ = 0;  // values made so far for the current one
};

}  // namespace unrest
