#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/ledger.hpp"
#include "store/store.hpp"

// The nested values that a store keeps in one column, as JSON text. A string that is not UTF-8 is
// written as {"base64": …}, so every byte comes back. Decoding gives nothing for damaged text, and
// takes an absent member for its default.
namespace unrest {

std::string encode_texts(const std::vector<std::string>& texts);
std::optional<std::vector<std::string>> decode_texts(std::string_view record);

std::string encode_steps(const std::vector<Step>& steps);
std::optional<std::vector<Step>> decode_steps(std::string_view record);

std::string encode_ledger_entry(const LedgerEntry& entry);
std::optional<LedgerEntry> decode_ledger_entry(std::string_view record);

std::string encode_sample(const KeptExchange& sample);
std::optional<KeptExchange> decode_sample(std::string_view record);

}  // namespace unrest
