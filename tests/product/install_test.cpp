// The installed tree and the Debian packages, all made from this build.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "support/program.hpp"

namespace racksim::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

const std::string short_run = " run prometheus-32k --replications 2";

// The tree is moved after it is installed, so that nothing in it can rely on its place.
std::string install_at_my_prefix() {
  return "cmake --install '" + build_path() +
         "' --prefix \"$PWD/first\" > log; mv first 'my prefix'\n";
}

TEST(InstalledTree, RunsAndHoldsItsData) {
  const Scratch scratch;
  scratch.succeed(install_at_my_prefix());
  EXPECT_EQ(scratch.succeed("mkdir empty; cd empty; '../my prefix/bin/racksim'" + short_run),
            scratch.succeed("racksim" + short_run));
  EXPECT_EQ(scratch.read("my prefix/share/racksim/racksim.schema.json"),
            scratch.succeed("racksim schema"));
  for (const std::string folder : {"racksim/configs", "racksim/scenarios", "doc/racksim/docs"}) {
    const std::string source = source_path(split(folder, '/').back());
    scratch.succeed(join({"diff -r '", source, "' 'my prefix/share/", folder, "'"}, ""));
  }
  scratch.succeed(
      "cd 'my prefix/share'; ls man/man1/racksim.1.gz bash-completion/completions/racksim");
}

TEST(InstalledTree, TheExampleBuildsAgainstItAndCatchesBadInput) {
  const Scratch scratch;
  scratch.succeed(install_at_my_prefix() +
                  "cmake -S 'my prefix/share/doc/racksim/examples' -B example -G Ninja "
                  "-DCMAKE_PREFIX_PATH=\"$PWD/my prefix\"; cmake --build example");
  // Without faults or stalls all time is productive, however many spares there are. The first
  // line is still buffered when the sweep forks, and must come out once.
  scratch.write("calm.yaml", "duration: 1h\njob: {gpus: 64, checkpoint: {stall: 0s}}\n");
  EXPECT_THAT(scratch.succeed("example/spares calm.yaml replications=2"),
              AllOf(StartsWith("as given: goodput 1.0000 (1.0000 to 1.0000)\n0 spare domains"),
                    HasSubstr("\n12 spare domains: goodput 1.0000\n")));
  const Outcome refused = scratch.shell("example/spares prometheus-32k seed=x");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, StartsWith("bad input: setting: seed: found 'x'"));
}

TEST(Archive, TakesOnlyGlibcFromTheSystemAndHasEachLicence) {
  const Scratch scratch;
  if (!scratch.has_programs("patchelf dpkg-query")) GTEST_SKIP() << "needs the package patchelf";
  scratch.succeed(install_at_my_prefix());
  const Outcome bundled = scratch.shell("'" + source_path("packaging/bundle") + "' 'my prefix'");
  if (bundled.err.find("is of no package") != std::string::npos) GTEST_SKIP() << bundled.err;
  EXPECT_THAT(bundled.out, StartsWith("2."));
  EXPECT_EQ(scratch.succeed(R"sh(mv 'my prefix' moved
    ldd moved/bin/racksim | awk '/ => / && $3 !~ /moved/ {print $1}' | sort
    for library in $(ls moved/lib | grep -v 'cmake\|racksim'); do
      test -f moved/licences/"$(awk -v name=$library '$1 == name {print $2}' moved/licences/README)"
    done)sh"),
            "libc.so.6\nlibm.so.6\n");
  EXPECT_EQ(scratch.succeed("moved/bin/racksim" + short_run),
            scratch.succeed("racksim" + short_run));
}

TEST(Configuring, NamesAllThatIsMissingAtOnce) {
  const Scratch scratch;
  scratch.write("other.js", "/*! Chart.js v2.9.4 */");
  const Outcome outcome =
      scratch.shell("PKG_CONFIG_LIBDIR=$PWD cmake -B build -G Ninja -S '" + source_path(".") +
                    "' -DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON -DCHART_JS=$PWD/other.js");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("utf8proc"), HasSubstr("CLI11"), HasSubstr("Chart.js 3"),
                                 Not(HasSubstr("yaml-cpp"))));
}

