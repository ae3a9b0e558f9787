#pragma once

#include <string>
#include <vector>

#include "bots/courier.hpp"
#include "core/json/json.hpp"

namespace unrest {

struct Pages {
  int status = 0;  // of the first page
  std::vector<Json> bodies;
};

// Reads on for as long as each page says where the next is. The rest is as in Courier::run_errand.
Task<Pages> read_pages(Courier* courier, Request request, std::string user, std::string purpose,
                       std::size_t most_pages);

}  // namespace unrest
