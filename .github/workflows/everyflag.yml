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
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.EVERYFLAG_REPOSITORY }}
          ref: v0.1.0
          path: .everyflag
      - uses: ./.everyflag
        with:
          path: "build/lit/verify/Output/budget.test.tmp"
          arguments: "--limit=parses=1"
          # A pull request is checked out as a merge, whose first parent is its base.
          since: ${{ github.event_name == 'pull_request' && 'HEAD^' || '' }}
