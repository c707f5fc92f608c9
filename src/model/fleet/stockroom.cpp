#include "model/fleet/stockroom.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "plan/shop_demand.hpp"

namespace racksim {

Stockroom::Stockroom(const Plan& plan, const Random& random)
    : given_(plan.scenario->faults.shop.parts),
      random_(random),
      tallies_(static_cast<int>(given_.size())) {
  for (const SparePart& part : given_) shelves_.add({part.stock});
  if (plan.scenario->today && !given_.empty()) order_as_usual(plan);
}

// A run from today has no warm-up, and full shelves would flatter it. In the long run the parts on
// order are a Poisson number, each somewhere within its lead time.
void Stockroom::order_as_usual(const Plan& plan) {
  const ShopDemand demand = demand_on_shop(*plan.scenario, plan.layout, plan.faults);
  for (const SparePartId id : shelves_.ids()) {
    const SparePart& part = given_[number(id)];
    const std::uint64_t stream = stream_named("on order " + part.name);
    double left = demand.parts_per_hour[id] * to_hours(part.lead.mean());
    for (std::uint64_t serial = 0;; ++serial) {
      const Uniforms uniforms = random_.draw({stream, serial});
      left += std::log(uniforms[0]);
      if (left <= 0) break;
      deliveries_.emplace(time_zero + std::max(part.lead.rest(uniforms[1], uniforms[2]), one_tick),
                          id);
      --shelves_[id].parts;
      ++shelves_[id].on_order;
    }
  }
}

bool Stockroom::has_taken(const RepairOrder& order) {
  Shelf& shelf = shelves_[order.spare_part];
  if (shelf.parts >= 0) return true;
  ++shelf.parts;
  shelf.waiting.emplace(order.serial, order);
  return false;
}

// `today` has the last word on how many repairs are open. The first deliveries were for the rest.
void Stockroom::drop_unclaimed_orders() {
  if (std::ranges::none_of(shelves_, [](const Shelf& shelf) { return shelf.parts < 0; })) return;
  for (auto all = std::exchange(deliveries_, {}); !all.empty(); all.pop()) {
    Shelf& shelf = shelves_[all.top().second];
    if (shelf.parts >= 0) {
      deliveries_.push(all.top());
    } else {
      ++shelf.parts;
      --shelf.on_order;
    }
  }
}

void Stockroom::open_books(Observer observer) {
  drop_unclaimed_orders();
  observer_ = observer;
  for (const SparePartId id : shelves_.ids()) {
    const Shelf& shelf = shelves_[id];
    tallies_[id] = {};
    observer_.note(time_zero, observed::Stock{id, shelf.parts, shelf.on_order,
                                              static_cast<int>(shelf.waiting.size())});
  }
}

Table<SparePartId, SparePartTally> Stockroom::close_books(Instant now) {
  for (const SparePartId id : shelves_.ids()) count_until(id, now);
  return tallies_;
}

void Stockroom::count_until(SparePartId id, Instant now) {
  Shelf& shelf = shelves_[id];
  if (now <= shelf.counted_until) return;
  tallies_[id].hours_awaited += static_cast<double>(shelf.waiting.size()) *
                                to_hours(now - std::exchange(shelf.counted_until, now));
}

bool Stockroom::take(const RepairOrder& order) {
  const SparePartId id = order.spare_part;
  const Instant now = order.repair.done;
  count_until(id, now);
  Shelf& shelf = shelves_[id];
  const double uniform = draw_for(random_, order.repair.key, Chance::supply)[0];
  deliveries_.emplace(now + given_[number(id)].lead.quantile(uniform), id);
  ++shelf.on_order;
  ++tallies_[id].used;
  const bool found = shelf.parts > 0;
  observer_.note(now, observed::PartOrdered{order.repair.cause, id, found});
  if (!found) {
    shelf.waiting.emplace(order.serial, order);
    return false;
  }
  --shelf.parts;
  ++tallies_[id].found;
  return true;
}

std::optional<RepairOrder> Stockroom::deliver() {
  const auto [now, id] = deliveries_.top();
  deliveries_.pop();
  count_until(id, now);
  observer_.note(now, observed::PartDelivered{id});
  Shelf& shelf = shelves_[id];
  --shelf.on_order;
  if (shelf.waiting.empty()) {
    ++shelf.parts;
    return std::nullopt;
  }
  RepairOrder order = shelf.waiting.begin()->second;
  shelf.waiting.erase(shelf.waiting.begin());
  order.repair.done = now;
  return order;
}

}  // namespace racksim
