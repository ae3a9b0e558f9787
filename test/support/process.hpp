#pragma once

#include <functional>
#include <string>

#include <sys/types.h>

#include "core/http/message.hpp"
#include "test/support/scratch.hpp"

namespace unrest::test {

struct Ended {
  int status = 0;  // the negated signal, if one ended it
  std::string out;
  std::string err;
};

// A command line run by `sh`. Of our environment it sees only PATH and the sanitizers' options, so no proxy.
class Process {
 public:
  Process(const std::string& command, const std::string& folder, const NamedValues& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  Ended wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

// Polls, and throws if four minutes pass first.
void wait_until(const std::function<bool()>& condition);

}  // namespace unrest::test
