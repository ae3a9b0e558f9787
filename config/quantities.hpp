#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/setting.hpp"

// Settings that are names, numbers or times. Each gives nothing for what is not given.
namespace unrest {

std::vector<std::string> read_names(const Setting& list);
// As on the command line, commas separate them too.
std::vector<std::string> read_words(const Setting& list);
std::optional<Duration> read_duration(const Setting& setting);
std::optional<Rate> read_rate(const Setting& setting);
std::optional<std::size_t> read_count(const Setting& setting);
std::optional<std::uint64_t> read_size(const Setting& setting);  // in bytes
std::optional<double> read_percentage(const Setting& setting);   // from 0 to 1
std::optional<Instant> read_moment(const Setting& setting);

}  // namespace unrest
