#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/ledger.hpp"
#include "store/store.hpp"

// The nested values that a store keeps in one column. Decoding gives nothing for damaged text.
namespace unrest {

std::string encode_texts(const std::vector<std::string>& texts);
std::optional<std::vector<std::string>> decode_texts(std::string_view record);

std::string encode_steps(const std::vector<Step>& steps);
std::optional<std::vector<Step>> decode_steps(std::string_view record);

std::string encode_ledger_entry(const LedgerEntry& entry);
std::optional<LedgerEntry> decode_ledger_entry(std::string_view record);

std::string encode_sample(const KeptExchange& sample);
std::optional<KeptExchange> decode_sample(std::string_view record);

std::string encode_watch(const Watch& watch);
std::optional<Watch> decode_watch(std::string_view record);

// Numbers between spaces, since a chart reads thousands of them.
std::string encode_flux(Flux flux);
std::optional<Flux> decode_flux(std::string_view record);

}  // namespace unrest
