name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

# The container gives Debian's packages of LLVM and MLIR 22.
jobs:
  tests:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/run

  replay:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/install-tools
      - run: pip install '.[iree]'
      - run: difftest replay --json results/replay.json --junit results/junit.xml
      - name: Write the summary
        if: ${{ !cancelled() && hashFiles('results/replay.json') != '' }}
        run: |
          difftest report corpora results --out results/report.html
          difftest report corpora results --out results/summary.md
          cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: replay
          path: results
