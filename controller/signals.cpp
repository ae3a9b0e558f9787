#include "controller/signals.hpp"

#include <cerrno>
#include <csignal>

#include <sys/resource.h>
#include <sys/wait.h>

namespace unrest {
namespace {

// What the handler raises, so that a child's end between two waits is not missed.
constexpr int child_news = SIGUSR2;

sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGHUP, child_news}) sigaddset(&signals, number);
  return signals;
}

void on_child_change(int /*signal*/) {
  const int saved = errno;
  for (siginfo_t info{}; waitid(P_ALL, 0, &info, WSTOPPED | WNOHANG) == 0 && info.si_pid != 0;
       info.si_pid = 0)
    kill(info.si_pid, SIGKILL);
  kill(getpid(), child_news);
  errno = saved;
}

}  // namespace

void take_over_signals() {
  const sigset_t signals = awaited_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A shell starts a job in the background with SIGINT ignored, and nohup does so with SIGHUP.
  for (const int number : {SIGINT, SIGHUP}) std::signal(number, SIG_DFL);
  // Past a limit on the size of files, a write then fails as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  struct sigaction action{};
  action.sa_handler = on_child_change;
  action.sa_flags = SA_RESTART;
  sigaction(SIGCHLD, &action, nullptr);

  // Each bot takes a descriptor.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

Signal await_signal(Duration longest) {
  const sigset_t signals = awaited_signals();
  const auto seconds = std::chrono::floor<std::chrono::seconds>(longest);
  const timespec limit{seconds.count(), std::chrono::nanoseconds(longest - seconds).count()};
  const int number = sigtimedwait(&signals, nullptr, &limit);
  return number == SIGHUP                        ? Signal::reload
         : number == SIGTERM || number == SIGINT ? Signal::terminate
                                                 : Signal::none;
}

}  // namespace unrest
