#include "model/faults/trace_faults.hpp"

#include <algorithm>
#include <numeric>

namespace racksim {

int tiles_of(const Trace& trace, const Layout& layout) {
  return static_cast<int>(
      divide_up<std::int64_t>(layout.gpus, std::int64_t{trace.hosts} * trace.gpus_per_host));
}

TraceFaults::TraceFaults(const ClassDraws& draws, const Trace& trace)
    : draws_(draws),
      trace_(trace),
      begin_(time_zero - draws.plan().faults.trace_warm_up),
      position_of_host_(trace.hosts) {
  std::iota(position_of_host_.begin(), position_of_host_.end(), 0);
  for (int host = 1; trace.shuffle && host < trace.hosts; ++host) {
    std::swap(position_of_host_[host],
              position_of_host_[pick(draw("trace.shuffle", 0, host)[0], host + 1)]);
  }
  for (int tile = 0; !trace.outages.empty() && tile < tiles_of(trace, draws.plan().layout);
       ++tile) {
    Cursor cursor{.tile = tile,
                  .stretch = trace.block
                                 ? -divide_up((time_zero - begin_).count(), trace.block->count())
                                 : 0};
    if (enter_stretch(cursor)) schedule(cursor);
  }
}

Uniforms TraceFaults::draw(const char* purpose, int tile, std::int64_t serial) const {
  return draws_.random().draw({stream_named(purpose), static_cast<std::uint64_t>(tile),
                               static_cast<std::uint64_t>(serial)});
}

// A replay is one stretch. Returns false when there is no further one.
bool TraceFaults::enter_stretch(Cursor& cursor) const {
  // Tiles that go together are still some hours apart. Otherwise their faults would come at the
  // same instant, and count as one interruption.
  const bool apart = trace_.tiles == Trace::Tiles::apart;
  const Duration most_shift =
      apart ? trace_.span : std::min<Duration>(std::chrono::hours{24}, trace_.span);
  const Duration shift =
      cursor.tile == 0 ? no_time : scaled(most_shift, draw("trace.tile", cursor.tile, 0)[0]);
  if (trace_.block) {
    const Instant begins = time_zero + *trace_.block * cursor.stretch;
    const Instant from = std::max(begins, begin_);
    const double uniform = draw("trace.block", apart ? cursor.tile : 0, cursor.stretch)[0];
    cursor.ends = std::min(begins + *trace_.block, draws_.end());
    seek(cursor, from, scaled(trace_.span, uniform) + shift + (from - begins));
    return from < draws_.end();
  }
  const Duration offset = trace_.offset.value_or(no_time);
  const bool repeats = trace_.repeat.value_or(true);
  const Instant from = repeats ? begin_ : time_zero;
  cursor.ends = repeats ? draws_.end() : std::min(draws_.end(), time_zero + trace_.span - offset);
  seek(cursor, from, offset + shift + (from - time_zero));
  return cursor.stretch == 0;
}

void TraceFaults::seek(Cursor& cursor, Instant from, Duration position) const {
  position = (position % trace_.span + trace_.span) % trace_.span;
  cursor.log_zero = from - position;
  const auto& outages = trace_.outages;
  cursor.outage =
      std::partition_point(outages.begin(), outages.end(),
                           [&](const Outage& outage) { return outage.start < position; }) -
      outages.begin();
}

void TraceFaults::schedule(Cursor cursor) {
  do {
    if (cursor.outage == trace_.outages.size()) {
      cursor.outage = 0;
      cursor.log_zero += trace_.span;
    }
    if (const Instant at = cursor.log_zero + trace_.outages[cursor.outage].start;
        at < cursor.ends) {
      cursors_.add(at, cursor);
      return;
    }
    ++cursor.stretch;
  } while (enter_stretch(cursor));
}

std::optional<Fault> TraceFaults::take(const Fleet& fleet) {
  const Instant now = cursors_.next();
  Cursor cursor = cursors_.take();
  const Outage& outage = trace_.outages[cursor.outage++];
  schedule(cursor);

  // Each tile has its bad hosts elsewhere. Where a logged host stands for several, each outage
  // falls on any of them. One that had all would be a lemon that the log does not show.
  const auto serial = (now - time_zero).count() + static_cast<std::int64_t>(cursor.outage);
  // A log that plays faster repeats its blocks soon, which must not find the same hosts still down.
  const std::int64_t turning = trace_.scale ? cursor.stretch : 0;
  const int turn =
      trace_.shuffle ? pick(draw("trace.tile", cursor.tile, turning)[1], trace_.hosts) : 0;
  const auto host_at = [&](int further) {
    return std::int64_t{cursor.tile} * trace_.hosts +
           (position_of_host_[outage.host] + turn + further) % trace_.hosts;
  };
  const Uniforms uniforms = draw("trace.key", static_cast<int>(host_at(0)), serial);
  const int within = trace_.shuffle ? pick(uniforms[1], trace_.gpus_per_host) : 0;
  const Layout& layout = draws_.plan().layout;
  // Each logged outage took down a host that was up. Those of a scaled log would often meet one
  // that is down and be lost, so they try its neighbours.
  const int tries = trace_.scale && trace_.shuffle ? 4 : 1;
  Part part;
  for (int further = 0; further < tries; ++further) {
    const std::int64_t gpu = host_at(further) * trace_.gpus_per_host + within;
    if (gpu >= layout.gpus) return std::nullopt;
    part = part_numbered(layout, Component::gpu, static_cast<int>(gpu));
    part = {Component::host, part.domain, host_of(layout, part)};
    if (fleet.is_up(part)) break;
  }
  if (!fleet.network().is_in_service(layout.domains[part.domain].building)) return std::nullopt;

  Fault fault{draws_.plan().faults.trace_causes[outage.cause], part, outage.length, no_time, 1};
  fault.key = key_from(uniforms[0]);
  return fault;
}

}  // namespace racksim
