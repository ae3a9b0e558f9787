#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.hpp"
#include "core/time.hpp"

// Values that a person might have typed. Hosts, addresses and telephone numbers come from reserved
// ranges, so that an API is never told to call a stranger.
namespace unrest {

// Nothing when the format or the name suggests nothing.
// A moment whose name says "start" or "since" lies before today, and one that says "end" or "due" after.
std::optional<std::string> text_in_format(std::string_view format, Random& random, Day today,
                                          std::string_view name = "");
std::optional<std::string> text_for_name(std::string_view name, Random& random, Day today);
std::optional<double> number_for_name(std::string_view name, Random& random, Day today);
std::string plain_word(Random& random);

// The values that a description quotes or lists: "one of `open`, `closed`", "e.g. “example.com.”".
std::vector<std::string> values_in_prose(std::string_view prose);

// The text with each host, e-mail domain and IP address in it moved to a reserved one.
std::string with_reserved_hosts(std::string_view text);

struct SampleFile {
  std::string media_type;
  std::string bytes;
};

// A small real file of the wanted media type, which may be a range or empty, or of the kind that the
// field's name suggests.
SampleFile sample_file(std::string_view media_type, std::string_view name);

}  // namespace unrest
