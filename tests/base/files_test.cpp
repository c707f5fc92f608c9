// Files that appear whole or not at all, and text in whatever encoding it was saved.
#include <gmock/gmock.h>

#include <filesystem>

#include "base/text.hpp"
#include "io/output_file.hpp"
#include "io/text_file.hpp"
#include "racksim/input_error.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(OutputFile, ReplacesTheOldFileOnlyAtCommit) {
  const Scratch scratch;
  const std::string large(1 << 20, 'x');
  OutputFile file(scratch.write("result", "old"));
  file.write(large);
  EXPECT_EQ(scratch.read("result"), "old");
  file.commit();
  EXPECT_EQ(scratch.read("result"), large);
  EXPECT_THAT(scratch.files(), ElementsAre("result"));
}

TEST(OutputFile, LeavesNothingWithoutACommit) {
  const Scratch scratch;
  OutputFile(scratch.path("result")).write(std::string(1 << 20, 'x'));
  EXPECT_THAT(scratch.files(), ElementsAre());
}

TEST(OutputFile, KeepsALinkAndThePermissions) {
  const Scratch scratch;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(scratch.write("real", "old"), owner_only);
  fs::create_symlink("real", scratch.path("link"));
  OutputFile file(scratch.path("link"));
  file.write("new");
  file.commit();
  EXPECT_TRUE(fs::is_symlink(scratch.path("link")));
  EXPECT_EQ(scratch.read("real"), "new");
  EXPECT_EQ(fs::status(scratch.path("real")).permissions(), owner_only);
}

TEST(OutputFile, RefusesABadPathAtOnce) {
  const Scratch scratch;
  for (const std::string& path : {scratch.path("missing/result"), scratch.path(), ""s}) {
    EXPECT_THAT([&] { OutputFile file(path); },
                ThrowsMessage<InputError>(HasSubstr("Name a file in a folder that exists")));
  }
}

std::string decoded(const std::string& bytes, const std::string& encoding) {
  const Scratch scratch;
  return plain_text(read_text_file(scratch.write("text", bytes), 1 << 20, encoding));
}

TEST(TextFile, BecomesPlainUtf8FromTheEncodingThatIsNamed) {
  EXPECT_EQ(decoded("\xef\xbb\xbfn\xc3\xa9\r\n", "UTF-8"), "né\n");
  EXPECT_EQ(decoded("n\xe9\r", "windows-1252"), "né\n");
  EXPECT_EQ(decoded("\xff\xfen\0\xe9\0\n\0"s, "utf-16"), "né\n");
  EXPECT_EQ(decoded("\xfe\xff\0n\0\xe9\0\n"s, "utf-16"), "né\n");
  EXPECT_EQ(decoded("\0n\0\xe9\0\n"s, "utf-16be"), "né\n");
  EXPECT_EQ(decoded("\xff\xfe\0\0n\0\0\0\xe9\0\0\0\n\0\0\0"s, "utf-32"), "né\n");
  EXPECT_EQ(decoded(std::string(10'000, '\x80'), "cp1252").size(), 10'000 * "€"s.size());
  EXPECT_THAT([] { decoded("a", "klingon"); },
              ThrowsMessage<InputError>(HasSubstr("--encoding: found 'klingon'")));
}

TEST(TextFile, AByteThatCannotBeDecodedChangesNothingAroundIt) {
  EXPECT_EQ(decoded("é \xe9,é \xe2\x82", "UTF-8"), "é \xe9,é \xe2\x82");
  EXPECT_EQ(decoded("\xe9\x81\xe9", "windows-1252"), "é\x81é");
  // Half of a surrogate pair is two bytes, and what follows it is read in step.
  EXPECT_EQ(printable(decoded("\xff\xfen\0\0\xd8\xe9\0\n\0"s, "utf-16")), "n\\x80é\\n");
}

TEST(TextFile, RefusesOversizedFiles) {
  const Scratch scratch;
  EXPECT_THAT([&] { read_text_file(scratch.write("big", std::string(2 << 20, 'x')), 1 << 20); },
              ThrowsMessage<InputError>(HasSubstr("over the limit of 1 MiB")));
}

TEST(Text, IsPrintableWithoutLosingLetters) {
  EXPECT_EQ(printable("né 机\n\x1b[2J\xff\u009b"), "né 机\\n\\x1b[2J\\xff\\xc2\\x9b");
  // An overlong form, a surrogate, a code past U+10FFFF and a cut character are not UTF-8.
  EXPECT_EQ(printable("\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82"),
            R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82)");
  EXPECT_EQ(quote(std::string(59, 'a') + "ééé"), "'" + std::string(59, 'a') + "é...'");
}

}  // namespace
}  // namespace racksim::testing
