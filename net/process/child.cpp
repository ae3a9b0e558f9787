#include "net/process/child.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/problem.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr int cannot_run_status = 127;
// So that a child which never stops writing cannot hold up its parent.
constexpr int most_reads_at_once = 64;

[[noreturn]] void fail_to_start() {
  throw Fatal({"", "cannot start a process: " + lower(std::strerror(errno)),
               "raise the limits on processes and open files"});
}

// The end to read from, and the end to write to.
std::pair<Descriptor, Descriptor> make_child_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// It has no name that another user could open, and no limit on its size as a pipe has.
Descriptor memory_file(std::string_view content) {
  Descriptor file(memfd_create("input", MFD_CLOEXEC));
  if (pwrite(file.get(), content.data(), content.size(), 0) != std::ssize(content)) fail_to_start();
  return file;
}

// Between fork and exec, where nothing may be allocated.
[[noreturn]] void become(const ChildPlan& plan, char* const* arguments, pid_t parent,
                         std::array<int, 3> streams) {
  if (plan.own_group) setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(cannot_run_status);
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    dup2(streams[static_cast<std::size_t>(number)], number);
  closefrom(STDERR_FILENO + 1);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  if (plan.folder.empty() || chdir(plan.folder.c_str()) == 0) execvp(plan.program.c_str(), arguments);
  _exit(cannot_run_status);
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string ChildExit::text() const {
  if (signal != 0) return fmt::format("was ended by signal {} ({})", signal, lower(strsignal(signal)));
  return status == cannot_run_status ? "could not be run (status 127)"
                                     : fmt::format("exited with status {}", status);
}

Child::Child(const ChildPlan& plan) : own_group_(plan.own_group) {
  Descriptor its_input;
  if (plan.input) {
    its_input = memory_file(*plan.input);
  } else {
    std::tie(its_input, input_) = make_child_pipe();
    fcntl(input_.get(), F_SETFL, O_NONBLOCK);
  }
  const Descriptor its_output = output_.open();
  const Descriptor its_errors = plan.errors_apart ? errors_.open() : Descriptor();

  std::vector<std::string> words = plan.arguments;
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) fail_to_start();
  if (pid_ == 0)
    become(plan, arguments.data(), parent,
           {its_input.get(), its_output.get(), (plan.errors_apart ? its_errors : its_output).get()});
}

Child::~Child() {
  if (exit_) return;
  if (own_group_) killpg(pid_, SIGKILL);
  signal(SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
}

bool Child::send(std::string_view bytes) {
  unsent_ += bytes;
  const ssize_t written = write(input_.get(), unsent_.data(), unsent_.size());
  if (written > 0) unsent_.erase(0, static_cast<std::size_t>(written));
  if (written < 0 && errno == EPIPE) unsent_.clear();
  return unsent_.empty();
}

Descriptor Child::Output::open() {
  Descriptor its_end;
  std::tie(pipe, its_end) = make_child_pipe();
  fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
  return its_end;
}

std::vector<std::string> Child::Output::lines() {
  std::array<char, 1 << 16> buffer;
  ssize_t size = 0;
  for (int reads = 0;
       reads < most_reads_at_once && (size = read(pipe.get(), buffer.data(), buffer.size())) > 0; ++reads)
    unfinished.append(buffer.data(), static_cast<std::size_t>(size));
  std::vector<std::string> lines = split(unfinished, "\n");
  const bool is_last = lines.back().size() > longest_line || (size == 0 && !lines.back().empty());
  unfinished = is_last ? "" : lines.back();
  if (!is_last) lines.pop_back();
  return lines;
}

void Child::signal(int number) const {
  if (!exit_) kill(pid_, number);
}

std::optional<ChildExit> Child::exit() {
  siginfo_t info{};
  // It is left a zombie until its group is dead, so that the number cannot pass to another.
  if (exit_ || waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
      info.si_pid == 0)
    return exit_;
  if (own_group_) killpg(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  exit_ =
      info.si_code == CLD_EXITED ? ChildExit{.status = info.si_status} : ChildExit{.signal = info.si_status};
  return exit_;
}

}  // namespace unrest
