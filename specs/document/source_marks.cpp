#include "specs/document/source_marks.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/json/pointer.hpp"

namespace unrest {
namespace {

const SourceMark* find_mark(const std::vector<SourceMark>& marks, std::uint64_t hash) {
  const auto after = std::ranges::upper_bound(marks, hash, {}, &SourceMark::pointer_hash);
  return after != marks.begin() && after[-1].pointer_hash == hash ? &after[-1] : nullptr;
}

void collect_moved_marks(const Source& source, const Json& value, std::uint64_t from, std::uint64_t to,
                         std::vector<SourceMark>& moved) {
  const SourceMark* mark = find_mark(source.marks, from);
  if (mark == nullptr) return;
  moved.push_back({to, mark->line, mark->column});
  if (!value.is_structured()) return;
  for (const auto& [step, child] : value.items()) {
    collect_moved_marks(source, child, child_pointer_hash(from, step), child_pointer_hash(to, step), moved);
  }
}

}  // namespace

std::uint64_t child_pointer_hash(std::uint64_t parent, std::string_view step) {
  std::uint64_t hash = stable_hash("/", parent);
  for (const char& c : step) {
    hash = stable_hash(c == '~' ? "~0" : c == '/' ? "~1" : std::string_view(&c, 1), hash);
  }
  return hash;
}

void order_marks(std::vector<SourceMark>& marks) {
  std::ranges::stable_sort(marks, {}, &SourceMark::pointer_hash);
}

void move_marks(Source& source, const std::vector<MovedValue>& moves) {
  if (moves.empty()) return;
  std::vector<SourceMark> moved;
  for (const auto& [from, to] : moves) {
    if (const Json* value = find_at(source.root, to)) {
      collect_moved_marks(source, *value, stable_hash(from), stable_hash(to), moved);
    }
  }
  order_marks(moved);
  const auto first_moved = source.marks.insert(source.marks.end(), moved.begin(), moved.end());
  std::ranges::inplace_merge(source.marks, first_moved, {}, &SourceMark::pointer_hash);
}

const SourceMark* Source::mark_at(std::string_view pointer) const {
  return find_mark(marks, stable_hash(pointer));
}

std::string Source::where(std::string_view pointer) const {
  while (!pointer.empty() && mark_at(pointer) == nullptr) pointer = pointer_parent(pointer);
  const SourceMark* mark = mark_at(pointer);
  return mark != nullptr ? fmt::format("{}:{}:{}", name, mark->line, mark->column) : name;
}

}  // namespace unrest
