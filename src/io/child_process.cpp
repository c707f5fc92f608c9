#include "io/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>
#include <vector>

#include "base/arithmetic.hpp"
#include "io/output_file.hpp"
#include "racksim/input_error.hpp"

namespace racksim {
namespace {

// Negative kinds are this file's own.
constexpr int failure_kind = -1;
constexpr int refusal_kind = -2;

// A status above this is that of a signal, as in shells.
constexpr int signal_status = 128;

struct Header {
  int kind;
  std::uint32_t length;
};

[[noreturn]] void fail(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// Leaves by _exit(), since the parent's buffers and destructors are not the child's to run.
pid_t fork_to(Outbox& outbox, const std::function<void()>& body) {
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child != 0) return child;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) (void)std::signal(signal, SIG_DFL);
  int status = 1;
  try {
    body();
    status = 0;
  } catch (const InputError& error) {
    outbox.send(refusal_kind, error.what());
  } catch (const std::bad_alloc&) {
    outbox.send(failure_kind, "a worker ran out of memory. Lower --jobs, or allow it more");
  } catch (const std::exception& error) {
    outbox.send(failure_kind, error.what());
  }
  outbox.flush();
  ::_exit(status);
}

// 0 for success, and else an exit status.
int wait_for(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? signal_status + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

void Outbox::send(int kind, std::string_view payload) {
  constexpr std::size_t block = 1 << 16;
  const Header header{kind, static_cast<std::uint32_t>(payload.size())};
  buffer_.append(reinterpret_cast<const char*>(&header), sizeof header).append(payload);
  if (buffer_.size() >= block) flush();
}

void Outbox::flush() {
  if (!write_all(descriptor_, buffer_)) ::_exit(1);
  buffer_.clear();
}

ChildProcess::ChildProcess(const std::function<void(Outbox&)>& body, Inbox inbox)
    : inbox_(std::move(inbox)) {
  // SimGrid flushes in the child, which would print again what a user of the library left buffered.
  std::cout.flush();
  (void)std::fflush(nullptr);
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot open a pipe to a worker; lower --jobs");
  Outbox outbox(ends[1]);
  id_ = fork_to(outbox, [&] { body(outbox); });
  descriptor_ = ends[0];
  ::close(ends[1]);
  if (id_ >= 0) return;
  ::close(descriptor_);
  fail("cannot start a worker; lower --jobs");
}

ChildProcess::~ChildProcess() {
  if (finished()) return;
  ::kill(id_, SIGKILL);
  wait_for(id_);
  ::close(descriptor_);
}

void ChildProcess::receive(std::span<ChildProcess* const> children, int bell) {
  std::vector<pollfd> pipes;
  for (const ChildProcess* child : children) pipes.push_back({child->descriptor_, POLLIN, 0});
  pipes.push_back({bell, POLLIN, 0});
  if (::poll(pipes.data(), pipes.size(), -1) < 0 && errno != EINTR) fail("cannot wait for workers");
  for (std::size_t i = 0; i < children.size(); ++i) {
    if (pipes[i].revents != 0) children[i]->read_some();
  }
}

void ChildProcess::read_some() {
  std::array<char, 1 << 14> block{};
  const ssize_t length = ::read(descriptor_, block.data(), block.size());
  if (length < 0 && errno != EINTR) fail("cannot read from a worker");
  if (length == 0) reap();
  if (length <= 0) return;
  received_.append(block.data(), length);
  std::string_view rest = received_;
  for (Header header{}; rest.size() >= sizeof header;) {
    std::memcpy(&header, rest.data(), sizeof header);
    if (rest.size() < sizeof header + header.length) break;
    const std::string_view payload = rest.substr(sizeof header, header.length);
    if (header.kind == refusal_kind) throw InputError(std::string(payload));
    if (header.kind == failure_kind) throw std::runtime_error(std::string(payload));
    inbox_(header.kind, payload);
    rest.remove_prefix(sizeof header + header.length);
  }
  received_.erase(0, received_.size() - rest.size());
}

void ChildProcess::reap() {
  const int status = wait_for(std::exchange(id_, -1));
  ::close(std::exchange(descriptor_, -1));
  if (status == 0) return;
  if (status < signal_status) {
    throw std::runtime_error(fmt::format("a worker stopped with status {}. Run it again", status));
  }
  throw std::runtime_error(fmt::format(
      "a worker was ended by signal {} ({}). Run it again, with lower --jobs if memory ran out",
      status - signal_status, ::strsignal(status - signal_status)));
}

int usable_cores() {
  cpu_set_t allowed;
  long cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                   ? CPU_COUNT(&allowed)
                   : ::sysconf(_SC_NPROCESSORS_ONLN);
  long quota = 0;
  long period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && quota > 0 && period > 0) {
    cores = std::min(cores, divide_up(quota, period));
  }
  return static_cast<int>(std::max(cores, 1L));
}

}  // namespace racksim
