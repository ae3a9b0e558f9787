#include "dashboard/api/page.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace embedded {
std::string_view dashboard_file(std::string_view name);
}

namespace dashboard {
namespace {

struct PageFile {
  std::string_view path;
  std::string_view name;
  const char* type;
};

constexpr PageFile page_files[] = {
    {"/", "index.html", "text/html; charset=utf-8"},
    {"/app.js", "app.js", "text/javascript; charset=utf-8"},
    {"/app.css", "app.css", "text/css; charset=utf-8"},
    {"/icon.svg", "icon.svg", "image/svg+xml"},
};

}  // namespace

std::optional<Response> page_file(std::string_view path, const Request& request) {
  const auto* file = std::ranges::find(page_files, path, &PageFile::path);
  if (file == std::end(page_files)) return std::nullopt;
  const std::string_view content = embedded::dashboard_file(file->name);
  const std::string tag = fmt::format("\"{:x}\"", stable_hash(content));
  const Headers headers = {{"Content-Type", file->type}, {"ETag", tag}, {"Cache-Control", "no-cache"}};
  // It may be a list, and a proxy that compresses makes the tag weak (RFC 9110 section 13.1.2).
  if (contains(request.headers.get("If-None-Match"), tag)) return Response{.status = 304, .headers = headers};
  return Response{.status = 200, .headers = headers, .body = std::string(content)};
}

}  // namespace dashboard
}  // namespace unrest
