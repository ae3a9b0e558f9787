#include "net/auth/jwt.hpp"

#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

std::string jwt_part(std::string_view bytes) {
  return replace_all(replace_all(replace_all(base64_encode(bytes), "+", "-"), "/", "_"), "=", "");
}

}  // namespace

Json jwt_claims(std::string_view token) {
  const std::vector<std::string> parts = split(token, ".");
  if (parts.size() != 3) return nullptr;
  ParsedJson claims = parse_json(base64_decode(parts[1]).value_or(""));
  return claims.value && claims.value->is_object() ? std::move(*claims.value) : Json();
}

std::string forged_jwt() {
  return join(
      {jwt_part(R"({"alg":"HS256","typ":"JWT"})"), jwt_part(R"({"sub":"unrest-nobody","exp":4102444800})"),
       jwt_part("this is not the right signature.")},
      ".");
}

}  // namespace unrest
