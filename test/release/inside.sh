# The part of test/release/run that runs in its sandbox.
# shellcheck shell=bash
set -euo pipefail

# exits STATUS PATTERN COMMAND...
exits() {
  local status=0
  "${@:3}" >"$HOME/output" 2>&1 || status=$?
  ((status != $1)) || ! grep -q "$2" "$HOME/output" || return 0
  cat "$HOME/output"
  echo "FAILED, with status $status: ${*:3}"
  exit 1
}

exits 0 'glibc 2.28' python -c 'import os; print(os.confstr("CS_GNU_LIBC_VERSION"))'
exits 0 1000 id -u
exits 127 'No such file' env g++

mkdir tarball
tar -xf /packages/*.tar.gz -C tarball --strip-components=1
python -m venv venv
venv/bin/pip install -q --no-index /packages/*.whl
pip install -q --no-index --user --no-warn-script-location /packages/*.whl
for prefix in tarball venv .local conda; do
  everyflag=$HOME/$prefix/bin/everyflag
  exits 1 "'pooled' is not declared" "$everyflag" check --deep --min-checked=100 /demo
  exits 0 '1 GPU: 0 misuses' "$everyflag" simulate --gpus=1 --fail-on=misuse -- ./streams
  exits 1 'misuse: stream made on device 0 at .*Streams.cpp' \
    "$everyflag" simulate --gpus=2 --fail-on=misuse -- ./streams
  echo "$prefix: checked the demo, and simulated a program"
done

export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com
git config --global init.defaultBranch main
tag=v$(tarball/bin/everyflag --version | cut -d ' ' -f 2)
cp -r /checkout origin
(cd origin && git init -q && git add . && git commit -qm release && git tag -am release "$tag" &&
  git commit -qm later --allow-empty)
mkdir -p "origin/releases/download/$tag"
cp /packages/*.tar.gz{,.sha256} "origin/releases/download/$tag"
for rev in "$tag" "$(git -C origin rev-parse HEAD^)" main; do
  cp -r /demo "project-$rev"
  cd "project-$rev"
  echo "repos: [{repo: 'file://$HOME/origin', rev: '$rev', hooks: [{id: everyflag}]}]" \
    >.pre-commit-config.yaml
  git init -q && git add . && git commit -qm start && pre-commit install >/dev/null
  echo '// A comment.' >>src/main.cpp
  exits 0 Passed git commit -am comment
  sed -i 's/^#if USE_STATS$/&\n  std::printf("%d", copies);/' src/main.cpp
  exits 1 "undeclared identifier 'copies'" git commit -am fault
  cd ..
  echo "the hook at $rev: took a sound commit, and refused a faulty one"
done
