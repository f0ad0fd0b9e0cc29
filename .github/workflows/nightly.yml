name: Nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long each job fuzzes, up to 5h
        default: 1h
      seed:
        description: The seed of all jobs; by default, the number of this run
        required: false

permissions:
  contents: read

concurrency: nightly

defaults:
  run:
    shell: bash

jobs:
  fuzz:
    runs-on: ubuntu-latest
    # The container gives Debian's packages of LLVM and MLIR 22.
    container: python:3.11-bookworm
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: default
            backends: -b interp -b llvm:cpu=each -b opencl
          - name: targets
            backends: >-
              -b llvm:cpu=each -b llvm:target=aarch64 -b llvm:target=riscv64
              -p packed -p vector -p vector-packed --schedule fair
          - name: llvm-explore
            backends: -b llvm:explore
          - name: mlir
            backends: -b mlir
          - name: mlir-explore
            backends: -b mlir:explore
          - name: iree
            backends: -b iree:llvm-cpu,cpu=each -b iree:vmvx -b iree:vulkan
          - name: iree-explore
            backends: -b iree:explore
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: .ci/install-tools
      - run: pip install '.[iree]'
      - name: Fuzz
        env:
          BACKENDS: ${{ matrix.backends }}
          NAME: ${{ matrix.name }}
          SEED: ${{ inputs.seed || github.run_number }}
          TIME: ${{ inputs.time || '1h' }}
        # Findings give exit status 1, and are for the report. A backend that checked too little
        # can give 1 as well, so the problems are read from the results.
        run: |
          read -ra backends <<< "$BACKENDS"
          difftest fuzz --time "$TIME" --seed "$SEED" "${backends[@]}" \
            --json "results/$NAME.json" --junit "results/$NAME.xml" || [ $? -eq 1 ]
          python -c 'import json, sys
          problems = json.load(sys.stdin)["problems"]
          sys.exit(any(not problem["known"] for problem in problems))' < "results/$NAME.json"
      - uses: actions/upload-artifact@v7
        if: ${{ always() }}
        with:
          name: fuzz-${{ matrix.name }}
          path: |
            corpora/regressions
            corpora/pending
            results

  # The report lists the open cases that now pass. A person marks them fixed.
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
      - run: difftest replay --json replay/replay.json --junit replay/replay.xml
      - uses: actions/upload-artifact@v7
        if: ${{ always() }}
        with:
          name: replay
          path: replay

  report:
    needs: [fuzz, replay]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install .
      - name: Merge the campaigns by copying their files
        uses: actions/download-artifact@v8
        with:
          pattern: fuzz-*
          merge-multiple: true
      - uses: actions/download-artifact@v8
        with:
          pattern: replay
          merge-multiple: true
          path: results
      - name: Write the report
        env:
          BROKEN: ${{ contains(needs.*.result, 'failure') }}
        run: |
          difftest report corpora results --out results/report.html
          difftest report corpora results --out results/summary.md
          if [ "$BROKEN" = true ]; then
            printf '\n**A job failed, so these results may be incomplete.**\n' >> results/summary.md
          fi
          cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: |
            corpora/regressions
            corpora/pending
            results

  # The only job that can write. It runs neither difftest nor the compilers.
  pull-request:
    needs: report
    if: ${{ !cancelled() && needs.report.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: report
          path: ${{ runner.temp }}/report
      - name: Propose the new cases
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: difftest/nightly-${{ github.run_number }}-${{ github.run_attempt }}
        run: |
          shopt -s nullglob
          mkdir -p corpora/regressions
          for case in "$RUNNER_TEMP"/report/corpora/regressions/*.mlir; do
            cp -- "$case" corpora/regressions/
          done
          git add corpora/regressions
          if git diff --cached --quiet; then exit 0; fi
          title="File the cases of nightly run $GITHUB_RUN_NUMBER"
          git switch -c "$BRANCH"
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit -m "$title"
          git push origin "$BRANCH"
          gh pr create --base "$GITHUB_REF_NAME" --head "$BRANCH" --title "$title" \
            --body-file "$RUNNER_TEMP/report/results/summary.md"
