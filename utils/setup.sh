# shellcheck shell=bash
# The set-up shared by utils/build, utils/demo and utils/check, which source it.
# Everything here installs only what is missing, and prints to stderr.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$(realpath -m "${GPUBENCH_BUILD_DIR:-$source_dir/build}")
tools_dir=${XDG_CACHE_HOME:-$HOME/.cache}/gpubench-tools

ruff_version=0.16
actionlint_version=1.7
triton_version=3.6
torch_version=2.14
oldest_toolkit=12.8
oldest_driver=12.4

note() { echo "${0##*/}: note: $*" >&2; }

die() {
  echo "${0##*/}: error: $*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Prints the comment at the top of the calling script.
show_help() { sed -n '2,/^$/s/^# \{0,1\}//p' "$0"; }

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

is_installed() {
  [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Fails, with a note, if it cannot.
try_packages() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  if [[ $EUID -ne 0 ]] && ! { have sudo && { sudo -n true 2>/dev/null || sudo -v; }; }; then
    note "packages are missing; as root, run: apt-get install ${missing[*]}"
    return 1
  fi

  note "installing ${missing[*]}"
  as_root apt-get update -qq >&2 || note "using the old package lists"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y \
    --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

install_packages() {
  if have apt-get; then
    try_packages "$@" || die "cannot install the packages"
  else
    note "this is not Debian; assuming that you have the equivalents of: $*"
  fi
}

# usage: install_from_conda_forge PREFIX PACKAGE...
install_from_conda_forge() {
  local prefix=$1
  shift
  have micromamba || return 1
  note "installing $* from conda-forge into $prefix"
  micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2
}

# usage: is_at_least VERSION OLDEST
is_at_least() { printf '%s\n' "$2" "$1" | sort -CV; }

# Sets cuda_root if the machine has a driver but no toolkit that can build this.
set_up_cuda() {
  cuda_root=
  [[ -z ${CUDAToolkit_ROOT:-} ]] || return 0
  local nvcc own supported
  nvcc=$(type -P ${CUDA_PATH:+"$CUDA_PATH/bin/nvcc"} nvcc /usr/local/cuda/bin/nvcc |
    head -n 1) || true
  own=$("$nvcc" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p') || true
  ! is_at_least "${own:-0}" "$oldest_toolkit" || return 0
  supported=$(nvidia-smi 2>/dev/null |
    sed -n 's/.*CUDA[A-Z ]* Version: *\([0-9.]*\).*/\1/p') || true
  [[ -n $supported ]] || return 0
  if ! is_at_least "$supported" "$oldest_driver"; then
    note "the NVIDIA driver supports CUDA $supported, but $oldest_driver is needed"
    return
  fi

  # A driver loads the machine code of a later minor version, but not its PTX.
  is_at_least "$supported" "$oldest_toolkit" || supported=$oldest_toolkit
  local versions="cuda-version>=$oldest_toolkit,<=$supported"
  local prefix=$tools_dir/cuda-$supported
  if [[ -x $prefix/bin/nvcc ]] ||
    install_from_conda_forge "$prefix" "$versions" cuda-nvcc-impl \
      cuda-cudart-dev cuda-cudart-static cuda-nvrtc-dev cuda-cupti-dev; then
    cuda_root=$prefix
  else
    note "there is an NVIDIA driver but no CUDA toolkit of $oldest_toolkit or later:" \
      "install CUDA $supported, or install micromamba and run this again"
  fi
}

# Installs HIP's headers, runtime and hiprtc if the machine has no ROCm.
set_up_hip() {
  [[ -n ${ROCM_PATH:-} || -d /opt/rocm ]] || install_packages libamdhip64-dev
}

# Puts the environment of environment.yml on PATH, for configure to use. Fails if
# no program can install it.
set_up_environment() {
  local file=$source_dir/environment.yml prefix installer
  prefix=$tools_dir/environment-$(sha256sum <"$file" | head -c 8)
  if [[ ! -f $prefix/complete ]]; then
    installer=$(type -P micromamba mamba conda | head -n 1) || true
    [[ -n $installer ]] || return 1
    note "installing $file from conda-forge into $prefix"
    rm -rf "$prefix"
    # The licences that a release ships stay in the cache, so it is not the user's.
    CONDA_PKGS_DIRS=$tools_dir/packages \
      "$installer" env create -q -y -p "$prefix" -f "$file" >&2 ||
      die "cannot install $file"
    touch "$prefix/complete"
  fi
  PATH=$prefix/bin:$PATH
  cuda_root=
  toolchain=$source_dir/cmake/Portable.cmake
}

build_packages=(g++ cmake ninja-build pkgconf llvm-19-dev libzstd-dev zlib1g-dev
  rapidjson-dev libre2-dev libboost-dev libeigen3-dev)

set_up_system_build() {
  install_packages "${build_packages[@]}"
  set_up_cuda
  if [[ -e /dev/kfd ]]; then set_up_hip; fi
}

# CMake leaves its cache behind even if it fails, but not this file.
is_configured() { [[ -f $build_dir/cmake_install.cmake ]]; }

# Takes conda-forge's packages if apt cannot serve. A build folder keeps its kind.
set_up_build() {
  if is_configured && grep -qs '^GPUBENCH_PORTABLE:' "$build_dir/CMakeCache.txt"; then
    set_up_environment || die "install micromamba, mamba or conda"
  elif is_configured || { have apt-get && try_packages "${build_packages[@]}"; }; then
    set_up_system_build
  elif ! set_up_environment; then
    note "with micromamba, mamba or conda, a build needs neither root nor Debian"
    if have apt-get; then die "cannot install the packages"; fi
    set_up_system_build
  fi
}

# Puts ruff, which Debian 12 lacks, on PATH if there is a way to get it.
set_up_ruff() {
  local prefix=$tools_dir/ruff-$ruff_version
  PATH=$prefix/bin:$PATH
  [[ ! -x $prefix/bin/ruff ]] || return 0
  install_from_conda_forge "$prefix" "ruff=$ruff_version" && return
  have ruff && return

  install_packages python3-venv
  note "installing ruff with pip into $prefix"
  if ! { /usr/bin/python3 -m venv "$prefix" &&
    "$prefix/bin/pip" install -q --retries 1 "ruff==$ruff_version.*"; } >&2; then
    rm -rf "$prefix"
  fi
}

# Puts actionlint, which Debian lacks, on PATH if conda-forge can be used. One
# test is skipped without it.
set_up_actionlint() {
  local prefix=$tools_dir/actionlint-$actionlint_version
  PATH=$prefix/bin:$PATH
  have actionlint ||
    install_from_conda_forge "$prefix" "actionlint=$actionlint_version" || true
}

# Exports GPUBENCH_TRITON_PYTHON, an interpreter with Triton and PyTorch's CPU
# build, if conda-forge can be used. Triton compiles without a driver.
set_up_triton() {
  local prefix=$tools_dir/triton-$triton_version-torch-$torch_version
  if [[ -x $prefix/bin/python ]] || CONDA_OVERRIDE_CUDA=13.0 install_from_conda_forge \
    "$prefix" "triton=$triton_version" "pytorch=$torch_version.*=cpu*" numpy; then
    export GPUBENCH_TRITON_PYTHON=$prefix/bin/python
  fi
}

# usage: configure CMAKE_OPTION...
configure() {
  local options=()
  is_configured || rm -f "$build_dir/CMakeCache.txt"
  if [[ ! -f $build_dir/CMakeCache.txt ]]; then
    options+=(-G Ninja)
    if [[ -n ${toolchain:-} ]]; then options+=(--toolchain "$toolchain"); fi
    if have ccache; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  fi
  if [[ -n $cuda_root ]]; then options+=("-DCUDAToolkit_ROOT=$cuda_root"); fi
  cmake -S "$source_dir" -B "$build_dir" "${options[@]}" "$@" >&2
}
