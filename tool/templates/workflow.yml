name: everyflag
on: [push, pull_request]
permissions:
  contents: read
env:
  PROJECT: '.'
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
          ref: v@PROJECT_VERSION@
          path: .everyflag
      - uses: ./.everyflag
        with:
          path: ${{ env.PROJECT }}
          # A pull request is checked out as a merge, whose first parent is its base.
          since: ${{ github.event_name == 'pull_request' && 'HEAD^' || '' }}