TEST(SharedLibrary, ExportsOnlyItsInterface) {
  EXPECT_EQ(Scratch().succeed("nm -DCj --defined-only '" + build_path("src/libracksim.so") +
                              "' | sed 's/[[(].*//' | LC_ALL=C sort"),
            "racksim::figure\nracksim::load\nracksim::simulate\nracksim::sweep\nracksim::to_json\n"
            "typeinfo for racksim::InputError\ntypeinfo name for racksim::InputError\n");
}

// Unpacks into root/ all that the documented pattern matches, with a link named for each package.
void make_packages(const Scratch& scratch) {
  scratch.succeed("unset DEBFULLNAME DEBEMAIL; cpack --config '" + build_path("CPackConfig.cmake") +
                  R"sh(' -D CPACK_PACKAGE_CONTACT= -B "$PWD"
    for file in racksim_*.deb; do
      dpkg-deb -x $file root
      ln -s $file $(dpkg-deb -f $file Package)
    done)sh");
}

TEST(DebianPackage, RunsAndHasTheDependenciesAndFormThatDebianAsksFor) {
  const Scratch scratch;
  if (scratch.shell("command -v dpkg-shlibdeps && command -v file").status != 0)
    GTEST_SKIP() << "needs the packages dpkg-dev and file";
  make_packages(scratch);
  const std::string depends = scratch.succeed("dpkg-deb -f racksim Depends");
  EXPECT_THAT(depends, AllOf(HasSubstr("libyaml-cpp"), HasSubstr("libcsv"), Not(HasSubstr("-dev")),
                             Not(HasSubstr("libracksim"))));
  // A SimGrid that was built from source is no package to depend on.
  const Outcome owner = scratch.shell(
      "dpkg -S \"$(realpath \"$(ldd root/usr/bin/racksim | awk '/libsimgrid/ {print $3}')\")\"");
  EXPECT_EQ(depends.find("libsimgrid") != std::string::npos, owner.status == 0) << depends;
  EXPECT_THAT(scratch.succeed("dpkg-deb -c racksim"),
              AllOf(ContainsRegex("root/root[^\n]*/usr/share/doc/racksim/copyright\n"),
                    HasSubstr("/doc/racksim/CHANGELOG.md"), Not(HasSubstr("libracksim"))));
  EXPECT_THAT(scratch.succeed("dpkg-deb -c libracksim0"), HasSubstr("/libracksim.so.0 -> "));
  EXPECT_THAT(scratch.succeed("dpkg-deb -c libracksim-dev"),
              AllOf(HasSubstr("/racksim/racksim.hpp"), HasSubstr("/racksimConfig.cmake")));
  EXPECT_EQ(scratch.succeed(
                "zcat root/usr/share/doc/racksim/changelog.gz | dpkg-parsechangelog -l- -SVersion"),
            scratch.succeed("dpkg-deb -f racksim Version"));
  EXPECT_EQ(scratch.succeed("root/usr/bin/racksim" + short_run),
            scratch.succeed("racksim" + short_run));

  if (scratch.shell("command -v lintian").status != 0) GTEST_SKIP() << "needs the package lintian";
  EXPECT_EQ(
      scratch.succeed("lintian --allow-root --check-part fields/mail-address,debian/changelog,"
                      "debian/copyright,libraries/shared/soname,"
                      "libraries/shared/trigger/ldconfig racksim_*.deb"),
      "");
}

TEST(DebianPackage, NamesWhoeverMakesItAsItsMaintainer) {
  const Scratch scratch;
  scratch.write("show.cmake", "include(\"" + source_path("packaging/maintainer.cmake") +
                                  "\")\nmessage(STATUS \"${CPACK_PACKAGE_CONTACT}\")\n");
  EXPECT_EQ(scratch.succeed(R"sh(unset DEBFULLNAME DEBEMAIL
    cmake -P show.cmake
    DEBFULLNAME='Our site' DEBEMAIL=a@example.com cmake -P show.cmake
    DEBEMAIL='Our site <b@example.com>' cmake -P show.cmake
    DEBEMAIL=a@example.com cmake '-DCPACK_PACKAGE_CONTACT=Lab <c@example.com>' -P show.cmake)sh"),
            "-- The racksim authors <racksim@example.org>\n-- Our site <a@example.com>\n"
            "-- Our site <b@example.com>\n-- Lab <c@example.com>\n");
}

}  // namespace
}  // namespace racksim::testing
