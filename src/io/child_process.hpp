// A forked process that sends messages back, and never outlives its parent.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace racksim {

class Outbox {
 public:
  explicit Outbox(int descriptor) : descriptor_(descriptor) {}

  // Messages are buffered, and arrive whole and in order.
  void send(int kind, std::string_view payload);
  void flush();

 private:
  int descriptor_;
  std::string buffer_;
};

using Inbox = std::function<void(int kind, std::string_view payload)>;

class ChildProcess {
 public:
  ChildProcess(const std::function<void(Outbox&)>& body, Inbox inbox);
  ~ChildProcess();  // Kills it if it still runs.
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  bool finished() const { return id_ < 0; }

  // Waits until some of the unfinished children have sent something or ended, and delivers it.
  // Throws what a child threw, and std::runtime_error if one was killed.
  // It also returns once the file descriptor `bell` can be read.
  static void receive(std::span<ChildProcess* const> children, int bell = -1);

 private:
  void read_some();
  void reap();

  Inbox inbox_;
  pid_t id_ = -1;
  int descriptor_ = -1;
  std::string received_;
};

// The cores that this process may use, by its affinity and its control group's quota.
int usable_cores();

}  // namespace racksim
