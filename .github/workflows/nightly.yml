name: Nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long each shard fuzzes, up to 5h
        default: 1h
      seed:
        description: The seed of all shards; by default, the number of this run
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
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/install-tools
      - run: pip install '.[iree]'
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          NAME: shard-${{ matrix.shard }}
          SEED: ${{ inputs.seed || github.run_number }}
          TIME: ${{ inputs.time || '1h' }}
        # Findings give exit status 1, and are for the report. A backend that checked too little
        # can give 1 as well, so the problems are read from the results.
        run: |
          difftest fuzz --time "$TIME" --seed "$SEED" --shard "$SHARD" \
            --json "results/$NAME.json" --junit "results/$NAME.xml" || [ $? -eq 1 ]
          python -c 'import json, sys
          problems = json.load(sys.stdin)["problems"]
          sys.exit(any(not problem["known"] for problem in problems))' < "results/$NAME.json"
      - uses: actions/upload-artifact@v4
        if: ${{ always() }}
        with:
          name: shard-${{ matrix.shard }}
          path: |
            corpora/regressions
            corpora/pending
            results

  report:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install .
      - name: Merge the shards by copying their files
        uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Write the report
        env:
          FUZZ: ${{ needs.fuzz.result }}
        run: |
          difftest report corpora results --out results/report.html
          difftest report corpora results --out results/summary.md
          if [ "$FUZZ" != success ]; then
            printf '\n**A shard failed, so these results may be incomplete.**\n' >> results/summary.md
          fi
          cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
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
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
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
