# Copy to .github/workflows/gate.yml. It needs no secret, so it gates a fork's
# pull request too. To have CI pay for new model calls, see evals.yml.
name: gate
on: [push, pull_request]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go test -v ./...
        env:
          RAGTEST_MODE: replay # never ask a model
          RAGTEST_STRICT: "1" # fail if anything is left unchecked
          RAGTEST_REPORT: ${{ runner.temp }}/report
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/report
