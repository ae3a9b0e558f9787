#pragma once

#include <memory>
#include <string_view>

#include "core/http/message.hpp"
#include "specs/api/api.hpp"

// A document from the files that a store keeps of it, with nothing fetched.
namespace unrest {

// Starts the location of an overlay among the files.
constexpr std::string_view overlay_mark = "overlay:";

// The root, with the overlays applied.
Result<OpenApiSource> stored_source(const NamedValues& files);
Fetch fetch_among(const NamedValues& files);
Result<std::unique_ptr<Api>> open_stored_document(const NamedValues& files);

}  // namespace unrest
