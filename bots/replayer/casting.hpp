#pragma once

#include "bots/tester/explorer.hpp"
#include "generator/shrink/script.hpp"

namespace unrest {

// A scene's request, made fit to send now.
struct Casting {
  Case sent;
  Request request;
  bool faithful = true;  // it differs from the scene only in ids and in what must be unique
};

// What a scene is to be sent as, before --writes has had its say.
struct Cue {
  Scene scene;
  Request request;  // with new ids and markers
  std::string marker;
  std::vector<std::pair<std::string, ThingPtr>> own;  // the inputs that name what earlier scenes created
};

// A write goes through the binder, as every other write does, and is refused unless the binder would send it
// to the same place. So an id that a step holds literally counts for nothing.
Task<Result<Casting>> cast(Crew crew, Cue cue);

}  // namespace unrest
