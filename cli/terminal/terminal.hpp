#pragma once

#include <string>
#include <string_view>

#include "core/problem.hpp"

namespace unrest {

enum class Tone { plain, strong, faint, good, warning, bad };

// Standard output. Whatever text it is given, only its own colours can steer the terminal.
class Terminal {
 public:
  // Colour needs a terminal, and no NO_COLOR.
  explicit Terminal(bool no_color = false);

  Terminal& add(std::string_view text, Tone tone = Tone::plain);
  void end_line();
  void line(std::string_view text = "", Tone tone = Tone::plain) { add(text, tone).end_line(); }

  // On standard error: redrawn in place where there is colour, and otherwise a line of its own.
  void show_progress(std::string_view text);
  void clear_progress();
  bool is_live() const { return live_; }

 private:
  bool colour_;
  bool live_;
  std::string line_;
};

// For output that programs read. Says whether anyone still reads it.
bool print_raw(std::string_view text);
void print_problem(const Problem& problem, std::string_view label = "error");

}  // namespace unrest
