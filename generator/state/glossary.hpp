#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/json/json.hpp"

namespace unrest {

// Values seen in answers, by the name of their field.
class Glossary {
 public:
  void absorb(const Json& answer) { absorb(answer, "", 0); }
  // The oldest first.
  const std::vector<Json>& values_of(std::string_view name) const;

 private:
  void absorb(const Json& value, const std::string& name, std::size_t depth);

  std::map<std::string, std::vector<Json>> values_;
};

}  // namespace unrest
