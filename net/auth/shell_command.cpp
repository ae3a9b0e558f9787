#include "net/auth/shell_command.hpp"

#include <array>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr Duration command_poll_period = std::chrono::milliseconds(5);

Problem command_problem(const std::string& what, const char* remedy = "run it by hand to see why") {
  return {"the token command", what, remedy};
}

std::string describe_wait_status(int status) {
  return WIFEXITED(status) ? "exited with status " + std::to_string(WEXITSTATUS(status))
                           : "was killed by signal " + std::to_string(WTERMSIG(status));
}

}  // namespace

// A shell in a process group of its own, which is killed whole if it has not ended when this goes.
class ShellProcess {
 public:
  ShellProcess() = default;
  ShellProcess(const ShellProcess&) = delete;
  ShellProcess& operator=(const ShellProcess&) = delete;
  ~ShellProcess() {
    if (output_ >= 0) close(output_);
    if (pid_ <= 0) return;
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  // Zero, or the number of the error.
  int start(const TokenCommand& command) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return errno;
    output_ = ends[0];
    fcntl(output_, F_SETFL, O_NONBLOCK);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    std::array<std::string, 3> words = {"/bin/sh", "-c", command.command};
    const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
    const int error = posix_spawn(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
    if (error != 0) pid_ = 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return error;
  }

  // Appends what it has printed, stopping soon after `limit`.
  void read_output(std::string& into, std::size_t limit) const {
    std::array<char, 4096> buffer{};
    while (into.size() <= limit) {
      const ssize_t size = read(output_, buffer.data(), buffer.size());
      if (size <= 0) return;
      into.append(buffer.data(), static_cast<std::size_t>(size));
    }
  }

  // As waitpid has it, once the shell has ended.
  std::optional<int> take_status() {
    int status = 0;
    if (waitpid(pid_, &status, WNOHANG) == 0) return std::nullopt;
    pid_ = 0;
    return status;
  }

 private:
  pid_t pid_ = 0;
  int output_ = -1;
};

Task<Result<std::string>> run_shell_command(TokenCommand command, Clock& clock, CommandLimits limits) {
  ShellProcess shell;
  if (const int error = shell.start(command); error != 0) {
    const std::string place = command.folder.empty() ? "" : " in " + command.folder;
    co_return command_problem("cannot start" + place + ": " + lower(std::generic_category().message(error)),
                              "check its folder");
  }
  // The child lives in real time, whatever the clock says.
  const auto deadline = std::chrono::steady_clock::now() + limits.time;
  std::string output;
  while (true) {
    // The shell's end counts and not the pipe's, which an agent that it started may hold open.
    const std::optional<int> status = shell.take_status();
    shell.read_output(output, limits.output);
    if (output.size() > limits.output) {
      co_return command_problem("printed more than " + counted(limits.output, "byte"),
                                "make it print only the token");
    }
    if (status == 0) co_return output;
    if (status) co_return command_problem(describe_wait_status(*status));
    if (std::chrono::steady_clock::now() >= deadline) {
      co_return command_problem("did not end within " + describe_duration(limits.time),
                                "make sure that it asks for no input");
    }
    const bool slept = co_await clock.sleep(command_poll_period);
    if (!slept) co_return command_problem("was interrupted", "");
  }
}

}  // namespace unrest
