#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace unrest {

struct Flag {
  enum class Takes {
    nothing,
    value,
    rest,  // all the words that no flag and no earlier position takes
  };

  std::string names;  // "-u,--url"; or one such as "SPEC", for a position
  Takes takes = Takes::value;
  std::string kind;
  std::string help;
  std::string group;
  std::function<void(const std::string&)> take;
};

// Throws Fatal unless `given` is a whole number within the bounds.
std::uint64_t number_for_flag(const std::string& names, const std::string& given, std::int64_t least,
                              std::int64_t most);

// Declares one command's flags. Every value is taken as text, so that errors read alike wherever they
// are found.
class Flags {
 public:
  const std::vector<Flag>& declared() const { return declared_; }

  Flags& group(std::string name);
  Flags& each(const std::string& names, const std::string& kind, const std::string& help,
              const std::function<void(const std::string&)>& take);
  Flags& text(const std::string& names, const std::string& kind, std::string& value, const std::string& help);
  Flags& texts(const std::string& names, const std::string& kind, std::vector<std::string>& values,
               const std::string& help);
  Flags& rest(const std::string& name, std::vector<std::string>& values, const std::string& help);
  Flags& list(const std::string& names, std::vector<std::string>& values, const std::string& help);
  Flags& flag(const std::string& names, bool& value, const std::string& help);

  template <class Number>
  Flags& number(const std::string& names, Number& value, std::int64_t least, std::int64_t most,
                const std::string& help) {
    return each(names, "N", help, [&value, names, least, most](const std::string& given) {
      value = number_for_flag(names, given, least, most);
    });
  }

 private:
  std::vector<Flag> declared_;
  std::string group_ = "Options";
};

}  // namespace unrest
