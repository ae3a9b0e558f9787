#pragma once

#include <string>
#include <vector>

#include "bots/courier.hpp"
#include "core/json/json.hpp"

namespace unrest {

struct Pages {
  int status = 0;  // of the first page
  std::vector<Json> bodies;
  bool whole = true;  // false if it was given up at the limit, or a later page failed
};

// In a listing's URL these stand for the value of the parameter that pages it. It is left out for the first
// page.
constexpr std::string_view offset_reference = "${offset}";
constexpr std::string_view page_reference = "${page}";

std::string first_page_of(const std::string& url);

// Reads on for as long as each page says where the next is, or the URL says how to ask for it. The rest is as
// in Courier::run_errand.
Task<Pages> read_pages(Courier* courier, Request request, std::string user, std::string purpose,
                       std::size_t most_pages);

}  // namespace unrest
