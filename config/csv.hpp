#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"

namespace unrest {

struct CsvColumn {
  std::string name;       // in the header, whatever its letter case and punctuation
  bool required = false;  // otherwise the first column stands in for one that is absent
};

// The cells of one column that are not empty, as text, from a file as a spreadsheet saves it.
Result<std::vector<std::string>> read_csv_column(const std::string& path, std::string_view bytes,
                                                 const CsvColumn& column);

}  // namespace unrest
