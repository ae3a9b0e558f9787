#include "dashboard/api/inquiry.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest::dashboard {
namespace {

// As the document has them.
constexpr double usual_limit = 100;
constexpr double greatest_limit = 500;
constexpr double greatest_offset = 1'000'000;
constexpr std::size_t longest_name_quoted = 200;

}  // namespace

Inquiry::Inquiry(StoreView& store_view, std::string operation, Json values)
    : view(store_view),
      now(std::chrono::floor<Duration>(std::chrono::system_clock::now())),
      operation_(std::move(operation)),
      values_(std::move(values)),
      sought_(split(lower(text("q")), " ")) {
  std::erase(sought_, "");
}

const Json& Inquiry::value(std::string_view name) const {
  for (const char* place : {"path", "query"}) {
    if (const Json* found = find_member(member(values_, place), name)) return *found;
  }
  return member(body(), name);
}

std::string Inquiry::text(std::string_view name) const {
  const Json& given = value(name);
  return given.is_null() ? "" : plain_text(given);
}

bool Inquiry::allows(std::string_view filter, std::string_view value) const {
  const std::string wanted = text(filter);
  return wanted.empty() || wanted == value;
}

bool Inquiry::finds(std::initializer_list<std::string_view> texts) const {
  return std::ranges::all_of(sought_, [&](const std::string& word) {
    return std::ranges::any_of(texts, [&](std::string_view one) { return contains(lower(one), word); });
  });
}

std::vector<Target> Inquiry::apis() const {
  std::vector<Target> targets = view.targets();
  std::erase_if(targets, [&](const Target& target) { return !allows("api", target.api); });
  if (targets.empty() && !text("api").empty()) throw not_found("API", text("api"));
  return targets;
}

Target Inquiry::api() const {
  const std::vector<Target> targets = apis();
  if (targets.empty()) throw Refusal(404, "the store knows no API yet; run unrest fuzz or unrest monitor");
  return *std::ranges::max_element(targets, {}, &Target::tested);
}

Target Inquiry::api_to_change() const {
  if (apis().size() > 1) throw needs_api();
  return api();
}

Window Inquiry::window() const {
  const auto number = [&](std::string_view name, double usual, double least, double most) {
    const Json& given = value(name);
    return static_cast<std::size_t>(given.is_number() ? std::clamp(given.get<double>(), least, most) : usual);
  };
  return {number("offset", 0, 0, greatest_offset), number("limit", usual_limit, 1, greatest_limit)};
}

Json time_as_json(Instant moment) {
  return moment == Instant() ? Json() : Json(format_date_time(moment));
}

Json share_as_json(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? Json() : Json(static_cast<double>(part) / static_cast<double>(whole));
}

Refusal not_found(std::string_view what, std::string_view name) {
  return {404, fmt::format("there is no {} \"{}\"", what, shorten(name, longest_name_quoted))};
}

Refusal needs_api() {
  return {409, "this could mean more than one API; name one with the parameter api"};
}

}  // namespace unrest::dashboard
