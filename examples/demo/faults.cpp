#include "examples/demo/faults.hpp"

#include <array>

#include "core/problem.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "examples/demo/demo_api.hpp"

namespace unrest::demo {
namespace {

constexpr auto planted_table = std::to_array<PlantedFault>({
    {"page_overflow", "server_error", "GET /authors", "A limit of 100, the maximum, gives 500"},
    {"ascii_column", "server_error", "POST /authors", "A name with a character outside ASCII gives 500"},
    {"refund_crash", "server_error", "POST /orders/{orderId}/cancel", "Cancelling a paid order gives 500"},
    {"queued_cover", "undocumented_status", "PUT /books/{bookId}/cover", "An upload gets 202"},
    {"html_invoice", "content_type", "GET /orders/{orderId}/invoice", "The invoice is labelled text/html"},
    {"missing_count", "response_headers", "GET /books/{bookId}/reviews",
     "An empty page has no X-Total-Count"},
    {"null_note", "response_schema", "POST /orders", "A note that was left out comes back as null"},
    {"unpriced_book", "response_schema", "GET /books", "A sold-out book in the list has no price"},
    {"debug_output", "unparsable_body", "POST /orders/{orderId}/ship",
     "A line of debugging output precedes the JSON"},
    {"dropped_stats", "no_answer", "GET /me", "With stats=true the connection is closed unanswered"},
    {"clamped_quantity", "invalid_accepted", "POST /orders/{orderId}/lines",
     "A quantity above 20 is lowered to 20, not refused"},
    {"no_poetry", "valid_refused", "POST /books", "The documented genre poetry gets 400"},
    {"leaked_gift_code", "write_only_exposed", "GET /orders",
     "The list shows each order's write-only gift code"},
    {"any_method", "undeclared_method", "GET /health", "Every method gets 200, TRACE and DELETE too"},
    {"java_trace", "stack_trace", "GET /authors/{authorId}", "The 400 for a bad id holds a Java stack trace"},
    {"lost_spoiler", "created_not_found", "POST /books/{bookId}/reviews",
     "A review with spoiler set to true gets 201 but is never stored"},
    {"stale_review", "readable_after_delete", "DELETE /books/{bookId}/reviews/{reviewId}",
     "A deleted review leaves the list but can still be read"},
    {"unsaved_price", "update_not_visible", "PATCH /books/{bookId}",
     "A new price is in the answer but is not stored"},
    {"partial_write", "refused_write_changed", "PUT /authors/{authorId}",
     "A request that gets 422 still stores its valid fields"},
    {"growing_shelf", "put_not_idempotent", "PUT /shelves/{name}", "The topics are appended to the old ones"},
    {"open_shelf", "auth_not_enforced", "GET /shelves/{name}", "It works without credentials"},
    {"foreign_order", "object_access", "GET /orders/{orderId}", "Any user can read any order"},

    // These answer 2xx and fit the schema.
    {"short_order_total", "invariant", "GET /orders",
     "An order's total leaves out every line after the second"},
    {"bulk_amount", "invariant", "POST /orders/{orderId}/lines",
     "From ten copies up, a line's amount is the price of one"},
    {"padded_count", "invariant", "GET /books", "The count of a part-filled page is the limit"},
    {"short_book_total", "invariant", "GET /books",
     "The total leaves out sold-out books, which the list shows"},
    {"least_page", "invariant", "GET /orders", "A limit of 1 gives two orders"},
    {"loose_genre", "invariant", "GET /books", "The genre mystery also finds fiction"},
    {"sunken_orders", "invariant", "GET /orders", "Cancelled orders come last, however new"},
    {"doubled_author", "invariant", "GET /authors", "An author of more than two books is listed twice"},
    {"stale_link", "invariant", "PATCH /books/{bookId}",
     "A book that changes its author keeps its link to the old one"},
    {"backdated_order", "invariant", "GET /orders", "An order by phone was last updated in 1970"},
    {"zero_is_missing", "invariant", "POST /books", "A stock of 0 becomes the default, 10"},
    {"bare_reference", "invariant", "GET /orders", "The reference of an order from the app lacks its ORD-"},
    {"odd_availability", "invariant", "GET /books", "A book's last copy has an availability of its own"},
    {"untracked_parcel", "invariant", "GET /orders",
     "A shipped order that was paid by transfer has no tracking code"},
    {"negative_due", "invariant", "GET /orders", "The amount due on a cancelled order is below zero"},
    {"overlapping_pages", "relation", "GET /authors", "From an offset of 4 up, a page starts one row early"},
    {"skipping_pages", "relation", "GET /orders", "From an offset of 4 up, a page starts one row late"},
    {"sort_drops_books", "relation", "GET /books", "Sorting by date drops the books that are not out yet"},
    {"textual_sort", "relation", "GET /books", "Sorting by falling price compares prices as text"},
    {"widening_filter", "relation", "GET /orders", "The status shipped also finds other users' orders"},
    {"wrong_century", "relation", "GET /authors", "The list moves births before 1900 into the 1900s"},
    {"unsaved_tags", "relation", "POST /books", "The tags are in the answer but are not stored"},
    {"forgetful_patch", "relation", "PATCH /books/{bookId}",
     "A change that leaves out the date of publication erases it"},
});

}  // namespace

std::span<const PlantedFault> planted_faults() {
  return planted_table;
}

Planted::Planted(std::vector<std::string> names) : names_(std::move(names)) {
  std::vector<std::string> known = {"all"};
  for (const PlantedFault& fault : planted_table) known.emplace_back(fault.name);
  for (const std::string& name : names_) {
    if (has(known, name)) continue;
    throw Fatal(
        {.message = "no planted fault is named " + printable(name), .remedy = suggest_name(name, known)});
  }
}

bool Planted::operator()(std::string_view name) const {
  return has(names_, name) || has(names_, "all");
}

bool Planted::turn(std::string_view name, bool on) {
  std::vector<std::string> names;
  for (const PlantedFault& fault : planted_table) {
    if (fault.name == name ? on : (*this)(fault.name)) names.emplace_back(fault.name);
  }
  names_ = std::move(names);
  return std::ranges::find(planted_table, name, &PlantedFault::name) != planted_table.end();
}

}  // namespace unrest::demo
