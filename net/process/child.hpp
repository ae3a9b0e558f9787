#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace unrest {

// An open file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

struct ChildPlan {
  std::string program;                 // looked for in PATH unless it has a slash
  std::vector<std::string> arguments;  // its name first
  std::string folder;                  // empty for ours
  std::optional<std::string> input;    // all of its standard input; without it, `send` writes there
  bool errors_apart = false;           // or else its standard error is a part of its output
  bool own_group = false;              // so that a terminal's Ctrl-C does not reach it
};

struct ChildExit {
  int status = 0;
  int signal = 0;  // 0 unless one ended it

  std::string text() const;  // "exited with status 2"
};

// A process that cannot outlive this object, nor the thread that made it, however that ends. Nothing here
// blocks.
class Child {
 public:
  static constexpr std::size_t longest_line = 16 << 20;  // a longer one is cut in pieces

  // Throws Fatal. A program that cannot be run exits with status 127.
  explicit Child(const ChildPlan& plan);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }

  // What its pipe does not take now goes with later calls. Says whether all has gone.
  bool send(std::string_view bytes);
  // The whole lines of output that have come since the last call.
  std::vector<std::string> lines() { return output_.lines(); }
  std::vector<std::string> error_lines() { return errors_.lines(); }
  void signal(int number) const;
  // Once it has ended. The rest of a group of its own is then killed.
  std::optional<ChildExit> exit();

 private:
  struct Output {
    Descriptor open();  // returns the end to write to
    std::vector<std::string> lines();

    Descriptor pipe;
    std::string unfinished;
  };

  pid_t pid_ = 0;
  bool own_group_;
  Descriptor input_;
  Output output_;
  Output errors_;
  std::string unsent_;

  std::optional<ChildExit> exit_;
};

}  // namespace unrest
