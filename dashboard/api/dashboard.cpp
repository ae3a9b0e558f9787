#include "dashboard/api/dashboard.hpp"

#include <cstdlib>

#include "core/text/text.hpp"
#include "dashboard/api/contract.hpp"
#include "dashboard/api/gate.hpp"
#include "dashboard/api/metrics.hpp"
#include "dashboard/api/page.hpp"
#include "dashboard/api/routes/routes.hpp"
#include "net/server/http_server.hpp"

namespace unrest {
namespace dashboard {
namespace {

constexpr std::pair<const char*, const char*> guarding_headers[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"X-Frame-Options", "DENY"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
};

Response json_answer(int status, const Json& body) {
  return {
      .status = status, .headers = {{"Content-Type", "application/json"}}, .body = json_text(body) + "\n"};
}

Response refusal_answer(const Refusal& refusal) {
  Response response = json_answer(refusal.status, {{"error", refusal.what()}});
  for (const auto& [name, value] : refusal.headers) response.headers.add(name, value);
  return response;
}

}  // namespace
}  // namespace dashboard

class Dashboard::Service {
 public:
  explicit Service(DashboardSettings settings)
      : gate_(settings),
        view_(std::move(settings.store)),
        trouble_(std::move(settings.trouble)),
        server_([this](const Request& request) { return serve(request); }, gate_.address().host,
                gate_.address().port, HttpServer::usual_patience, largest_body) {}

  const std::string& url() const { return server_.url(); }

 private:
  Response serve(Request request) {
    if (request.method == "HEAD") request.method = "GET";
    Response response = answer_or_refuse(request);
    for (const auto& [name, value] : dashboard::guarding_headers) response.headers.add(name, value);
    if (response.headers.find("Cache-Control") == nullptr) response.headers.add("Cache-Control", "no-store");
    return response;
  }

  Response answer_or_refuse(const Request& request) {
    try {
      return answer(request);
    } catch (const dashboard::Refusal& refusal) {
      return dashboard::refusal_answer(refusal);
    } catch (const StoreUnavailable& fatal) {
      view_.disconnect();
      return dashboard::refusal_answer(dashboard::Refusal(503, fatal.what(), {{"Retry-After", "5"}}));
    } catch (const std::exception& error) {
      view_.disconnect();
      return dashboard::refusal_answer(dashboard::Refusal(500, error.what()));
    }
  }

  Response answer(const Request& request) {
    const std::string_view path = cut(request.url, "?").first;
    const bool reads = request.method == "GET";
    if (reads && path == "/healthz") return health(request);
    // A scraper names the dashboard as it pleases, and a page that rebinds a name has no token.
    if (path != "/metrics" || !gate_.has_token(request)) gate_.check_provenance(request);
    if (std::optional<Response> file = reads ? dashboard::page_file(path, request) : std::nullopt)
      return std::move(*file);
    gate_.check_token(request);

    dashboard::Inquiry inquiry = contract_.read(request, view_);
    if (inquiry.operation() == "getDocument") return dashboard::json_answer(200, contract_.document());
    if (inquiry.operation() == "getMetrics") {
      return {.status = 200,
              .headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
              .body = dashboard::write_metrics(view_)};
    }
    return dashboard::json_answer(200, dashboard::route_for(inquiry.operation())(inquiry));
  }

  // Anyone may ask, but the reason is only for those who may see the rest.
  Response health(const Request& request) {
    std::optional<Problem> problem = trouble_ ? trouble_() : std::nullopt;
    try {
      if (!problem) view_.store().targets();
    } catch (const Fatal& fatal) {
      view_.disconnect();
      problem = fatal.problem();
    }
    if (!problem) return dashboard::json_answer(200, {{"status", "ok"}});
    return dashboard::json_answer(503, {{"error", gate_.admits(request) ? problem->text() : "unavailable"}});
  }

  // A weight for each of 10,000 operations. It is read before its token is checked.
  static constexpr std::size_t largest_body = 2 << 20;

  dashboard::Gate gate_;
  dashboard::Contract contract_;
  dashboard::StoreView view_;
  std::function<std::optional<Problem>()> trouble_;
  HttpServer server_;  // last, so that its thread ends first
};

Dashboard::Dashboard(DashboardSettings settings) {
  const char* token = std::getenv("UNREST_DASHBOARD_TOKEN");
  if (settings.token.empty() && token != nullptr) settings.token = token;
  service_ = std::make_unique<Service>(std::move(settings));
}

Dashboard::~Dashboard() = default;

const std::string& Dashboard::url() const {
  return service_->url();
}

}  // namespace unrest
