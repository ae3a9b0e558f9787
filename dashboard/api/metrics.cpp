#include "dashboard/api/metrics.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/version.hpp"
#include "dashboard/api/standing.hpp"

namespace unrest::dashboard {
namespace {

std::string metric_label(std::string_view name, std::string_view value) {
  const std::string text = is_utf8(value) ? std::string(value) : printable(value);
  return fmt::format("{}=\"{}\"", name,
                     replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"));
}

// Writes the samples of one metric for one API or bot.
class Sampler {
 public:
  Sampler(std::string& text, std::string_view name, std::string labels)
      : text_(&text), name_(name), labels_(std::move(labels)) {}

  void add(auto value, const std::string& label = "", std::string_view suffix = "") const {
    *text_ += fmt::format("unrest_{}{}{{{}{}{}}} {}\n", name_, suffix, labels_, label.empty() ? "" : ",",
                          label, value);
  }

 private:
  std::string* text_;
  std::string_view name_;
  std::string labels_;
};

template <class Subject>
struct Metric {
  std::string_view name;
  std::string_view type;
  std::string_view help;
  void (*sample)(const Subject&, const Sampler&);
};

void sample_latency(const Standing& api, const Sampler& out) {
  std::uint64_t answers = 0;
  for (std::size_t index = 0; index <= latency_bounds.size(); ++index) {
    answers += api.traffic.latencies.at(index);
    const std::string bound =
        index == latency_bounds.size()
            ? "+Inf"
            : fmt::to_string(in_seconds(std::chrono::milliseconds(latency_bounds.at(index))));
    out.add(answers, metric_label("le", bound), "_bucket");
  }
  out.add(in_seconds(Duration(api.traffic.microseconds)), "", "_sum");
  out.add(answers, "", "_count");
}

constexpr Metric<Standing> api_metrics[] = {
    {"requests_total", "counter", "Requests sent.",
     [](const Standing& api, const Sampler& out) { out.add(api.traffic.requests); }},
    {"request_errors_total", "counter", "Requests that got a 5xx or no answer.",
     [](const Standing& api, const Sampler& out) { out.add(api.traffic.errors); }},
    {"unavailable_requests_total", "counter", "Requests that met an outage, a 502 to 504, or silence.",
     [](const Standing& api, const Sampler& out) { out.add(api.traffic.unavailable); }},
    {"failed_exchanges_total", "counter", "Exchanges that failed a check.",
     [](const Standing& api, const Sampler& out) { out.add(api.traffic.failed); }},
    {"request_duration_seconds", "histogram", "The time until an answer was complete.", sample_latency},
    {"open_faults", "gauge", "Faults that are neither fixed nor muted.",
     [](const Standing& api, const Sampler& out) {
       out.add(api.errors, metric_label("severity", name_of(Severity::error)));
       out.add(api.warnings, metric_label("severity", name_of(Severity::warning)));
     }},
    {"muted_faults", "gauge", "Faults that are muted and not fixed.",
     [](const Standing& api, const Sampler& out) { out.add(api.muted); }},
    {"api_health", "gauge", "1 for the API's present grade, and 0 for the others.",
     [](const Standing& api, const Sampler& out) {
       for (const std::string_view grade : grade_names)
         out.add(grade == name_of(api.health.grade) ? 1 : 0, metric_label("grade", grade));
     }},
    {"certificate_expiry_timestamp_seconds", "gauge", "When the API's TLS certificate expires.",
     [](const Standing& api, const Sampler& out) {
       if (const auto expiry = api.health.certificate_expiry)
         out.add(std::chrono::floor<std::chrono::seconds>(*expiry).time_since_epoch().count());
     }},
    {"coverage_ratio", "gauge", "The share of the document that has been covered.",
     [](const Standing& api, const Sampler& out) {
       const Share sum = sum_of(api.coverage.value_or(Shares()));
       if (sum.total > 0) out.add(static_cast<double>(sum.covered) / static_cast<double>(sum.total));
     }},
    {"coverage_level", "gauge", "The test coverage level, from 0 to 7.",
     [](const Standing& api, const Sampler& out) {
       if (api.coverage) out.add(coverage_level(*api.coverage));
     }},
    {"undelivered_alerts", "gauge", "Alerts that wait in the outbox, once for each channel.",
     [](const Standing& api, const Sampler& out) { out.add(api.undelivered_alerts); }},
    {"ledger_entries", "gauge", "Resources that Unrest created and has not deleted yet.",
     [](const Standing& api, const Sampler& out) { out.add(api.ledger_entries); }},
};

constexpr Metric<BotRecord> bot_metrics[] = {
    {"bot_up", "gauge", "1 for a bot that is running, paused or waiting for its turn.",
     [](const BotRecord& bot, const Sampler& out) { out.add(is_up(bot) ? 1 : 0); }},
    {"bot_enabled", "gauge", "0 for a bot that a person has stopped.",
     [](const BotRecord& bot, const Sampler& out) { out.add(bot.orders == Orders::stop ? 0 : 1); }},
    {"bot_restarts_total", "counter", "Restarts after a crash or a hang.",
     [](const BotRecord& bot, const Sampler& out) { out.add(bot.restarts); }},
};

constexpr Metric<std::string_view> build_metrics[] = {
    {"build_info", "gauge", "Always 1; the label has Unrest's version.",
     [](const std::string_view&, const Sampler& out) { out.add(1); }},
};

std::string labels_of(const Standing& api) {
  return metric_label("api", api.target.api);
}

std::string labels_of(const BotRecord& bot) {
  return join({metric_label("api", bot.api), metric_label("bot", bot.name), metric_label("kind", bot.kind)},
              ",");
}

std::string labels_of(std::string_view release) {
  return metric_label("version", release);
}

std::string write_families(const auto& metrics, const auto& subjects) {
  std::string text;
  for (const auto& [name, type, help, sample] : metrics) {
    text += fmt::format("# HELP unrest_{0} {1}\n# TYPE unrest_{0} {2}\n", name, help, type);
    for (const auto& subject : subjects) sample(subject, Sampler(text, name, labels_of(subject)));
  }
  return text;
}

}  // namespace

std::string write_metrics(StoreView& view) {
  std::vector<Standing> apis;
  for (const Target& target : view.targets()) apis.push_back(standing_of(view, target));
  return write_families(build_metrics, std::array{version()}) + write_families(api_metrics, apis) +
         write_families(bot_metrics, view.store().fleet().bots());
}

}  // namespace unrest::dashboard
