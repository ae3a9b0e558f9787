#pragma once

#include <string>
#include <vector>

#include "core/json/json.hpp"
#include "dashboard/api/refusal.hpp"
#include "dashboard/api/store_view.hpp"

namespace unrest::dashboard {

// The part of a list that was asked for.
struct Window {
  std::size_t offset = 0;
  std::size_t limit = 0;

  std::size_t end() const { return offset + limit; }
};

// One request to the JSON API that its document allows.
class Inquiry {
 public:
  Inquiry(StoreView& store_view, std::string operation, Json values);

  const std::string& operation() const { return operation_; }
  // A parameter, or a member of the body. Empty when absent.
  std::string text(std::string_view name) const;
  const Json& body() const { return member(values_, "body"); }

  // Whether the filter of that name is absent or has that value.
  bool allows(std::string_view filter, std::string_view value) const;
  // Whether each word of the parameter `q` is in one of the texts, in any case.
  bool finds(std::initializer_list<std::string_view> texts) const;

  // The API that the request names. Without a name, `apis` gives all, `api` the one tested last, and
  // `api_to_change` the only one.
  std::vector<Target> apis() const;
  Target api() const;
  Target api_to_change() const;

  Window window() const;
  // {name: [what `write` makes of each item in the window], "total": …, "next": an offset or null}
  template <class Item>
  Json page(const char* name, const std::vector<Item>& items, const auto& write) const {
    const Window asked = window();
    Json list = Json::array();
    for (std::size_t at = asked.offset; at < std::min(asked.end(), items.size()); ++at)
      list.push_back(write(items[at]));
    return {{name, std::move(list)},
            {"total", items.size()},
            {"next", asked.end() < items.size() ? Json(asked.end()) : Json()}};
  }

  StoreView& view;
  const Instant now;

 private:
  const Json& value(std::string_view name) const;

  std::string operation_;
  Json values_;
  std::vector<std::string> sought_;
};

// Null for the epoch, which stands for never.
Json time_as_json(Instant moment);
// Null if the whole is nothing.
Json share_as_json(std::uint64_t part, std::uint64_t whole);
Refusal not_found(std::string_view what, std::string_view name);
// For an id or name that more than one API has.
Refusal needs_api();

}  // namespace unrest::dashboard
