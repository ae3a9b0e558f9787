#include "cli/terminal/terminal.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include <sys/ioctl.h>
#include <unistd.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

bool write_to(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool allows_colour(int descriptor) {
  const char* no_color = std::getenv("NO_COLOR");
  const char* term = std::getenv("TERM");
  return isatty(descriptor) != 0 && (no_color == nullptr || *no_color == '\0') &&
         (term == nullptr || std::string_view(term) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 10 ? size.ws_col : 80;
}

}  // namespace

Terminal::Terminal(bool no_color)
    : colour_(!no_color && allows_colour(STDOUT_FILENO)), live_(!no_color && allows_colour(STDERR_FILENO)) {}

Terminal& Terminal::add(std::string_view text, Tone tone) {
  constexpr std::array codes = {"", "\x1b[1m", "\x1b[2m", "\x1b[32m", "\x1b[33m", "\x1b[1;31m"};
  const bool painted = colour_ && tone != Tone::plain;
  line_ += painted ? codes.at(static_cast<std::size_t>(tone)) + printable(text) + "\x1b[0m" : printable(text);
  return *this;
}

void Terminal::end_line() {
  write_to(stdout, std::exchange(line_, "") + "\n");
}

void Terminal::show_progress(std::string_view text) {
  write_to(stderr, live_ ? std::string(erase_line) + shorten(printable(text), terminal_width() - 1)
                         : printable(text) + "\n");
}

void Terminal::clear_progress() {
  if (live_) write_to(stderr, erase_line);
}

bool print_raw(std::string_view text) {
  return write_to(stdout, text);
}

void print_problem(const Problem& problem, std::string_view label) {
  write_to(stderr, std::string(label) + ": " + printable(problem.text()) + "\n");
}

}  // namespace unrest
