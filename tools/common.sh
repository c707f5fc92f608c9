# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share. All that it prints goes to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build="$root/build"

program_packages=(g++ cmake ninja-build ccache pkg-config libsimgrid-dev libboost-graph-dev
  libboost-filesystem-dev libyaml-cpp-dev libfmt-dev libspdlog-dev libcli11-dev nlohmann-json3-dev
  librandom123-dev libcsv-dev libcctz-dev tzdata libutf8proc-dev zlib1g-dev
  libxlsxwriter-dev libcpp-httplib-dev libjs-chart.js)
deb_packages=(dpkg-dev file patchelf)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev procps)
# Tests that need these are skipped where they are absent.
optional_packages=(chromium python3-{matplotlib,pandas,pytest,tqdm})
# It skips the headers of libraries, on which Debian's default version spends much of its time.
clang_tidy=clang-tidy-22
lint_packages=(clang-format "$clang_tidy" shellcheck)

fail() {
  echo "racksim: $*" >&2
  exit 3
}

# Installs those of the Debian packages given that are missing. Without apt, the build names what
# it lacks.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "racksim: installing missing packages: ${missing[*]}" >&2
  local remedy="As root, run: apt-get update && apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo. $remedy"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
    --no-install-recommends "${missing[@]}" </dev/null >&2 || fail "that failed. $remedy"
}

# Each one apart, as one that cannot be had must not keep the others out.
install_if_possible() {
  local package
  (install_packages "$@") 2>/dev/null && return
  for package in "$@"; do
    (install_packages "$package") || echo "racksim: the tests that need $package are skipped" >&2
  done
}

# Debian 12 lacks some of the tools that check and package the Python code, so they get an
# environment of their own, whose interpreter is then `python`.
use_python_tools() {
  local tools=(mypy pandas pandas-stubs pip ruff scikit-build-core tqdm types-tqdm wheel)
  local folder=$build/python-tools
  if [[ $(cat "$folder/tools.txt" 2>/dev/null) != "${tools[*]}" ]]; then
    rm -rf "$folder"
    if command -v micromamba >/dev/null; then
      micromamba create -q -y -p "$folder" -c conda-forge python=3.11 "${tools[@]}"
    else
      install_packages python3-venv
      python3 -m venv "$folder" && "$folder/bin/pip" install -q "${tools[@]}"
    fi >&2 || fail "cannot install ${tools[*]}"
    echo "${tools[*]}" >"$folder/tools.txt"
  fi
  python=$folder/bin/python
}

# The checks and the tests of the pages' scripts, in node_modules/.
use_node_tools() (
  command -v npm >/dev/null || install_packages nodejs npm
  cd "$root" && mkdir -p "$build" && exec 9>"$build/.npm-lock" && flock 9
  cmp -s package-lock.json node_modules/installed.json ||
    { npm ci --silent --no-audit --no-fund >&2 && cp package-lock.json node_modules/installed.json; }
)

require_build_tools() {
  local tool missing=()
  for tool in cmake ninja "${CXX:-c++}"; do command -v "$tool" >/dev/null || missing+=("$tool"); done
  ((${#missing[@]} == 0)) || fail "missing: ${missing[*]}. Install your system's counterparts" \
    "of these Debian packages: ${program_packages[*]}"
}

# Builds the target $1. Further arguments go to CMake. Quiet when there is nothing to do.
build_target() {
  local target=$1
  shift
  require_build_tools
  mkdir -p "$build" || fail "cannot create $build"
  (
    flock 9
    # A build folder that was moved or copied with its checkout still points at the old one.
    grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt" 2>/dev/null ||
      rm -f "$build/CMakeCache.txt" "$build/build.ninja"
    if [[ ! -f $build/build.ninja ]] || (($# > 0)); then
      cmake -S "$root" -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON --log-level=WARNING "$@" \
        >/dev/null || exit
    fi
    # With relative paths, the build folders share what they compile alike, such as the tests.
    export CCACHE_BASEDIR=$root
    ninja -C "$build" -j "$(nproc)" "$target" | sed -u '/^ninja: \(no work\|Entering\)\|Re-checking glob/d'
  ) 9>"$build/.lock" </dev/null >&2 || fail "the build failed; see above"
}
