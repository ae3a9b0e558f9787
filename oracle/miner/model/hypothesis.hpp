#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/http/message.hpp"
#include "oracle/miner/model/field.hpp"
#include "oracle/miner/model/provenance.hpp"
#include "specs/api/operation.hpp"

namespace unrest::mining {

// How likely it is, before any evidence, that what held so far is a law and no accident: as odds.
namespace odds {
constexpr double sure = 50, strong = 10, good = 4, fair = 2, even = 1, weak = 0.5, poor = 0.2, remote = 0.05;
}

// What a claim says of its subject, so that a stronger one can hide it.
using Aspects = unsigned;
namespace aspect {
constexpr Aspects value = 1, format = 2, numeral = 4, outline = 8, alphabet = 16, length = 32, affix = 64,
                  bound = 128, part = 256, all = 511;
}

// What a hypothesis comes to, in words.
struct Claim {
  std::string condition;  // on one row, in which no field is blank
  double odds = odds::even;
  std::size_t witnesses = 0;  // independent chances that it had to fail
  double rarities = 0;        // how many of them would have broken the claim made from all the others
  Aspects says = 0;           // of the hypothesis's first field
  Aspects implies = 0;
  std::optional<std::size_t> requests;  // where it is about fewer than the hypothesis is
};
using Claims = std::vector<Claim>;

// What all the hypotheses of an operation and status are judged against.
struct Setting {
  const Operation& operation;
  const Provenance& provenance;
  const Field& inputs;
  bool creates = false;
  std::vector<std::pair<std::string, Shape>> declared_inputs;  // by their plain names

  bool reads() const { return is_read_method(operation.method); }

  // The input that the document declares under the field's name, whether or not it was ever sent.
  const Shape* input_like(const Field& field) const;
  bool has_input(Roles any) const;
  // Whether the client chooses its values, here or in another operation.
  bool is_ours(const Field& field) const;
  // Whether it is part of a resource that the operation has just made, rather than of one that it refers to.
  bool is_newborn(const Field& field) const;
};

// The row at hand. Its values are in the fields' cells.
struct Row {
  std::uint64_t request = 0;
  std::uint64_t occasion = 0;  // the request with the sizes of the answer's lists, which grow as we write
  std::uint64_t entity = 0;    // the id of the row's element, or else its content
  bool aimed = false;
  std::span<const std::uint64_t> asked;  // the hashes of the request's values, sorted

  // The thing that the field tells of: the nearest object around it that has an id.
  std::uint64_t entity_of(const Field& field) const;
};

// Something that may be true of every row of a scope. It weakens itself as far as it can, and is dropped once
// it has had more exceptions than a bug would explain.
class Hypothesis {
 public:
  using Fields = std::vector<const Field*>;

  // The first field is its subject.
  explicit Hypothesis(Fields fields) : fields_(std::move(fields)) {}
  Hypothesis(const Hypothesis&) = delete;
  Hypothesis& operator=(const Hypothesis&) = delete;
  virtual ~Hypothesis() = default;

  void observe(const Row& row);
  // What held in all rows but the exceptions.
  virtual Claims conclude(const Setting& setting) const = 0;
  // Whether a row in which the field is blank is passed over, and so excused in what is claimed.
  virtual bool excuses_blank(const Field& /*field*/) const { return true; }

  const Fields& fields() const { return fields_; }
  bool is_refuted() const { return refuted_; }
  std::uint64_t rows() const { return rows_; }
  std::uint64_t exceptions() const { return exceptions_; }
  const std::vector<std::string>& counterexamples() const { return counterexamples_; }
  std::size_t requests() const { return requests_.count(); }
  std::size_t occasions() const { return occasions_.count(); }
  std::size_t challenges() const { return challenges_; }

  std::string_view kind;

 protected:
  struct Outcome {
    enum { skipped, held, witnessed, broken, refuted } verdict = skipped;
    std::uint64_t witness = 0;  // the same for rows that are the same evidence
  };
  static Outcome broken() { return {Outcome::broken}; }
  static Outcome refuted() { return {Outcome::refuted}; }
  static Outcome witnessed(std::uint64_t witness, bool telling = true) {
    return {telling ? Outcome::witnessed : Outcome::held, witness};
  }

  // Called for each row that has all the fields.
  virtual Outcome test(const Row& row) = 0;

  const Field& subject() const { return *fields_[0]; }
  const Field& other() const { return *fields_[1]; }
  std::size_t witnesses() const { return witnesses_.count(); }

 private:
  void note_exception();
  bool is_ambiguous(const Row& row) const;

  Fields fields_;
  std::uint64_t rows_ = 0;
  std::uint64_t exceptions_ = 0;
  std::uint64_t last_occasion_ = 0;
  std::size_t challenges_ = 0;
  bool refuted_ = false;
  Distinct witnesses_;
  Distinct requests_;
  Distinct occasions_;
  std::vector<std::string> counterexamples_;
};

// A row whose fields have not all been seen together before. A hypothesis may be proposed only on fields that
// meet here for the first time, because it must hold for the rows that are gone.
class Meeting {
 public:
  // For each field, the sets of fields that it has been seen in.
  using Layouts = std::bitset<256>;
  struct History {
    Layouts real;
    Layouts any;  // blank too
  };
  struct Proposal {
    const Scope* scope;
    std::unique_ptr<Hypothesis> hypothesis;
  };

  Meeting(const Setting& setting, const Scope& scope, const std::vector<History>& history)
      : setting(setting), scope(scope), history_(history) {}

  bool is_first(const Hypothesis::Fields& fields) const { return is_first(&History::real, fields); }
  bool is_first_even_blank(const Hypothesis::Fields& fields) const { return is_first(&History::any, fields); }

  template <class Kind, class... Arguments>
  void propose(Arguments&&... arguments) {
    proposals.push_back({&scope, std::make_unique<Kind>(std::forward<Arguments>(arguments)...)});
  }
  // One that is tested on a whole list of such rows.
  template <class Kind, class... Arguments>
  void propose_for_list(Arguments&&... arguments) {
    proposals.push_back({scope.parent, std::make_unique<Kind>(std::forward<Arguments>(arguments)...)});
  }

  const Setting& setting;
  const Scope& scope;
  Hypothesis::Fields own;        // the answer's real values in this scope
  Hypothesis::Fields newcomers;  // those of them that were never seen before
  Hypothesis::Fields blanks;
  Hypothesis::Fields around;  // the answer's real values in the scopes around it, nearest first
  Hypothesis::Fields inputs;
  std::vector<Proposal> proposals;

 private:
  bool is_first(Layouts History::* seen, const Hypothesis::Fields& fields) const;

  const std::vector<History>& history_;
};

}  // namespace unrest::mining
