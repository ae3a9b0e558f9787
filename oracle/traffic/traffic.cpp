#include "oracle/traffic/traffic.hpp"

#include "oracle/traffic/recording.hpp"
#include "specs/wire/request.hpp"

namespace unrest {

Record make_record(const Router& router, Request request, Response response) {
  Router::Match match = router.route(request);
  Record record{.operation = match.operation,
                .request = std::move(request),
                .response = std::move(response),
                .base_url = std::move(match.base_url)};
  if (record.operation != nullptr)
    record.values = decode_request(*record.operation, record.request, record.base_url).inputs.values;
  return record;
}

std::optional<Problem> read_traffic(const std::string& name, const NextChunk& next_chunk,
                                    const Router& router, const TakeRecord& take) {
  Recording recording(name, next_chunk);
  if (recording.skip("\xff\xfe") || recording.skip("\xfe\xff"))
    return Problem{name, "the file is UTF-16", "save it as UTF-8"};
  recording.skip("\xef\xbb\xbf");
  recording.skip_space();
  if (recording.ahead().empty()) return Problem{name, "the file is empty", "give HAR or Beet's CSV"};
  const bool is_json = recording.ahead().front() == '{' || recording.ahead().front() == '[';
  return is_json ? read_har(recording, router, take) : read_beet_csv(recording, router, take);
}

}  // namespace unrest
