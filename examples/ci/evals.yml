# Copy to .github/workflows/evals.yml.
#
# Each shard pays for the model calls of its own questions. The last job has no
# key: it copies the shards' recordings together, replays them all, and gates
# the whole set. A fork's pull request gets no secret, so it replays what is
# committed.
name: evals

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod

      - name: Evaluate one shard
        run: go test -count=1 -timeout=25m ./...
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          RAGTEST_SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          RAGTEST_BUDGET: "1" # US dollars, for each package of each shard

      # Only what this shard wrote: its unchanged copy of a file must not
      # overwrite another shard's new one.
      - name: Collect new recordings
        if: ${{ !cancelled() }}
        run: |
          mkdir -p "$FOLDER"
          git ls-files -z --others --modified -- ':(glob)**/testdata/ragtest/*/*.json' |
            xargs -0 -r cp --parents -t "$FOLDER"
        env:
          FOLDER: ${{ runner.temp }}/recordings/${{ matrix.shard }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: recordings-${{ matrix.shard }}
          path: ${{ runner.temp }}/recordings
          if-no-files-found: ignore
          overwrite: true

  # Make this the required check. It runs even if a shard fails, because GitHub
  # counts a skipped check as passed.
  gate:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v8
        with:
          pattern: recordings-*
          merge-multiple: true
          path: ${{ runner.temp }}/recordings

      - name: Merge recordings
        run: |
          shopt -s nullglob
          for shard in "$RUNNER_TEMP"/recordings/*/; do
            cp -r "$shard." .
          done

      - name: Replay and gate every question
        run: go test -count=1 ./...
        env:
          RAGTEST_MODE: replay
          RAGTEST_STRICT: "1" # fail if anything is left unchecked
          RAGTEST_REPORT: ${{ runner.temp }}/report
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/report
          if-no-files-found: ignore
          overwrite: true

      - name: Fail if a shard did
        if: ${{ needs.shard.result != 'success' }}
        run: exit 1
