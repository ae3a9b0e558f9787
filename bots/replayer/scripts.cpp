#include "bots/replayer/scripts.hpp"

#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "specs/api/path_template.hpp"

namespace unrest {
namespace {

// The operation's own path in a URL, with the server that it goes to now.
std::optional<std::string> path_within(std::string_view url, const std::string& base_url) {
  const std::string_view bare = cut(url, "?").first;
  if (!bare.starts_with(base_url + "/") && bare != base_url) return std::nullopt;
  return std::string(bare.substr(base_url.size()));
}

std::string rebased(const std::string& url, const std::string& earlier_url, const std::string& base_url) {
  if (path_within(url, earlier_url)) return base_url + url.substr(earlier_url.size());
  const auto parts = parse_url(url);
  return parts ? parse_url(base_url)->origin() + parts->target() : url;
}

// A fault's own operations are the likeliest. Only they can have had another method, or a path that fits
// none.
const Operation* operation_of(const Request& request, const Fault& fault, bool last, const Session& session) {
  const Operation* best = nullptr;
  int best_fit = 0;
  // Routing tries every operation, and most of them share a base URL.
  std::optional<std::string> routed_path;
  const Operation* routed_to = nullptr;
  for (const Operation* operation : session.world.model.operations()) {
    const auto path = path_within(request.url, session.settings.base_url_of(*operation));
    const bool accused = last && has(fault.operations, operation->name);
    const bool same_method = operation->method == request.method;
    if (!path || !(same_method || (accused && fault.check == "undeclared_method"))) continue;
    if (std::exchange(routed_path, path) != path)
      routed_to = session.world.model.route(request.method, *path);
    const bool routed = routed_to == operation;
    const bool matches = routed || (accused && match_path(operation->path, *path));
    const int fit = (matches ? 4 : 0) + (accused ? 2 : 0) + (routed ? 1 : 0);
    if (fit > best_fit) std::tie(best, best_fit) = std::pair(operation, fit);
  }
  return best;
}

// Signing a request as the user who sent it changes nothing. Credentials that go by other names now are
// taken for the first user's.
std::size_t user_of(const Request& evidence, const Courier& courier) {
  for (std::size_t user = 0; user < courier.identities().size(); ++user) {
    const Request bare =
        courier.as_evidence({evidence.method, std::string(cut(evidence.url, "?").first)}, {user});
    const auto is_there = [&](const NamedValue& header) {
      return contains(evidence.headers.get(header.first), header.second);
    };
    if (courier.identities()[user].has_credentials() && std::ranges::all_of(bare.headers, is_there) &&
        contains(evidence.url, cut(bare.url, "?").second))
      return user;
  }
  return 0;
}

bool declares(const Operation& operation, Location in, std::string_view name) {
  return std::ranges::any_of(operation.parameters, [&](const Parameter& parameter) {
    return parameter.in == in && equal_ignoring_case(parameter.name, name);
  });
}

std::string without_signature(const std::string& url, const Courier& courier) {
  const auto [path, query] = cut(url, "?");
  std::vector<std::string> pairs = split(query, "&");
  std::size_t removed = 0;
  for (std::size_t user = 0; user < courier.identities().size(); ++user) {
    const std::string signed_url = courier.as_evidence({"GET", std::string(path)}, {user}).url;
    for (const NamedValue& key : split_query(cut(signed_url, "?").second))
      removed +=
          std::erase_if(pairs, [&](const std::string& pair) { return pair.starts_with(key.first + "="); });
  }
  return removed == 0 ? url : std::string(path) + (pairs.empty() ? "" : "?" + join(pairs, "&"));
}

// Less what the courier added, and with the secrets among the user's values put back.
Request as_drafted(const Request& evidence, const Operation& operation, const Courier& courier) {
  const Secrets& secrets = courier.secrets();
  Request request{evidence.method, secrets.reveal(without_signature(evidence.url, courier), true)};
  if (evidence.body) request.body = secrets.reveal(*evidence.body, false);
  for (const auto& [name, value] : evidence.headers) {
    if (is_one_of(name, {"Accept", "Content-Type"}) || declares(operation, Location::header, name))
      request.headers.add(name, secrets.reveal(value, false));
  }
  std::vector<std::string> cookies = split(evidence.headers.get("Cookie"), "; ");
  std::erase_if(cookies, [&](const std::string& cookie) {
    return !declares(operation, Location::cookie, cut(cookie, "=").first);
  });
  if (!cookies.empty()) request.headers.set("Cookie", secrets.reveal(join(cookies, "; "), false));
  return request;
}

// The first ${VARIABLE} in the text.
std::string variable_in(std::string_view text) {
  for (std::string_view rest = cut(text, "${").second; !rest.empty(); rest = cut(rest, "${").second) {
    const std::string_view name = cut(rest, "}").first;
    const auto fits = [](char c) { return is_upper(c) || is_digit(c) || c == '_'; };
    if (name.size() > 1 && name != rest && std::ranges::all_of(name, fits)) return std::string(name);
  }
  return "";
}

}  // namespace

Result<Script> script_of(const Fault& fault, const std::string& earlier_url, const Session& session) {
  if (fault.steps.empty()) return Problem{"", "it has no steps", "run fuzz again"};
  Script script;
  for (const Step& step : fault.steps) {
    Request evidence = step.request;
    evidence.url = rebased(evidence.url, earlier_url, session.courier.base_url());
    const std::vector<Capture> captures = captures_of(script);
    const Operation* operation =
        operation_of(with_captures(evidence, captures), fault, &step == &fault.steps.back(), session);
    if (operation == nullptr) {
      return Problem{
          "",
          "no selected operation serves " + evidence.method + " " + std::string(cut(evidence.url, "?").first),
          "pass the run's document as --spec, and its URL as --url"};
    }
    const Admission admission = session.world.policy.admit(*operation);
    if (!admission.admitted)
      return Problem{"", operation->name + " is left out: " + admission.reason, admission.remedy};
    const Request request = as_drafted(evidence, *operation, session.courier);
    const Request filled = with_captures(request, captures);
    if (const std::string secret = variable_in(filled.url + " " + filled.body.value_or("")); !secret.empty())
      return Problem{"", "its steps need the secret " + secret, "pass the configuration that the run had"};
    script.push_back({operation,
                      session.settings.base_url_of(*operation),
                      {request, step.captures},
                      user_of(evidence, session.courier)});
  }
  return script;
}

std::vector<Step> steps_of(const Script& script, Sender::Credentials last, const Courier& courier) {
  std::vector<Step> steps;
  for (const Scene& scene : script) {
    const Sender sender{scene.user, &scene == &script.back() ? last : Sender::Credentials::real};
    Step& step = steps.emplace_back(Step{courier.as_evidence(scene.step.request, sender)});
    for (const Capture& capture : scene.step.captures) {
      const auto names_it = [&](const Scene& other) { return names_capture(other.step.request, capture); };
      if (std::ranges::any_of(script, names_it))
        step.captures.push_back({capture.variable, capture.pointer, courier.secrets().mask(capture.value)});
    }
  }
  return steps;
}

}  // namespace unrest
