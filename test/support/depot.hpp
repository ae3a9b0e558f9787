#pragma once

#include <map>

#include "test/support/rig.hpp"

namespace unrest::test {

// How a depot departs from the plain one. None of these is a fault by itself.
struct DepotTraits {
  bool lax_ids = false;         // reads "1abc" as 1
  bool lenient = false;         // takes any body
  bool ignores_parent = false;  // finds a part under any crate
  bool one_crate = false;       // answers a POST to /crates with crate 1, as a get-or-create does
  bool envelopes = false;       // wraps answers in {"data": …}
  bool location_only = false;   // answers a creation with no body
  bool stuck = false;           // refuses every DELETE
};

// A small API in memory, which already holds somebody's data. Crates have parts, and cannot be deleted while
// they do; the client names a label; a shipment marks the crate that its body names.
class Depot {
 public:
  using Rows = std::map<std::string, Json>;  // by path

  explicit Depot(DepotTraits given = {}) : traits(given) {}

  std::string document() const;
  Response handle(const Request& request);
  HttpServer::Handler handler() {
    return [this](const Request& request) { return handle(request); };
  }

  static Rows originals();
  Texts added() const;  // the paths that are not original

  DepotTraits traits;
  Rows rows = originals();
  Texts harm;  // writes that were aimed at an original, whether or not they changed it
  std::size_t most_added = 0;
  std::size_t created = 0;
  int deletes_before_children = 0;

 private:
  std::string key(const std::string& text) const;
  std::string locate(const std::string& path) const;
  Response show(int status, const Json& value) const;
  Response list(const std::string& path) const;
  Response create(const std::string& collection, const Request& request);
  Response store(const std::string& path, const Request& request);
  Response remove(const std::string& path);
  Response ship(const Request& request);
  bool accepts(const Request& request) const;
  void aim_at(const std::string& path, const Request& request);

  int last_id_ = 3;
};

}  // namespace unrest::test
