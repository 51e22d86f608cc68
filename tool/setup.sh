# Sourced by tool/run, test/run and .ci/run: installs packages and builds.
# The tools come from Debian where they can, and otherwise from conda-forge, into the build folder.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${EVERYFLAG_BUILD:-$root/build}

build_packages=(clang-22 libclang-22-dev libclang-cpp22-dev llvm-22-dev lld-22
  g++ cmake ninja-build libcadical-dev libcli11-dev libtomlplusplus-dev libzstd-dev zlib1g-dev
  libpython3.11-dev libexpat1-dev)

# The sysroot decides the oldest glibc that the program runs on.
conda_platform=linux-$(uname -m | sed s/x86_64/64/)
conda_build_packages=(clangdev=22.1 llvmdev=22.1 clangxx=22.1 lld=22.1 "sysroot_$conda_platform=2.28"
  {libgcc,libstdcxx}"-devel_$conda_platform=14" cmake=3.31 ninja cadical=2 cli11=2.3 tomlplusplus=3
  zstd-static zlib libpython-static=3.13)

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
  ! apt-cache show clang-22 &>/dev/null && [[ ! -e $list ]] && is_debian_12 || return 0
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | grep -m1 '/debian/$') || return 0
  echo "Adding Debian's security updates, in $list"
  echo "deb ${mirror%/}-security bookworm-security main" | "${as_root[@]}" tee "$list" >/dev/null
  "${as_root[@]}" apt-get update -qq
}

# lacking PACKAGE...: prints those that Debian's packager has not installed.
lacking() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

# install_missing PACKAGE...
install_missing() {
  local missing
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. This needs the like of: $*" >&2
    return
  fi
  mapfile -t missing < <(lacking "$@")
  ((${#missing[@]})) || return 0
  echo "These Debian packages are missing: ${missing[*]}" >&2
  may_install || exit 2
  {
    "${as_root[@]}" apt-get update -qq && reach_clang &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
  } >&2 </dev/null || exit 2
}

# GitHub's runners have one in $CONDA, which is not on PATH.
conda_program() {
  local program
  for program in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" "${CONDA:-}/bin/conda"; do
    type -P "$program" && return
  done
  return 1
}

# conda_install FOLDER PACKAGE...: makes the environment, or adds to it what is new in the list.
conda_install() {
  local folder=$1 record=$1/conda-meta/asked-for action=create program
  shift
  [[ ! -f $record ]] || action=install
  [[ $action == create ]] || printf '%s\n' "$@" | grep -qvxFf "$record" || return 0
  if ! program=$(conda_program); then
    echo "This needs packages from conda-forge. Install micromamba, mamba or conda first." >&2
    exit 2
  fi
  echo "Installing packages from conda-forge in $folder" >&2
  # What an interrupted run left.
  [[ $action == install ]] || rm -rf "$folder"
  "$program" "$action" -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2 </dev/null ||
    exit 2
  printf '%s\n' "$@" >>"$record"
}

is_debian_12() { grep -qsx VERSION_CODENAME=bookworm /etc/os-release; }

# choose_toolchain DEBIAN_PACKAGE...: sets $toolchain to debian or conda. A build folder keeps the
# one that it was made with.
choose_toolchain() {
  if [[ -f $build/CMakeCache.txt ]]; then
    grep -q '^EVERYFLAG_CONDA:PATH=.' "$build/CMakeCache.txt" && toolchain=conda || toolchain=debian
  elif [[ -n ${EVERYFLAG_TOOLCHAIN:-} ]]; then
    toolchain=$EVERYFLAG_TOOLCHAIN
  elif [[ -z $(lacking "$@") ]] || { is_debian_12 && { ((EUID == 0)) || ! conda_program >/dev/null; }; }; then
    toolchain=debian
  else
    toolchain=conda
  fi
  [[ $toolchain != debian && $toolchain != conda ]] || return 0
  echo "EVERYFLAG_TOOLCHAIN has to be debian or conda." >&2
  exit 2
}

# install_toolchain [DEBIAN_PACKAGE... -- CONDA_PACKAGE...]: what the build needs, and these.
install_toolchain() {
  local debian=("${build_packages[@]}")
  while (($#)) && [[ $1 != -- ]]; do
    debian+=("$1")
    shift
  done
  choose_toolchain "${debian[@]}"
  if [[ $toolchain == debian ]]; then
    install_missing "${debian[@]}"
  else
    conda_install "$build/conda" "${conda_build_packages[@]}" "${@:2}"
  fi
}

# with_toolchain COMMAND...: the environment's linker and compilers are kept from all else.
with_toolchain() {
  if [[ ${toolchain:-} == conda ]]; then
    env -u CFLAGS -u CXXFLAGS -u LDFLAGS -u CPATH -u CPLUS_INCLUDE_PATH -u LIBRARY_PATH \
      -u LD_LIBRARY_PATH "PATH=$build/conda/bin:$PATH" "$@"
  else
    "$@"
  fi
}

# Some CUDA toolkits come without NVML's header and stub; conda-forge has both.
install_nvml() {
  local toolkit package=$build/nvml
  # The nvcc on PATH may be a script that starts the toolkit's own.
  toolkit=$(PATH=$PATH:/usr/local/cuda/bin nvcc --dryrun -E -x cu /dev/null 2>&1 |
    sed -n 's|^#\$ _HERE_=\(.*\)|\1/..|p') || true
  [[ -f $toolkit/include/cuda_runtime_api.h && ! -f $toolkit/include/nvml.h ]] || return 0
  echo "The CUDA toolkit lacks NVML, which some tests need." >&2
  [[ ${toolchain:-} != conda ]] && command -v micromamba >/dev/null && may_install || return 0
  micromamba create -q -y -p "$package" --no-deps -c conda-forge cuda-nvml-dev=13 >&2
  "${as_root[@]}" install -m 644 -t "$toolkit/include" "$package"/targets/*/include/nvml.h
  "${as_root[@]}" install -D -t "$toolkit/lib64/stubs" "$package"/targets/*/lib/stubs/libnvidia-ml.so
}

install_actionlint() {
  [[ ! -x $build/actionlint/bin/actionlint ]] && ! command -v actionlint >/dev/null &&
    conda_program >/dev/null || return 0
  conda_install "$build/actionlint" actionlint
}

# configure [CMAKE_OPTION...]: a build folder that exists keeps its compiler.
configure() {
  local first=()
  if [[ ! -f $build/CMakeCache.txt ]]; then
    first=(-G Ninja -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
      -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -DEVERYFLAG_WERROR=ON)
    [[ ${toolchain:-} != conda ]] || first+=("-DEVERYFLAG_CONDA=$build/conda")
  elif (($# == 0)); then
    return
  fi
  with_toolchain cmake -S "$root" -B "$build" --log-level=WARNING "${first[@]}" "$@" >&2 || exit 2
}

# build [TARGET]: silent if there is nothing to do.
build() {
  with_toolchain cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    ${1:+--target "$1"} |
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
