#include "bots/stored_document.hpp"

#include "specs/document/overlay.hpp"

namespace unrest {

Result<OpenApiSource> stored_source(const NamedValues& files) {
  if (files.empty())
    return Problem{"", "the store has no document of this API", "run unrest fuzz or monitor on it"};
  Result<OpenApiSource> document = read_openapi_source(files.front().first, files.front().second);
  for (const auto& [location, bytes] : files) {
    if (!document || !location.starts_with(overlay_mark)) continue;
    const Result<Source> overlay = read_source(location.substr(overlay_mark.size()), bytes);
    if (!overlay) return overlay.problem();
    if (const auto problem = apply_overlay(*overlay, document->source)) return *problem;
  }
  return document;
}

Fetch fetch_among(const NamedValues& files) {
  std::map<std::string, std::string> others(files.begin() + (files.empty() ? 0 : 1), files.end());
  return [others = std::move(others)](const std::string& uri) -> Result<std::string> {
    const auto found = others.find(uri);
    if (found == others.end()) return Problem{uri, "it could not be read when the document was"};
    return found->second;
  };
}

Result<std::unique_ptr<Api>> open_stored_document(const NamedValues& files) {
  Result<OpenApiSource> source = stored_source(files);
  if (!source) return source.problem();
  return std::make_unique<Api>(std::move(*source), fetch_among(files));
}

}  // namespace unrest
