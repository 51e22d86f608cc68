name: everyflag
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: @ACTION@
        with:
          path: @PATH@
          arguments: @ARGUMENTS@
          # A pull request is checked out as a merge, whose first parent is its base.
          since: ${{ github.event_name == 'pull_request' && 'HEAD^' || '' }}
