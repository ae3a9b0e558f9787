#include "store/records.hpp"

#include "core/text/text.hpp"
#include "store/record_codec.hpp"

namespace unrest {

void each_field(LedgerEntry& entry, auto&& visit) {
  visit("id", entry.id);
  visit("parent", entry.parent);
  visit("order", entry.order);
  visit("operation", entry.operation);
  visit("base_url", entry.base_url);
  visit("user", entry.user);
  visit("marker", entry.marker);
  visit("marked_fields", entry.marked_fields);
  visit("located", entry.located);
  visit("answered", entry.answered);
  visit("removal", entry.removal);
  visit("read_url", entry.read_url);
  visit("fingerprint", entry.fingerprint);
  visit("list_urls", entry.list_urls);
  visit("key_pointers", entry.key_pointers);
  visit("removal_pattern", entry.removal_pattern);
}

void each_field(KeptExchange& sample, auto&& visit) {
  visit("operation", sample.operation);
  visit("request", sample.request);
  visit("status", sample.status);
  visit("headers", sample.headers);
  visit("body", sample.body);
}

void each_field(Watch& watch, auto&& visit) {
  visit("finder", watch.finder);
  visit("confirmed", watch.confirmed);
  visit("muted", watch.muted);
  visit("alert", watch.alert);
  visit("regressions", watch.regressions);
  visit("since", watch.since);
  visit("next_try", watch.next_try);
  visit("passes", watch.passes);
  visit("returns", watch.returns);
  visit("count_at_try", watch.count_at_try);
  visit("count_at_start", watch.count_at_start);
  visit("requests_at_start", watch.requests_at_start);
  visit("requests_at_return", watch.requests_at_return);
}

namespace {

// In the stored order.
std::vector<std::uint64_t*> counts_of(Flux& flux) {
  std::vector counts = {&flux.requests, &flux.successes, &flux.refusals, &flux.errors,      &flux.unavailable,
                        &flux.failed,   &flux.valid,     &flux.accepted, &flux.microseconds};
  for (std::uint64_t& answers : flux.latencies) counts.push_back(&answers);
  return counts;
}

}  // namespace

std::string encode_texts(const std::vector<std::string>& texts) {
  return encode_record(texts);
}

std::optional<std::vector<std::string>> decode_texts(std::string_view record) {
  return decode_record<std::vector<std::string>>(record);
}

std::string encode_steps(const std::vector<Step>& steps) {
  return encode_record(steps);
}

std::optional<std::vector<Step>> decode_steps(std::string_view record) {
  return decode_record<std::vector<Step>>(record);
}

std::string encode_ledger_entry(const LedgerEntry& entry) {
  return encode_record(entry);
}

std::optional<LedgerEntry> decode_ledger_entry(std::string_view record) {
  return decode_record<LedgerEntry>(record);
}

std::string encode_sample(const KeptExchange& sample) {
  return encode_record(sample);
}

std::optional<KeptExchange> decode_sample(std::string_view record) {
  return decode_record<KeptExchange>(record);
}

std::string encode_watch(const Watch& watch) {
  return encode_record(watch);
}

std::optional<Watch> decode_watch(std::string_view record) {
  return decode_record<Watch>(record);
}

std::string encode_flux(Flux flux) {
  std::string record;
  for (const std::uint64_t* count : counts_of(flux)) (record += std::to_string(*count)) += ' ';
  return record;
}

std::optional<Flux> decode_flux(std::string_view record) {
  Flux flux;
  for (std::uint64_t* count : counts_of(flux)) {
    const auto [first, rest] = cut(record, " ");
    const auto number = parse_integer(first);
    if (!number) return std::nullopt;
    *count = static_cast<std::uint64_t>(*number);
    record = rest;
  }
  return flux;
}

}  // namespace unrest
