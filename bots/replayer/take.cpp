#include "bots/replayer/take.hpp"

#include "bots/replayer/scripts.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "oracle/checks/error_gist.hpp"

namespace unrest {
namespace {

// Enough that the bookkeeper retires anything else first.
constexpr double merit_on_stage = 100;

std::optional<std::string> captured_value(const Capture& capture, const Outcome& outcome) {
  if (capture.pointer.empty()) {
    const std::string location = outcome.response.headers.get("Location");
    std::vector<std::string> segments = split(cut(location, "?").first, "/");
    std::erase(segments, "");
    return segments.empty() ? std::nullopt : std::optional(percent_decode(segments.back()));
  }
  const Json* value = capture.pointer == "/" ? &outcome.body : find_at(outcome.body, capture.pointer);
  const bool usable = value != nullptr && (value->is_string() || value->is_number());
  return usable ? std::optional(plain_text(*value)) : std::nullopt;
}

void hide_secrets(Take& take, const Courier& courier) {
  Exchange exchange{.response = std::move(take.answer), .failures = {{.message = take.ruling.why.message}}};
  courier.mask(exchange);
  take.answer = std::move(exchange.response);
  take.ruling.why.message = exchange.failures.front().message;
}

class Performance {
 public:
  Performance(Crew crew, const Fault& fault, Script script)
      : crew_(crew), fault_(fault), staging_(staging_of(fault)), script_(std::move(script)) {}

  Task<Take> run(bool patient) {
    if (script_.size() < staging_.decisive)
      co_return Take{
          {Ruling::Kind::unsure, {"", "its steps lack the write that it is about", "run fuzz again"}}};
    for (std::size_t index = 0; index < script_.size(); ++index) {
      const std::optional<Problem> problem = co_await play_scene(index);
      if (problem) co_return Take{{Ruling::Kind::unsure, *problem}, {}, last_answer()};
    }
    Ruling ruling = rule();
    if (ruling.kind == Ruling::Kind::shown && patient && staging_.follows_write) {
      co_await crew_.session.courier.clock().sleep(wait_for_consistency);
      Played& read = transcript_.scenes.back();
      read.outcome = co_await send(read.casting, true);
      ruling = rule();
    }
    const bool faithful =
        std::ranges::all_of(transcript_.scenes, [](const Played& played) { return played.casting.faithful; });
    if (ruling.kind == Ruling::Kind::passed && !faithful)
      ruling = {Ruling::Kind::unsure, {"", "its steps cannot safely be sent as they were", "run fuzz again"}};
    if (ruling.kind != Ruling::Kind::shown && stumble_) ruling = {Ruling::Kind::unsure, *stumble_};
    co_return Take{ruling, script_, last_answer(), faithful, last_gist()};
  }

 private:
  Response last_answer() const {
    return transcript_.scenes.empty() ? Response() : transcript_.scenes.back().outcome.response;
  }
  std::string last_gist() const {
    const auto& [casting, outcome] = transcript_.scenes.back();
    if (outcome.response.status < 400) return "";
    return gist_of_error(*casting.sent.operation, outcome.verdict.values, outcome.response).digest;
  }
  Ruling rule() const { return staging_.rule(fault_, transcript_, crew_.session.world.model); }

  Task<std::optional<Problem>> play_scene(std::size_t index) {
    const std::size_t later = script_.size() - 1 - index;
    const std::vector<std::string> brought = names_brought_by(script_[index]);
    if (names_lost(script_[index])) {
      std::ranges::copy(brought, std::back_inserter(lost_));
      script_[index] = cue_for(script_[index]).scene;
      if (later == 0) co_return stumble_;
      co_return std::nullopt;
    }
    const bool controls = staging_.control == Staging::Control::before_write
                              ? later == 1
                              : staging_.control == Staging::Control::as_owner && later == 0;
    if (controls) co_await send_control();
    if (later == 0 && staging_.credentials == Sender::Credentials::forged &&
        !crew_.session.courier.identities()[script_[index].user].has_credentials())
      co_return Problem{"", "there are no credentials to forge", "pass those that the run had"};
    Scene& scene = script_[index];
    Cue cue = cue_for(scene);
    scene = cue.scene;
    const bool repeats = is_duplicate(index);
    Result<Casting> casting = Problem();
    if (repeats) casting = transcript_.scenes.back().casting;
    if (!repeats) casting = co_await cast(crew_, cue);
    if (!casting) co_return casting.problem();
    Outcome outcome = co_await send(*casting, later == 0);
    const Played& played = transcript_.scenes.emplace_back(Played{*casting, std::move(outcome)});
    if (later == 0) scene.step.captures.clear();
    const bool sets_up = later >= staging_.decisive || !scene.step.captures.empty();
    const bool stumbled = sets_up && !played.outcome.response.succeeded();
    // The fault may show without a step that is refused this time, and without those that rest on it.
    const bool dispensable = later > 0 && staging_.decisive == 1 && played.outcome.response.status != 0;
    if (!played.outcome.response.was_sent() || (stumbled && !dispensable))
      co_return unexpected_answer(played);
    if (!stumbled) co_return take_ids(scene, cue.request, played);
    if (!stumble_) stumble_ = unexpected_answer(played);
    std::ranges::copy(brought, std::back_inserter(lost_));
    co_return std::nullopt;
  }

  static std::string text_of(const Scene& scene) {
    return lower(scene.step.request.url + " " + scene.step.request.body.value_or(""));
  }

