version: "2"
run:
  tests: true
  allow-parallel-runners: true
  build-tags: [live, scenario, realserver, browser, models]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    # A wing imports only itself and the wings above it: see docs/architecture.md.
    # Tests may import anything. "$" ends a package's whole path.
    depguard:
      rules:
        base:
          files: ["**/internal/base/**", "!$test"]
          list-mode: lax
          deny: &project
            - pkg: github.com/ragtest/ragtest
              desc: imports go one way; see docs/architecture.md
          allow:
            - github.com/ragtest/ragtest/internal/base/
        text:
          files: ["**/internal/text/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - github.com/ragtest/ragtest/internal/base/
            - github.com/ragtest/ragtest/internal/text/
        load:
          files: ["**/internal/load/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - github.com/ragtest/ragtest/internal/base/
            - github.com/ragtest/ragtest/internal/text/
            - github.com/ragtest/ragtest/internal/load/
        search:
          files: ["**/internal/search/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - github.com/ragtest/ragtest/internal/base/
            - github.com/ragtest/ragtest/internal/text/
            - github.com/ragtest/ragtest/internal/load/
            - github.com/ragtest/ragtest/internal/search/
            - github.com/ragtest/ragtest/strategies$
        provider:
          files: ["**/internal/provider/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - github.com/ragtest/ragtest/internal/base/
            - github.com/ragtest/ragtest/internal/text/
            - github.com/ragtest/ragtest/internal/load/
            - github.com/ragtest/ragtest/internal/search/
            - github.com/ragtest/ragtest/internal/provider/
        infer:
          files: ["**/internal/infer/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - github.com/ragtest/ragtest/internal/base/
            - github.com/ragtest/ragtest/internal/text/
            - github.com/ragtest/ragtest/internal/infer/
        only-neural-links-infer:
          files: ["$all", "!**/internal/infer/**", "!**/evaltest/neural/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/ragtest/ragtest/internal/infer/
              desc: only evaltest/neural links the models in
        score:
          files: ["**/internal/score/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - github.com/ragtest/ragtest/internal/base/
            - github.com/ragtest/ragtest/internal/text/
            - github.com/ragtest/ragtest/internal/load/
            - github.com/ragtest/ragtest/internal/search/
            - github.com/ragtest/ragtest/internal/provider/
            - github.com/ragtest/ragtest/internal/score/
            - github.com/ragtest/ragtest/strategies$
            - github.com/ragtest/ragtest/golden$
        eval:
          files: ["**/internal/eval/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            - github.com/ragtest/ragtest/internal/base/
            - github.com/ragtest/ragtest/internal/text/
            - github.com/ragtest/ragtest/internal/load/
            - github.com/ragtest/ragtest/internal/search/
            - github.com/ragtest/ragtest/internal/provider/
            - github.com/ragtest/ragtest/internal/score/
            - github.com/ragtest/ragtest/internal/eval/
            - github.com/ragtest/ragtest/strategies$
            - github.com/ragtest/ragtest/golden$
            - github.com/ragtest/ragtest/evaltest/judge$
            - github.com/ragtest/ragtest/evaltest/rag$
        dev:
          files: ["$all", "!**/internal/dev/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/ragtest/ragtest/internal/dev/
              desc: it is for the project's own tests
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
