#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/http/message.hpp"
#include "core/json/json.hpp"
#include "core/problem.hpp"
#include "oracle/traffic/router.hpp"

namespace unrest {

// One recorded exchange.
struct Record {
  const Operation* operation = nullptr;  // null for a request that is no operation's
  Request request;
  Response response;
  Json values = Json::object();  // the request's inputs, decoded
  std::string base_url;
  std::size_t line = 0;  // where it starts in its file
  // A recording may leave these out, and what is missing from it is no fault of the API's.
  bool has_response_headers = true;
  bool has_response_body = true;
};

// Gives the next piece of a file, which lasts until the next call; an empty one is the end.
using NextChunk = std::function<std::string_view()>;
using TakeRecord = std::function<void(Record)>;

// Finds the operation of a request from anywhere, and decodes its inputs.
Record make_record(const Router& router, Request request, Response response);

// Reads HAR or Beet's CSV, holding one record at a time. Those before a problem have been taken.
std::optional<Problem> read_traffic(const std::string& name, const NextChunk& next_chunk,
                                    const Router& router, const TakeRecord& take);

}  // namespace unrest
