  - repo: local
    hooks:
      - id: everyflag
        name: everyflag
        entry: @ENTRY@
        language: system
        require_serial: true
        always_run: true
        files: '^(.*/)?(CMakeLists\.txt|setup\.py|pyproject\.toml|(GNUm|[Mm])akefile[^/]*|everyflag(\.toml|-baseline\.json)|[^/]*\.(c|cc|cpp|cxx|c\+\+|C|cu|hip|h|hh|hpp|hxx|h\+\+|cuh|inl|ipp|tpp|tcc|txx|inc|in|cmake|mk))$'
