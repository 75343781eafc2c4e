#!/usr/bin/env bash
# Installs the programs that Foretype is measured against, on Debian or Ubuntu.
set -euo pipefail
cd "$(dirname "$0")/.."
packages=(cmake g++ time presage dict-gcide zlib1g-dev libbz2-dev liblzma-dev
  libboost-{program-options,system,thread,test}-dev)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root apt-get install -y -qq "${packages[@]}"
fi
.venv/bin/python -m pip install --quiet kenlm==0.3.0 markovify==0.9.4
if [ ! -x .bench/kenlm/bin/build_binary ]; then
  .venv/bin/python -m pip download --quiet --no-deps --no-binary kenlm --dest .bench kenlm==0.3.0
  tar -xzf .bench/kenlm-0.3.0.tar.gz -C .bench
  cmake -S .bench/kenlm-0.3.0 -B .bench/kenlm -DCMAKE_BUILD_TYPE=Release >/dev/null
  cmake --build .bench/kenlm --parallel --target lmplz build_binary >/dev/null
fi
