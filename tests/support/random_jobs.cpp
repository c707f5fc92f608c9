#include "support/random_jobs.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/arithmetic.hpp"

namespace racksim::testing {

void JobWriter::add_other_jobs(int slice, bool may_borrow) {
  const auto of_last_job = std::tuple(has_model_, replica_gpus_, learners_, may_degrade_);
  open("jobs");
  for (int left = between(1, 3); left > 0; --left) {
    open_job(fmt::format("job_{}", left));
    const bool borrows = may_borrow && chance(0.5);
    set("  priority", borrows ? between(-2, 0) : between(0, 2));
    if (borrows) set("  borrows", fmt::format("{{notice: {}}}", time(0, 10)));
    if (chance(0.15)) set("  platform", any_of({"small", "second"}));
    chance(0.25) ? add_serving() : add_small_trainer(slice, borrows);
  }
  std::tie(has_model_, replica_gpus_, learners_, may_degrade_) = of_last_job;
}

void JobWriter::open_job(const std::string& name) {
  indent_ = "  ";
  open(name);
}

void JobWriter::add_small_trainer(int slice, bool borrows) {
  has_model_ = chance(0.25);
  replica_gpus_ = chance(0.6) ? between(1, slice) : 0;
  add_design([&] { learners_ = chance(0.1) ? 2 : 0; });
  may_degrade_ = replica_gpus_ == slice;
  const int each = replica_gpus_ > 0 ? replica_gpus_ * between(1, 3) : between(1, 2 * slice);
  const int gpus = each * std::max(learners_, 1);
  set("  gpus", borrows && chance(0.5) ? "fill" : std::to_string(gpus));
  add_checkpoints();
  add_recovery();
  add_steps(gpus);
  if (chance(0.25)) add_rollouts(slice);
}

void JobWriter::add_steps(int gpus) {
  if (!has_model_) {
    set("  step", chance(0.3) ? "20s" : time(1, 3));
    if (chance(0.25)) set("  work", time(10, minutes_));
    if (chance(0.15)) set("  reference_platform", "other");
    return;
  }
  // A GPU does 1e15 operations a second, and its HBM holds the state of 12e9 parameters.
  const double parameters = 1e9 * between(1, 10);
  const double tokens = between(10, 120) * 1e15 * gpus / (6 * parameters);
  if (chance(0.25)) set("  tokens", fmt::format("{:.0f}", tokens * between(5, minutes_)));
  open("  model");
  set("    parameters", fmt::format("{:.0f}", parameters));
  set("    tokens_per_step", fmt::format("{:.0f}", tokens));
  if (chance(0.5)) set("    gpus", 1);
  set("    overlap", any_of({"0%", "2/3", "100%"}));
  set("    buckets", any_of({"1", "16", "128"}));
  set("    sync_every", any_of({"1", "1", "5"}));
}

void JobWriter::add_checkpoints() {
  open("  checkpoint");
  set("    interval", time(1, chance(0.5) ? 4 : 30));
  set("    stall", time(0, 2));
  if (learners_ == 0 && pattern(0.3)) set("    bad", share(100));
  if (chance(0.3)) {
    set("    size", fmt::format("{}MB", between(1000, 200'000)));
    if (learners_ == 0 && chance(0.5)) {
      open("    delta");
      set("      share", fmt::format("{}%", between(1, 100)));
      set("      full_every", between(1, 6));
    }
  } else if (!has_model_ || chance(0.5)) {
    set("    persist", time(0, 8));
  }
  if (learners_ > 0 || !chance(0.4)) return;
  open("    memory");
  set("      interval", chance(0.3) ? "1s" : time(1, 6));
  set("      stall", time(0, 1));
  set("      restore", time(0, 3));
  set("      peer", any_of({"none", "host", "domain", "pod"}));
}

std::string JobWriter::time_or_table(int high_minutes) {
  std::string value = time(0, high_minutes);
  add_design([&] {
    if (chance(0.85)) return;
    const std::string small = time(1, high_minutes);
    value = fmt::format("{{1: {}, 64: {}}}", small, time(1, high_minutes));
  });
  return value;
}

void JobWriter::add_learners() {
  open("  learners");
  set("    count", learners_);
  set("    sync_every", between(1, 12));
  if (chance(0.4)) set("    quorum", between(1, learners_));
  if (chance(0.3)) set("    efficiency", share_between(50, 100));
}

void JobWriter::add_recovery() {
  if (learners_ > 0) add_design([&] { add_learners(); });
  open("  recovery");
  set("    detect", time(0, 3));
  set("    restart", time_or_table(8));
  add_design([&] {
    if (chance(0.15)) set("    overhead", share(30));
  });
  if (pattern(0.3)) set("    restart_fails", share(60));
  if (replica_gpus_ == 0) return;
  add_design([&] {
    if (!may_degrade_ || chance(0.4)) return;
    open("    degrade");
    set("      min", any_of({"1", "50%", "75%"}));
    if (chance(0.3)) set("      boost", share(50));
  });
  open("    replica");
  set("      gpus", replica_gpus_);
  set("      stall", time_or_table(3));
  set("      rejoin", time(0, 10));
  set("      min", any_of({"1", "1", "50%", "75%", "100%"}));
  add_design([&] {
    if (chance(0.4)) set("      reach", any_of({"2", "all"}));
    if (chance(0.3)) set("      grow", time(0, 3));
    if (chance(0.3)) set("      fails", share(70));
    if (chance(0.3)) set("      stall_again", false);
  });
  if (chance(0.15)) set("      state", fmt::format("{}MB", between(0, 200'000)));
}

// The workers are anything from far too few for the trainer to far too many.
void JobWriter::add_rollouts(int slice) {
  const int workers = between(1, 4);
  const int every = between(1, 3);
  open("  rl");
  set("    workers", workers);
  set("    worker_gpus", between(1, chance(0.8) ? divide_up(slice, 2) : 2 * slice));
  set("    batch", fmt::format("{}s", workers * between(10, 120)));
  set("    rollout", time(0, 4));
  set("    broadcast_every", every);
  set("    staleness", every + between(0, 8));
  set("    restart", time(0, 5));
  if (chance(0.4)) set("    weights", fmt::format("{}MB", between(0, 20'000)));
}

// A GPU scores a million ads a second.
void JobWriter::add_serving() {
  const int boxes = between(1, 5);
  open("  recovery");
  set("    detect", time(0, 3));
  set("    restart", time(0, 8));
  open("  serving");
  set("    boxes", boxes);
  set("    scoring", "{flops: 5e8}");
  set("    latency", "{request: 1k}");
  open("    demand");
  set("      peak", 100'000 * boxes * between(1, 20));
  if (chance(0.5)) set("      daily", "[100%, 20%, 70%]");
}

}  // namespace racksim::testing
