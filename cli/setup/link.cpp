#include "cli/setup/link.hpp"

#include <cstdlib>

#include "cli/terminal/terminal.hpp"
#include "core/http/url.hpp"

namespace unrest {
namespace {

constexpr Rate usual_rate{20};

CourierSettings with_users(CourierSettings courier, const ApiConfig& api) {
  courier.headers = api.headers;
  courier.users = api.users;
  courier.redact = api.redact;
  return courier;
}

}  // namespace

Rate rate_for(const ApiConfig& api, const std::string& base_url) {
  return api.rate_limit.value_or(parse_url(base_url)->is_loopback() ? Rate{} : usual_rate);
}

ApiLink::ApiLink(EventLoop& loop, Settings& settings, CourierSettings courier_settings)
    : loop_(loop),
      client_(loop, settings.connection),
      rate_(rate_for(settings.api, courier_settings.base_url)),
      limiter_(rate_),
      paced_(client_, limiter_, loop),
      courier_(with_users(std::move(courier_settings), settings.api), paced_, loop, settings.secrets,
               stream_) {
  loop.on_interrupt([this] {
    if (std::exchange(interrupted_, true)) {
      print_problem({"", "stopped before cleaning up", "run `unrest clean`"}, "\ninterrupted");
      std::_Exit(exit_status::interrupted);
    }
    client_.cancel_reads();
  });
}

ApiLink::~ApiLink() {
  loop_.on_interrupt([] {});
}

}  // namespace unrest
