#pragma once

#include <unordered_map>

#include "oracle/miner/model/hypothesis.hpp"

namespace unrest::mining {

// The fields of a meeting by some key, so that each finds its partners without trying all the others.
class FieldIndex {
 public:
  // `key_of` gives nothing for a field that is to be left out.
  template <class KeyOf>
  FieldIndex(const Meeting& meeting, KeyOf key_of) {
    for (const Hypothesis::Fields* fields : {&meeting.inputs, &meeting.around, &meeting.own}) {
      for (const Field* field : *fields) {
        const std::optional<std::uint64_t> key = key_of(*field);
        if (key && fields_[*key].size() < max_alike) fields_[*key].push_back(field);
      }
    }
  }

  // Inputs first, and the row's own last.
  const Hypothesis::Fields& operator[](std::uint64_t key) const {
    static const Hypothesis::Fields none;
    const auto found = fields_.find(key);
    return found != fields_.end() ? found->second : none;
  }

 private:
  // A key that more fields share says nothing about any two of them.
  static constexpr std::size_t max_alike = 32;

  std::unordered_map<std::uint64_t, Hypothesis::Fields> fields_;
};

inline FieldIndex index_by_value(const Meeting& meeting) {
  return {meeting, [](const Field& field) {
            return field.is_scalar() && field.reading != Reading::flag ? std::optional(field.cell.hash)
                                                                       : std::nullopt;
          }};
}

}  // namespace unrest::mining