  // By which later scenes may refer to what this one makes: its captures, and the markers that are new in it.
  std::vector<std::string> names_brought_by(const Scene& scene) const {
    std::vector<std::string> names = markers_in(text_of(scene));
    std::erase_if(names, [&](const std::string& marker) { return markers_.contains(marker); });
    for (const Capture& capture : scene.step.captures) names.push_back(lower("${" + capture.variable + "}"));
    return names;
  }

  bool names_lost(const Scene& scene) const {
    const std::string text = text_of(scene);
    return std::ranges::any_of(lost_, [&](const std::string& name) { return contains(text, name); });
  }

  // A duplicate is the same creation twice, whatever the binder made of the first.
  bool is_duplicate(std::size_t index) const {
    const Scene& scene = script_[index];
    return index > 0 && scene.operation->method == "POST" && transcript_.scenes.back().casting.sent.creates &&
           scene.step.request == script_[index - 1].step.request && scene.user == script_[index - 1].user;
  }

  Task<> send_control() {
    Scene scene = script_.back();
    if (staging_.control == Staging::Control::as_owner) scene.user = script_.front().user;
    if (!is_read_method(scene.step.request.method)) co_return;
    Cue cue = cue_for(scene);
    const Result<Casting> casting = co_await cast(crew_, std::move(cue));
    if (casting) transcript_.control = co_await send(*casting, false);
  }

  Task<Outcome> send(Casting casting, bool last) {
    Handling handling{.probe = last && staging_.probe, .verbatim = casting.request};
    if (last) handling.credentials = staging_.credentials;
    Outcome outcome = co_await crew_.bookkeeper.send(std::move(casting.sent), handling);
    co_return outcome;
  }

  // Each marker of the script gets one new word. A scene's own is the one that it is the first to hold.
  Cue cue_for(const Scene& scene) {
    Cue cue{scene};
    Request& request = cue.scene.step.request;
    std::string newest;
    NamedValues words;
    for (const std::string& old : markers_in(request.url + " " + request.body.value_or(""))) {
      const auto [known, is_new] = markers_.try_emplace(old);
      if (is_new) newest = known->second = crew_.session.marker.next();
      cue.marker = known->second;
      words.emplace_back(old, known->second);
    }
    if (!newest.empty()) cue.marker = newest;
    if (cue.marker.empty()) cue.marker = crew_.session.marker.next();
    request.url = with_words(request.url, words);
    if (request.body) request.body = with_words(*request.body, words);

    cue.request = with_captures(request, captures_);
    for (const auto& [from, to] : moves_) {
      const std::string& url = cue.request.url;
      if (url == from || url.starts_with(from + "/") || url.starts_with(from + "?"))
        cue.request.url = to + url.substr(from.size());
    }
    for (const auto& [pointer, variable] : captured_inputs(scene, captures_)) {
      if (const auto owner = owners_.find(variable); owner != owners_.end())
        cue.own.emplace_back(pointer, owner->second);
    }
    return cue;
  }

  // In one pass, since a new word may be another's old one.
  static std::string with_words(std::string text, const NamedValues& words) {
    const std::string original = text;
    for (const auto& [old, fresh] : words) {
      for (const auto& [from, to] : NamedValues{{old, fresh}, {upper(old), upper(fresh)}}) {
        for (auto at = original.find(from); at != std::string::npos; at = original.find(from, at + 1))
          text.replace(at, to.size(), to);
      }
    }
    return text;
  }

  std::optional<Problem> take_ids(Scene& scene, const Request& meant, const Played& played) {
    const ThingPtr& created = played.outcome.created;
    if (created != nullptr) created->merit += merit_on_stage;
    // Where the client chooses the id, the binder may have chosen another.
    const NamedValue move(cut(meant.url, "?").first, cut(played.casting.request.url, "?").first);
    if (move.first != move.second) moves_.push_back(move);
    for (Capture& capture : scene.step.captures) {
      const std::optional<std::string> value = captured_value(capture, played.outcome);
      if (!value)
        return Problem{"", scene.operation->name + " no longer answers with the new id", "run fuzz again"};
      capture.value = *value;
      captures_.push_back(capture);
      if (created != nullptr) owners_[capture.variable] = created;
    }
    return std::nullopt;
  }

  Crew crew_;
  const Fault& fault_;
  Staging staging_;
  Script script_;
  Transcript transcript_;
  std::optional<Problem> stumble_;  // the first set-up step that failed
  std::vector<std::string> lost_;   // the names of what such steps would have made
  std::vector<Capture> captures_;
  std::map<std::string, ThingPtr> owners_;      // by variable: only what was proved to be ours
  std::map<std::string, std::string> markers_;  // the new word for each old one
  NamedValues moves_;                           // URLs
};

}  // namespace

Task<Take> play_script(Crew crew, const Fault* fault, Script script, bool patient) {
  Performance performance(crew, *fault, std::move(script));
  Take take = co_await performance.run(patient);
  hide_secrets(take, crew.session.courier);
  co_await crew.bookkeeper.retire_all();
  co_return take;
}

Task<bool> fall_back(Crew crew, Fault* fault, std::string earlier_url) {
  Fault fuller = *fault;
  fuller.steps = std::exchange(fault->fuller_steps, {});
  const Result<Script> script = script_of(fuller, earlier_url, crew.session);
  if (!script) co_return false;
  const Take take = co_await play_script(crew, &fuller, *script, true);
  if (take.ruling.kind != Ruling::Kind::shown) co_return false;
  fault->steps = std::move(fuller.steps);
  fault->message = take.ruling.why.message;
  fault->tries = fault->repeats = 1;
  co_return true;
}

}  // namespace unrest
