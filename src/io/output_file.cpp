#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <system_error>

#include "base/problems.hpp"
#include "base/text.hpp"

namespace racksim {
namespace {

namespace fs = std::filesystem;

constexpr mode_t usual_mode = 0666;

// The process id would not do: machines that share a folder have the same ones.
std::string draft_name(const fs::path& target) {
  std::random_device entropy;
  return target.parent_path() / fmt::format(".racksim-{:08x}{:08x}.tmp", entropy(), entropy());
}

}  // namespace

OutputFile::OutputFile(const std::string& path) : path_(path) {
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (path == "-" || path == "/dev/stdout") {
    path_ = "standard output";
    descriptor_ = ::dup(STDOUT_FILENO);
  } else if (path == "/dev/stderr" || path.starts_with("/dev/fd/")) {
    // The caller has this file open, and would not see one that was renamed over it.
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else if (exists && (!S_ISREG(existing.st_mode) || ::access(path.c_str(), W_OK) != 0)) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (path.empty() || path.ends_with('/')) {
    errno = ENOENT;
  } else {
    open_draft();
    if (exists && descriptor_ >= 0) ::fchmod(descriptor_, existing.st_mode & ACCESSPERMS);
  }
  if (descriptor_ < 0) {
    refuse(Origin::in(path_), "",
           fmt::format("cannot write it: {}. Name a file in a folder that exists and that you may "
                       "write to",
                       std::strerror(errno)));
  }
}

void OutputFile::open_draft() {
  // Following links keeps the rename from replacing one.
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path_), error);
  if (error) {
    errno = error.value();
    return;
  }
  target_ = target;
  // A draft without a name vanishes however the process ends, but not every file system has them.
  if (::access("/proc/self/fd", F_OK) == 0) {
    descriptor_ =
        ::open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, usual_mode);
  }
  if (descriptor_ >= 0) return;
  draft_ = draft_name(target);
  descriptor_ = ::open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, usual_mode);
}

OutputFile::~OutputFile() {
  ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void OutputFile::write(std::string_view text) {
  constexpr std::size_t block = 1 << 16;
  buffer_ += text;
  if (buffer_.size() >= block) flush();
}

void OutputFile::commit() {
  flush();
  if (target_.empty()) return;
  if (::fsync(descriptor_) != 0) fail();
  if (draft_.empty()) {
    draft_ = draft_name(target_);
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail();
  }
  if (::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void OutputFile::flush() {
  if (!write_all(descriptor_, buffer_)) fail();
  buffer_.clear();
}

void OutputFile::fail() const {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write " + printable(path_));
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace racksim
