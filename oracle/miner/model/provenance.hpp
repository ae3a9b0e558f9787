#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/miner/model/field.hpp"

namespace unrest::mining {

// Where values come from, across all operations. What we wrote ourselves, the account that we use and the
// server's address say nothing about the API.
class Provenance {
 public:
  Provenance();

  void note_server(std::string_view base_url);
  // An input of a request that writes.
  void note_written(const Field& input, const Json& value);
  // A value that names a particular thing, as one in a path does.
  void note_name(std::string_view text);
  // Counts a value that is new to a field of an answer towards its `written_values`.
  void trace(Field& field) const;

  // Whether its values are ours as they stand, and whether they are at least built from ours.
  bool is_copied(const Field& field) const;
  bool is_written(const Field& field) const;
  // Whether we have written free values under its name, to any resource.
  bool is_writable(const Field& field) const;
  // What the document lets us write under the field's name; empty unless that is always one of a list.
  const std::vector<Json>& choices_for(const Field& field) const;

  // Whether a text would be the same on another day, server and account, and is no secret.
  bool is_portable(std::string_view text) const;
  // As much of the text's start, or of its end, as is portable, in whole words.
  std::string_view portable_start(std::string_view text) const;
  std::string_view portable_end(std::string_view text) const;

 private:
  // A Bloom filter. As it fills, more is taken for ours, which costs oracles and raises no alarm.
  void remember(std::uint64_t hash);
  bool recalls(std::uint64_t hash) const;
  bool is_portable_piece(std::string_view piece) const;

  std::vector<bool> filter_;
  std::set<std::string> hosts_;
  std::map<Words, std::vector<Json>> choices_;  // by the name of each input written; empty for a free one
};

// Whether it holds a long run of letters and digits that is no word.
bool has_token(std::string_view text);

}  // namespace unrest::mining
