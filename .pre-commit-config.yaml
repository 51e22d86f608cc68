repos:
  - repo: local
    hooks:
      - id: everyflag
        name: everyflag
        entry: "everyflag check --hook=build/lit/verify/Output/budget.test.tmp --limit=parses=1"
        language: system
        require_serial: true
        always_run: true
        files: '^build/lit/verify/Output/budget\.test\.tmp/(.*/)?(CMakeLists\.txt|setup\.py|pyproject\.toml|(GNUm|[Mm])akefile[^/]*|everyflag(\.toml|-baseline\.json)|[^/]*\.(c|cc|cpp|cxx|c\+\+|C|cu|hip|h|hh|hpp|hxx|h\+\+|cuh|inl|ipp|tpp|tcc|txx|inc|in|cmake|mk))$'
