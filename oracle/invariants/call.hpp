#pragma once

#include "core/http/message.hpp"
#include "core/json/json.hpp"
#include "specs/api/operation.hpp"

namespace unrest {

// One exchange, as oracles and the miner see it. The members are the names that an expression starts from.
struct Call {
  const Operation* operation = nullptr;
  // Each parameter and each top-level field of the body, by its own name and as a server would read it.
  // Of two with one name, the first of path, query, body, header and cookie stands here.
  Json input = Json::object();
  Json request = Json::object();  // the same by place: {"path", "query", "header", "cookie", "body"}
  int status = 0;
  Json headers = Json::object();  // of the answer, with lower-case names
  Json response;                  // its body; null unless that is JSON
};

// Has neither value nor error for an answer that is not meant as JSON.
ParsedJson parse_answer(const Response& response);

// `values` are a request's decoded inputs, and `body` is the parsed answer.
Call make_call(const Operation& operation, Json values, const Response& response, Json body);

}  // namespace unrest
