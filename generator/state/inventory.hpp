#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "generator/state/case.hpp"
#include "generator/state/held_values.hpp"

namespace unrest {

// The resources that a tester knows of, and whose they are.
class Inventory {
 public:
  // `run_marker` is a Marker's own, and may change until the first write.
  Inventory(const ResourceModel& model, const std::string& run_marker)
      : model_(model), run_marker_(run_marker), shelves_(model.kinds().size()) {}

  // Those that still exist.
  const std::vector<ThingPtr>& things_of(const Kind& kind);
  ThingPtr find(const Kind& kind, const std::vector<Json>& keys);
  const Glossary& glossary() const { return glossary_; }

  // Whether the resource had been seen by the time that request number `moment` was sent.
  bool known_before(const Kind& kind, const std::vector<Json>& keys, std::uint64_t moment) const;
  // While a creation is in flight, what it makes may be listed before we know that it is ours.
  void count_creations_in_flight(const Case& creating, int change);
  // Stays the same for as long as nothing of that kind is created; nothing while something is.
  std::optional<std::uint64_t> lull_in(const Kind& kind) const;
  // Whether a creation may have taken the thing's address since request number `moment` was sent.
  bool may_be_replaced(const Thing& thing, std::uint64_t moment) const;
  void add_created(ThingPtr thing, std::uint64_t now);

  // What the collection that a creation adds to held before us; null until it has been read.
  const HeldValues* held_beside(const Case& creation) const;
  void set_held_beside(const Case& creation, HeldValues held);

  // Learns from any answer: values, listed resources, and which ways of reading keys work.
  void observe(const Case& sent, const Response& response, const Json& body, std::uint64_t now);

 private:
  struct Shelf {
    std::vector<ThingPtr> things;
    std::vector<std::string> key_pointers;  // once a read has proved them right
    int creations_in_flight = 0;
    std::uint64_t stirrings = 0;
  };
  struct Sighting {
    std::uint64_t first = 0;
    std::optional<std::uint64_t> last_creation;
  };

  void harvest(const Case& sent, const Yield& yield, const Json& body, std::uint64_t now);
  void add_seen(const Case& sent, Thing thing, bool sure, std::uint64_t now);
  void sight(std::uint64_t address, Sighting sighting);
  void weigh(const Case& sent, const Response& response, const Json& body);

  const ResourceModel& model_;
  const std::string& run_marker_;
  std::vector<Shelf> shelves_;
  std::unordered_map<std::uint64_t, Sighting> sightings_;  // by the hash of an address
  std::set<std::size_t> failing_;                          // the operations that were last refused
  std::map<std::uint64_t, HeldValues> held_;               // by the hash of a collection's address
  Glossary glossary_;
};

// The values of a request's first path parameters.
std::vector<Json> path_keys(const Draft& draft, std::size_t count);

}  // namespace unrest
