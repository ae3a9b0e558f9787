#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "examples/demo/handlers.hpp"

// An order goes from open to placed, paid and shipped, and can be cancelled until it is shipped.
namespace unrest::demo {
namespace {

constexpr std::size_t max_order_lines = 20;  // as the document says

double order_total(const Call& call, const Json& order) {
  std::span<const Json> lines = elements_of(member(order, "lines"));
  if (call.planted("short_order_total") && lines.size() > 2) lines = lines.first(2);
  double total = 0;
  for (const Json& line : lines) total += member(line, "amount").get<double>();
  return in_cents(total);
}

// An order as its owner sees it.
Json shown_order(const Call& call, Json order) {
  const double total = order_total(call, order);
  const std::string status = text_member(order, "status");
  order["total"] = total;
  order["amount_due"] = is_one_of(status, {"open", "placed"}) ? total : 0;
  order.erase("gift_code");
  if (call.planted("negative_due") && status == "cancelled" && total > 0) order["amount_due"] = -total;
  if (call.planted("untracked_parcel") && member(order, "payment_method") == "transfer")
    order.erase("tracking_code");
  if (call.planted("bare_reference") && order["channel"] == "app")
    order["reference"] = text_member(order, "reference").substr(4);
  if (call.planted("backdated_order") && order["channel"] == "phone")
    order["updated_at"] = "1970-01-01T00:00:00Z";
  return order;
}

bool order_is(const Call& call, std::initializer_list<std::string_view> statuses) {
  return is_one_of(text_member(call.order->value, "status"), statuses);
}

Response wrong_order_status(const Call& call) {
  return problem(409, "the order is " + text_member(call.order->value, "status"));
}

Response move_order(Call& call, std::string_view status) {
  call.shop.move_order(*call.order, status);
  return answer(shown_order(call, call.order->value));
}

Rows matching_orders(const Call& call) {
  const std::string status = text_member(call.parameters, "status");
  const bool anyones = call.planted("widening_filter") && status == "shipped";
  Rows orders = call.shop.orders.where([&](const Row& order) {
    return (anyones || order.parent == call.user) &&
           (status.empty() || text_member(order.value, "status") == status);
  });
  if (call.planted("sunken_orders"))
    std::ranges::stable_partition(
        orders, [](const Row* order) { return member(order->value, "status") != "cancelled"; });
  return orders;
}

Response list_orders(Call& call) {
  if (call.planted("least_page") && call.parameters["limit"] == 1) call.parameters["limit"] = 2;
  const int offset = call.parameters["offset"].get<int>();
  if (call.planted("skipping_pages") && offset > 3) call.parameters["offset"] = offset + 1;
  Page page = page_of(call, matching_orders(call));
  for (Json& order : page.items) {
    Json shown = shown_order(call, order);
    if (call.planted("leaked_gift_code") && order.contains("gift_code"))
      shown["gift_code"] = order["gift_code"];
    order = std::move(shown);
  }
  return listed(page);
}

Response create_order(Call& call) {
  if (call.shop.orders.full()) return collection_full();
  const std::string channel = text_member(call.parameters, "X-Sales-Channel");
  const Row& order = call.shop.orders.add(call.shop.new_order(call.body, call.user, channel));
  Json shown = shown_order(call, order.value);
  if (call.planted("null_note")) shown.emplace("note", nullptr);
  return created(shown, "/orders/" + order.key);
}

Response get_order(Call& call) {
  return answer(shown_order(call, call.order->value));
}

Response delete_order(Call& call) {
  call.shop.orders.remove(*call.order);
  return no_content();
}

Response add_line(Call& call) {
  if (!order_is(call, {"open"})) return wrong_order_status(call);
  const Row* book = call.shop.books.find(call.body["book_id"]);
  if (book == nullptr) return refusal(409, {{"book_id", "names no book"}});
  Json& lines = call.order->value["lines"];
  if (lines.size() >= max_order_lines) return collection_full();
  Json line = call.shop.new_line(call.body, *book);
  if (call.planted("bulk_amount") && line["quantity"] > 9) line["amount"] = line["price"];
  lines.push_back(std::move(line));
  call.shop.touch(call.order->value);
  return answer(lines.back(), 201);
}

Response delete_line(Call& call) {
  auto& lines = call.order->value["lines"].get_ref<Json::array_t&>();
  const Json& id = call.parameters["lineId"];
  const auto line = std::ranges::find_if(lines, [&](const Json& one) { return member(one, "id") == id; });
  if (line == lines.end()) return problem(404, "no such line");
  if (!order_is(call, {"open"})) return wrong_order_status(call);
  lines.erase(line);
  call.shop.touch(call.order->value);
  return no_content();
}

Response checkout_order(Call& call) {
  if (!order_is(call, {"open"})) return wrong_order_status(call);
  if (call.order->value["lines"].empty()) return problem(409, "the order has no lines");
  return move_order(call, "placed");
}

Response pay_order(Call& call) {
  if (!order_is(call, {"placed"})) return wrong_order_status(call);
  call.order->value["payment_method"] = call.body["method"];
  return move_order(call, "paid");
}

Response ship_order(Call& call) {
  if (!order_is(call, {"paid"})) return wrong_order_status(call);
  Response response = move_order(call, "shipped");
  if (call.planted("debug_output")) response.body.insert(0, "printing label...\n");
  return response;
}

Response cancel_order(Call& call) {
  if (!order_is(call, {"open", "placed", "paid"})) return wrong_order_status(call);
  if (call.planted("refund_crash") && order_is(call, {"paid"})) return crash();
  return move_order(call, "cancelled");
}

Response get_invoice(Call& call) {
  if (!order_is(call, {"paid", "shipped"})) return wrong_order_status(call);
  const Json& order = call.order->value;
  Response response = answer({{"number", "INV-" + call.order->key},
                              {"order_id", member(order, "id")},
                              {"payment_method", member(order, "payment_method")},
                              {"total", order_total(call, order)}});
  if (call.planted("html_invoice")) response.headers.set("Content-Type", "text/html");
  return response;
}

constexpr auto order_table = std::to_array<Handler>({
    {"listOrders", list_orders},
    {"createOrder", create_order},
    {"getOrder", get_order},
    {"deleteOrder", delete_order},
    {"addLine", add_line},
    {"deleteLine", delete_line},
    {"checkoutOrder", checkout_order},
    {"payOrder", pay_order},
    {"shipOrder", ship_order},
    {"cancelOrder", cancel_order},
    {"getInvoice", get_invoice},
});

}  // namespace

std::span<const Handler> order_handlers() {
  return order_table;
}

}  // namespace unrest::demo
