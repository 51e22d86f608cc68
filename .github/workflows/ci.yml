name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  # The package, with which the other jobs run the action as users do.
  package:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: tool/package/run
      - run: sudo apt-get update && sudo apt-get install -y ./build/release/packages/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: build/release/packages/*.deb
      - uses: ./
        with:
          path: runtime
          arguments: --min-checked=100
      - id: plan
        uses: ./
        with:
          command: plan
          path: runtime
          arguments: --plan=all

  vscode:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: tool/package/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: build/vscode

  cell:
    needs: package
    name: ${{ matrix.cell }} ${{ matrix.name }}
    runs-on: ubuntu-24.04
    container: ${{ contains(matrix.sdk, 'cuda') && 'nvidia/cuda:13.0.0-devel-ubuntu24.04' || 'debian:12' }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.package.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: build/packages
      - env:
          HIP: ${{ contains(matrix.sdk, 'hip') && 'hipcc libamdhip64-dev' || '' }}
        run: |
          apt-get update
          echo "$HIP" libnuma-dev ./build/packages/*.deb | xargs apt-get install -y
      - uses: ./
        with:
          command: cell
          path: runtime
          cell: ${{ matrix.cell }}
          arguments: --strict --gpus=0,1,4
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: part-${{ matrix.cell }}
          path: everyflag-parts

  report:
    needs: [package, cell]
    if: always() && needs.package.result == 'success'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: build/packages
      - run: sudo apt-get update && sudo apt-get install -y ./build/packages/*.deb
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          path: everyflag-parts
          merge-multiple: true
      - uses: ./
        with:
          command: merge
          arguments: --strict
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: everyflag-report
          path: everyflag-report
