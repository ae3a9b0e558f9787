#include "core/version.hpp"

namespace unrest {

std::string_view version() {
  return UNREST_VERSION;
}

}  // namespace unrest
