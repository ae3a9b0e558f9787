#pragma once

#include <string>
#include <vector>

#include "specs/schema/schema.hpp"

namespace unrest {

// What several schemas, and all that they include, ask of one value, added up. It guides generation and
// decoding; validation alone has the last word.
class Shape {
 public:
  Shape() = default;
  explicit Shape(const Schemas& schemas);
  // A null schema asks nothing.
  static Shape of(const Schema* schema) { return schema != nullptr ? Shape({schema}) : Shape(); }

  // Narrows the shape by one more schema.
  void add(const Schema& schema);
  // The alternatives of one oneOf, anyOf or discriminator that has not been decided yet; empty when all
  // have. Decide it by adding one of them.
  Schemas take_open_choice();
  // The shape with each way of deciding its choices, up to a limit.
  std::vector<Shape> alternatives() const;

  Shape property(std::string_view name) const;
  Shape item(std::size_t index) const;
  std::vector<std::string> property_names() const;
  bool requires_property(std::string_view name) const;
  // The types that its keywords speak of, where it allows any.
  Types likely_types() const;
  bool is_binary() const { return format == "binary"; }

  Schemas roots;  // those that were added
  Schemas parts;  // with all that they include

  Types types = type::any;
  std::optional<std::vector<Json>> choices;
  std::string format;
  std::optional<Bound> minimum;
  std::optional<Bound> maximum;
  std::optional<double> multiple_of;
  SizeRange length;
  SizeRange item_count;
  SizeRange property_count;
  std::vector<const Pattern*> patterns;
  bool unique_items = false;
  bool read_only = false;
  bool write_only = false;
  std::string_view description;
  std::vector<const Json*> examples;  // the default among them

 private:
  void include(const Schema& schema);
  void narrow(const Schema& schema);

  std::vector<Schemas> open_choices_;
};

}  // namespace unrest
