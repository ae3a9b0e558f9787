#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace unrest {

// Something wrong with what the user gave us or with our surroundings; never with the API's answers.
struct Problem {
  std::string where;    // "api.yaml:12:3", a flag or a URL; may be empty
  std::string message;  // lower case, with no full stop
  std::string remedy;   // what to do, in the same form; may be empty

  // "where: message; remedy"
  std::string text() const {
    return (where.empty() ? "" : where + ": ") + message + (remedy.empty() ? "" : "; " + remedy);
  }
};

// A problem that ends the command, with exit status 2. Routine outcomes are values instead.
class Fatal : public std::runtime_error {
 public:
  explicit Fatal(Problem problem) : std::runtime_error(problem.text()), problem_(std::move(problem)) {}
  const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
};

// A value, or the reason why there is none. Reading an absent value throws Fatal.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : outcome_(std::move(value)) {}
  Result(Problem problem) : outcome_(std::move(problem)) {}

  explicit operator bool() const { return outcome_.index() == 0; }
  const Problem& problem() const { return std::get<1>(outcome_); }

  T& operator*() & { return *operator->(); }
  const T& operator*() const& { return *operator->(); }
  T operator*() && { return std::move(*operator->()); }
  T* operator->() { return *this ? &std::get<0>(outcome_) : throw Fatal(problem()); }
  const T* operator->() const { return *this ? &std::get<0>(outcome_) : throw Fatal(problem()); }

 private:
  std::variant<T, Problem> outcome_;
};

}  // namespace unrest
