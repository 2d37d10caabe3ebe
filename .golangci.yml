version: "2"
run:
  build-tags: [peers]
linters:
  enable: [bodyclose, errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
  exclusions:
    presets: [std-error-handling]
    rules:
      # A mock's failed write shows as a failed assertion.
      - path: _test\.go
        linters: [errcheck]
formatters:
  enable: [gofmt]
