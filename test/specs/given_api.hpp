#pragma once

#include <map>
#include <string>

#include "specs/api/api.hpp"
#include "specs/wire/verdict.hpp"

// Documents and schemas written out in a test.
namespace unrest::given {

using Files = std::map<std::string, std::string>;

inline const std::string base_url = "http://api.test";

inline Json yaml(const std::string& text) {
  return read_source("value.yaml", "value: " + text)->root["value"];
}

inline Fetch fetch_from(Files files) {
  return [files = std::move(files)](const std::string& uri) -> Result<std::string> {
    const auto found = files.find(uri);
    if (found == files.end()) return Problem{uri, "there is no such file"};
    return found->second;
  };
}

inline Api document(const std::string& text, Files files = {}) {
  return {*read_openapi_source("api.yaml", text), fetch_from(std::move(files))};
}

// A schema in YAML's flow style, with the named schemas that it refers to.
class GivenSchema {
 public:
  explicit GivenSchema(const std::string& text, const std::string& named = "{}",
                       Dialect dialect = Dialect::openapi30)
      : library_(*read_source("api.yaml", "schema: " + text + "\ncomponents:\n schemas: " + named),
                 fetch_from({})),
        graph_(library_, dialect),
        schema_(graph_.compile(library_.root()["schema"])) {}

  const Schema& operator*() const { return *schema_; }
  const std::vector<Problem>& problems() const { return library_.problems(); }

 private:
  Library library_;
  SchemaGraph graph_;
  const Schema* schema_;
};

// A document of one operation, in YAML's flow style.
class GivenOperation {
 public:
  GivenOperation(const std::string& method, const std::string& path, const std::string& operation,
                 const std::string& version = "openapi: 3.0.3")
      : api_(document(version + "\npaths:\n  '" + path + "':\n    " + method + ": " + operation)) {}

  const Operation& operator*() { return *api_.operation(0); }
  Request encode(const Json& values) { return encode_request(**this, {values}, base_url); }
  DecodedRequest decode(const Request& request) { return decode_request(**this, request, base_url); }
  Verdict judge(const Request& request) { return judge_request(**this, request, base_url); }
  Verdict judge_values(const std::string& values) { return judge(encode(yaml(values))); }

 private:
  Api api_;
};

inline GivenOperation with_parameters(const std::string& list, const std::string& path = "/p") {
  return {"get", path, "{parameters: [" + list + "]}"};
}

inline GivenOperation with_body(const std::string& media_type, const std::string& schema,
                                const std::string& encoding = "{}") {
  return {"post", "/p",
          "{requestBody: {required: true, content: {'" + media_type + "': {schema: " + schema +
              ", encoding: " + encoding + "}}}}"};
}

}  // namespace unrest::given
