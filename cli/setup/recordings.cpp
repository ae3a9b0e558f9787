#include "cli/setup/recordings.hpp"

#include <fmt/format.h>

#include "cli/setup/input_file.hpp"
#include "core/http/url.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "store/location.hpp"

namespace unrest {
namespace {

// A browser's recording also holds the pages of a site, whose paths are often those of its API.
bool is_page_visit(const Record& record) {
  const ResponseSpec* declared = record.operation->response_for(record.response.status);
  return record.request.headers.get("Accept").starts_with("text/html") &&
         record.response.headers.get("Content-Type").starts_with("text/html") &&
         (declared == nullptr || content_for(declared->contents, "text/html") == nullptr);
}

}  // namespace

std::string stored_api(Store& store, const std::string& location, const std::string& name) {
  std::vector<std::string> names;
  for (const Target& target : store.targets()) names.push_back(target.api);
  if (has(names, name)) return name;
  if (names.empty()) throw Fatal({store_name(location), "the store knows no API", "run unrest fuzz first"});
  if (!name.empty())
    throw Fatal(
        {store_name(location), "the store has no API named \"" + name + "\"", suggest_name(name, names)});
  if (names.size() == 1) return names.front();
  throw Fatal({store_name(location), "the store has several APIs",
               "pass --api (--stored-api to mine and check) with one of " + shorten(join(names, ", "), 300)});
}

Recordings::Recordings(const Options& options, Api& api) : options_(options), router_(api) {
  if (options.arguments.empty())
    throw Fatal({"", "no traffic was given", "after the document, name HAR files, Beet's CSV or a store"});
}

void Recordings::read(const Take& take) {
  for (const std::string& path : options_.arguments) {
    read_one(path, [&](Record record) {
      const std::uint64_t index = count_++;
      if (record.operation != nullptr && !is_page_visit(record)) return take(std::move(record), index);
      if (unmatched_++ > 0) return;
      const auto url = parse_url(record.request.url);
      first_unmatched_ = record.request.method + " " + (url ? shorten(url->path, 100) : "…");
    });
  }
  if (count_ == 0)
    throw Fatal(
        {store_name(options_.arguments.front()), "the traffic has no records", "record some requests first"});
  if (unmatched_ == count_) {
    throw Fatal({store_name(options_.arguments.front()),
                 "no record matches an operation, such as " + first_unmatched_,
                 "check that this is the document of the API that was recorded"});
  }
}

void Recordings::read_one(const std::string& path, const TakeRecord& take) const {
  if (!is_postgres_url(path)) {
    if (InputFile file(path); !file.starts_with(sqlite_signature)) {
      if (const auto problem = read_traffic(path, [&] { return file.next(); }, router_, take))
        throw Fatal(*problem);
      return;
    }
  }
  if (!store_exists(path)) throw Fatal({store_name(path), "there is no store here", "run unrest fuzz first"});
  const std::unique_ptr<Store> store = open_store(path);
  for (KeptExchange& kept : store->samples(stored_api(*store, path, options_.stored_api))) {
    Record record = make_record(
        router_, std::move(kept.request),
        {.status = kept.status, .headers = std::move(kept.headers), .body = std::move(kept.body)});
    // What was masked is not what the API said.
    record.has_response_body = !contains(record.response.body, "${");
    record.has_response_headers = std::ranges::none_of(
        record.response.headers, [](const NamedValue& header) { return contains(header.second, "${"); });
    take(std::move(record));
  }
}

std::string Recordings::summary() const {
  return "Read " + counted(count_, "record") +
         (unmatched_ == 0
              ? "."
              : fmt::format("; {} matched no operation, such as {}.", unmatched_, first_unmatched_));
}

}  // namespace unrest
