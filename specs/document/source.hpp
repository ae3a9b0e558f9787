#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"
#include "core/problem.hpp"

namespace unrest {

constexpr std::size_t max_document_bytes = 256 << 20;

// Where each value of a file starts, by the hash of its JSON Pointer.
struct SourceMark {
  std::uint64_t pointer_hash;
  std::uint32_t line;
  std::uint32_t column;
};

// One JSON or YAML file, read.
struct Source {
  std::string name;  // its path or URL
  Json root;
  std::vector<Problem> problems;  // what was forgiven, such as a repeated key
  std::vector<SourceMark> marks;  // ordered by hash

  // "name:line:column" of the value (of its key, in an object), or of its nearest ancestor that has one.
  std::string where(std::string_view pointer) const;
  // The value's own mark, if it has one. Marks also tell in which order the author wrote an object's keys.
  const SourceMark* mark_at(std::string_view pointer) const;
};

enum class Reading {
  lenient,
  // For settings, where a guess does harm: nothing that loses a value is forgiven, and a scalar that
  // would not print as it was written (007, 1.10, True) stays text.
  exact,
};

// Reads the bytes as people save them: in any usual encoding, with any line ends, as JSON or YAML.
Result<Source> read_source(std::string name, std::string_view bytes);
Result<Source> read_source(std::string name, std::string_view bytes, Reading reading);

}  // namespace unrest
