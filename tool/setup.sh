# Sourced by tool/run, test/run and .ci/run: installs packages and builds.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

build_packages=(clang-22 libclang-22-dev libclang-cpp22-dev llvm-22-dev lld-22
  g++ cmake ninja-build libcadical-dev libcli11-dev libtomlplusplus-dev libzstd-dev zlib1g-dev
  libpython3.11-dev libexpat1-dev)

as_root=()
((EUID == 0)) || as_root=(sudo)

may_install() {
  local answer
  ((EUID != 0)) && [[ -z ${CI:-} ]] || return 0
  read -r -p "Install with sudo? [y/N] " answer || true
  [[ ${answer:-} != [yY]* ]] || return 0
  echo "Nothing was installed." >&2
  return 1
}

# Debian 12 has Clang 22 among its security updates, which a minimal system does not list.
reach_clang() {
  local mirror list=/etc/apt/sources.list.d/security.list
  ! apt-cache show clang-22 &>/dev/null && [[ ! -e $list ]] &&
    grep -qx VERSION_CODENAME=bookworm /etc/os-release || return 0
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | grep -m1 '/debian/$') || return 0
  echo "Adding Debian's security updates, in $list"
  echo "deb ${mirror%/}-security bookworm-security main" | "${as_root[@]}" tee "$list" >/dev/null
  "${as_root[@]}" apt-get update -qq
}

# install_missing PACKAGE...
install_missing() {
  local package missing=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The build needs the like of: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "These Debian packages are missing: ${missing[*]}" >&2
  may_install || exit 2
  {
    "${as_root[@]}" apt-get update -qq && reach_clang &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
  } >&2 </dev/null || exit 2
}

# Some CUDA toolkits come without NVML's header and stub; conda-forge has both.
install_nvml() {
  local toolkit package=$root/build/nvml
  # The nvcc on PATH may be a script that starts the toolkit's own.
  toolkit=$(PATH=$PATH:/usr/local/cuda/bin nvcc --dryrun -E -x cu /dev/null 2>&1 |
    sed -n 's|^#\$ _HERE_=\(.*\)|\1/..|p') || true
  [[ -f $toolkit/include/cuda_runtime_api.h && ! -f $toolkit/include/nvml.h ]] || return 0
  echo "The CUDA toolkit lacks NVML, which some tests need." >&2
  command -v micromamba >/dev/null && may_install || return 0
  micromamba create -q -y -p "$package" --no-deps -c conda-forge cuda-nvml-dev=13 >&2
  "${as_root[@]}" install -m 644 -t "$toolkit/include" "$package"/targets/*/include/nvml.h
  "${as_root[@]}" install -D -t "$toolkit/lib64/stubs" "$package"/targets/*/lib/stubs/libnvidia-ml.so
}

install_actionlint() {
  local folder=$root/build/actionlint
  [[ ! -x $folder/bin/actionlint ]] && ! command -v actionlint >/dev/null &&
    command -v micromamba >/dev/null || return 0
  micromamba create -q -y -p "$folder" -c conda-forge actionlint >&2
}

# configure [CMAKE_OPTION...]: a build folder that exists keeps its compiler.
configure() {
  local first=()
  if [[ ! -f $build/CMakeCache.txt ]]; then
    first=(-G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
      -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -DEVERYFLAG_WERROR=ON)
  elif (($# == 0)); then
    return
  fi
  cmake -S "$root" -B "$build" --log-level=WARNING "${first[@]}" "$@" >&2 || exit 2
}

# build [TARGET]: silent if there is nothing to do.
build() {
  cmake --build "$build" --parallel "$(nproc)" ${1:+--target "$1"} |
    sed -u '/^ninja: no work to do/d' >&2
  ((PIPESTATUS[0] == 0)) || exit 2
}

# build_sanitized address|thread [TARGET]: builds in a folder of that name, which becomes $build.
build_sanitized() {
  local sanitizers=$1
  [[ $1 == thread ]] || sanitizers=address,undefined,fuzzer-no-link
  install_missing "${build_packages[@]}" libclang-rt-22-dev llvm-22-tools libgtest-dev libgmock-dev
  build=$root/build/$1
  configure -DEVERYFLAG_BUILD_TESTS=ON "-DEVERYFLAG_SANITIZE=$sanitizers" \
    "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -gline-tables-only"
  build "${2:-}"
  # LLVM's allocators poison memory in its headers, and its libraries do not undo that.
  export ASAN_OPTIONS=allow_user_poisoning=0 UBSAN_OPTIONS=print_stacktrace=1
}
