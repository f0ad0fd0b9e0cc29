# For an llvm-project checkout: copy it to .github/workflows/, and set the repository variable
# DIFFTEST to what pip should install, such as a git+https address with a commit.
name: Fuzz the patch

on:
  pull_request:
    paths: [llvm/lib/**, llvm/include/**]

permissions:
  contents: read

concurrency:
  group: difftest-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    steps:
      # HEAD is the pull request merged into its base, so HEAD^1 differs by the patch alone.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y ninja-build
      - run: pip install "${DIFFTEST:?set the repository variable DIFFTEST}"
        env:
          DIFFTEST: ${{ vars.DIFFTEST }}
      - name: Build the baseline
        run: |
          git checkout --detach "$GITHUB_SHA^1"
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
            -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_TARGETS_TO_BUILD=X86
          ninja -C build opt llc
          cp -a build/bin "$RUNNER_TEMP/baseline"
      - name: Build the patch
        run: |
          git checkout --detach "$GITHUB_SHA"
          ninja -C build opt llc
      - name: Fuzz
        run: |
          difftest fuzz -b llvm --bin build/bin --baseline "$RUNNER_TEMP/baseline" \
            --time 10m --corpus found --json found/results.json
      - name: Write the summary
        if: ${{ !cancelled() && hashFiles('found/results.json') != '' }}
        run: |
          difftest report found --out found/report.html
          difftest report found --out found/summary.md
          cat found/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ failure() }}
        with:
          name: difftest
          path: found
