#pragma once

#include <string>

namespace unrest::review {

// An oracle's expression as an English sentence, with names and values between backticks:
// "The size of `items` is at most the input `limit`." Empty for one that cannot be read.
std::string paraphrase(const std::string& expression);

}  // namespace unrest::review
