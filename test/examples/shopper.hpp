#pragma once

#include <string>
#include <vector>

#include "core/json/json.hpp"
#include "examples/demo/demo_api.hpp"

namespace unrest::test {

inline Json body_json(const Response& response) {
  return parse_json(response.body).value.value_or(Json());
}

// A client of its own demo API. It starts as the first account.
class Shopper {
 public:
  explicit Shopper(const std::vector<std::string>& faults = {}) : api_(faults) { become(0); }

  void become(std::size_t account) {
    headers = {{"X-API-Key", std::string(demo::accounts()[account].api_key)}};
  }

  Response send(const std::string& method, const std::string& url) {
    return api_.handle({.method = method, .url = url, .headers = headers});
  }
  Response send(const std::string& method, const std::string& url, const Json& body) {
    return send_text(method, url, json_text(body));
  }
  Response send_text(const std::string& method, const std::string& url, const std::string& body,
                     const std::string& content_type = "application/json") {
    Request request{method, url, headers, body};
    request.headers.add("Content-Type", content_type);
    return api_.handle(request);
  }
  Response upload(const std::string& book, const std::string& part_name, const std::string& content) {
    const std::string head = "--b\r\nContent-Disposition: form-data; name=\"" + part_name + "\"\r\n\r\n";
    return send_text("PUT", book + "/cover", head + content + "\r\n--b--\r\n",
                     "multipart/form-data; boundary=b");
  }
  Json read(const std::string& url) { return body_json(send("GET", url)); }

  // Valid bodies, with some members changed.
  static Json book(const Json& changes = Json::object()) {
    Json fields = {{"title", "Mathilda"},
                   {"author_id", 1},
                   {"isbn", "9781234567897"},
                   {"price", 9.5},
                   {"genre", "fiction"}};
    fields.update(changes);
    return fields;
  }
  static Json order(const Json& changes = Json::object()) {
    Json fields = {{"address", {{"street", "2 Ink Road"}, {"city", "Bath"}}}};
    fields.update(changes);
    return fields;
  }
  Json line(const Json& quantity) { return {{"book_id", read(add_book())["id"]}, {"quantity", quantity}}; }

  // These return the path of what they add.
  std::string add(const std::string& url, const Json& body) {
    return send("POST", url, body).headers.get("Location");
  }
  std::string add_book() { return add("/books", book()); }
  std::string add_order() { return add("/orders", order()); }
  std::string add_paid_order() {
    std::string path = add_order();
    send("POST", path + "/lines", line(2));
    send("POST", path + "/checkout");
    send("POST", path + "/pay", {{"method", "card"}});
    return path;
  }

  Headers headers;  // sent with every request

 private:
  demo::Api api_;
};

}  // namespace unrest::test
