#include "core/http/trouble.hpp"

#include "core/text/text.hpp"

namespace unrest {

std::string remedy_for_trouble(const Response& response, std::string usual) {
  if (contains_any(response.detail, {"certificate", "TLS"}))
    return "check the URL's scheme, or pass --tls-verify with your CA's file";
  return usual;
}

}  // namespace unrest
