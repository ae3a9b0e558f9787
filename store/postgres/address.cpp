#include "store/postgres/address.hpp"

#include <map>
#include <memory>

#include <libpq-fe.h>

#include "core/text/text.hpp"

namespace unrest {

Result<std::string> public_address(const std::string& url) {
  // libpq's own complaint is not passed on, since it quotes the URL.
  const Problem unreadable{"postgresql://…", "the store's URL cannot be read",
                           "write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any of @ / ? & % in "
                           "the password percent-encoded"};
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (options == nullptr) return unreadable;
  std::map<std::string, std::string> given;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) given[option->keyword] = option->val;
  }
  const auto after = [](const char* mark, const std::string& part) {
    return part.empty() ? part : mark + part;
  };
  const std::string place = given["host"] + after(":", given["port"]) + after("/", given["dbname"]);
  // The rest of a password that holds a bare @ or / is taken for the place.
  if (has(place, '@') || given["port"].find_first_not_of("0123456789,") != std::string::npos)
    return unreadable;
  return "postgresql://" + given["user"] + (given["user"].empty() ? "" : "@") + place;
}

}  // namespace unrest
