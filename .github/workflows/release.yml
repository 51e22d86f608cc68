name: release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      # The one place that gives everyflag the name of its repository.
      - run: tool/package/run "-DEVERYFLAG_REPOSITORY=$GITHUB_REPOSITORY"
      - name: The tag is the program's version
        run: test "$(build/release/bin/everyflag --version)" = "everyflag ${GITHUB_REF_NAME#v}"
      - name: Let the test make its sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: test/release/run
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: build/release/packages

  vscode:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: tool/package/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: packages-vscode
          path: build/vscode

  publish:
    needs: [package, vscode]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
