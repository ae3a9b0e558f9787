#pragma once

#include "core/http/connection_options.hpp"
#include "core/http/message.hpp"
#include "net/socket/connection.hpp"

namespace unrest {

constexpr std::size_t max_response_head = 256 << 10;

struct ReceivedAnswer {
  Response response;
  bool began = false;     // at least one byte of it came
  bool reusable = false;  // the connection is fit for another request
};

// Reads the final answer to the request that was just queued on the connection.
Task<ReceivedAnswer> receive_answer(Connection& connection, std::string method,
                                    const ConnectionOptions& options);

}  // namespace unrest
