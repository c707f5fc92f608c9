#include "served_page.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <thread>

#include "io/program_call.hpp"
#include "serve/server.hpp"

namespace racksim {
namespace {

void serve_and_tell(Outbox& outbox) {
  ::setsid();
  serve_page({.start = {"prometheus-32k", Draft("prometheus-32k", {})},
              .on_listening = [&](const std::string& link) {
                outbox.send(::getpid(), link);
                outbox.flush();
              }});
}

}  // namespace

ServedPage::ServedPage()
    : server_(serve_and_tell, [this](int id, std::string_view link) {
        id_ = id;
        link_ = link;
      }) {
  while (link_.empty()) ChildProcess::receive(std::array{&server_});
}

double ServedPage::move(int detect_seconds, const std::string& awaited) const {
  const auto began = std::chrono::steady_clock::now();
  const std::size_t path = link_.find('/', link_.rfind(':'));
  httplib::Request request;
  request.method = "POST";
  request.path = link_.substr(path) + "answer";
  request.body = fmt::format(
      R"({{"design": {{"changes": [["job.recovery.detect", "{}s"]]}}, "baseline": null, "added": []}})",
      detect_seconds);
  std::string reply;
  request.content_receiver = [&](const char* bytes, std::size_t size, std::uint64_t,
                                 std::uint64_t) {
    return reply.append(bytes, size).find(awaited) == std::string::npos;
  };
  httplib::Client(link_.substr(0, path)).send(request);
  if (reply.find(awaited) == std::string::npos) throw std::runtime_error("the page got: " + reply);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

double ServedPage::megabytes() const {
  double all_pages = 0;
  double resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id_)) >> all_pages >> resident_pages;
  return resident_pages * ::getpagesize() / 1e6;
}

int ServedPage::workers() const {
  std::this_thread::sleep_for(std::chrono::milliseconds{100});
  const std::string ids = call_program({"pgrep", "-s", std::to_string(id_), "-r", "RSD"}).output;
  return static_cast<int>(std::ranges::count(ids, '\n')) - 1;
}

}  // namespace racksim
