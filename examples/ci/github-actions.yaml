# Copy to .github/workflows/rendergate.yaml. Set the repository variables RENDERGATE_REPOSITORY (owner/name) and
# RENDERGATE_COMMIT to the source to build, and adjust the two paths below.
name: rendergate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write
  security-events: write

env:
  APPS: clusters/prod
  CONFIG: gate/rendergate.yaml

jobs:
  check:
    # This image has git, helm and kustomize.
    runs-on: ubuntu-24.04
    env:
      # The token of a fork's pull request is read-only.
      CAN_COMMENT: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.local/bin/rendergate
          key: rendergate-${{ runner.arch }}-${{ vars.RENDERGATE_COMMIT }}

      - name: Build rendergate
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          REPOSITORY: ${{ vars.RENDERGATE_REPOSITORY }}
          COMMIT: ${{ vars.RENDERGATE_COMMIT }}
        run: |
          git clone "$GITHUB_SERVER_URL/$REPOSITORY" "$RUNNER_TEMP/source"
          cd "$RUNNER_TEMP/source"
          git checkout --detach "$COMMIT"
          scripts/setup build
          cmake --preset release -DRENDERGATE_TESTS=OFF
          cmake --build --preset release --parallel "$(nproc)"
          install -D build/rendergate ~/.local/bin/rendergate

      - name: Judge every app
        id: judge
        run: |
          status=0
          ~/.local/bin/rendergate check --follow "$APPS" --config "$CONFIG" \
            --format markdown --output-file "$RUNNER_TEMP/report.md" || status=$?
          if [[ -f $RUNNER_TEMP/report.md ]]; then
            cat "$RUNNER_TEMP/report.md" >>"$GITHUB_STEP_SUMMARY"
            echo reported=true >>"$GITHUB_OUTPUT"
          fi
          exit "$status"

      - name: Comment on the pull request
        if: ${{ !cancelled() && steps.judge.outputs.reported && env.CAN_COMMENT == 'true' }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        run: gh pr comment "$PULL_REQUEST" --edit-last --create-if-none --body-file "$RUNNER_TEMP/report.md"

      # The last two steps need code scanning. The verdict is already in, so only a missing file fails this one.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() && steps.judge.outputs.reported }}
        run: |
          ~/.local/bin/rendergate check --follow "$APPS" --config "$CONFIG" \
            --format sarif --output-file "$RUNNER_TEMP/report.sarif" >/dev/null || test -f "$RUNNER_TEMP/report.sarif"

      - name: Annotate the changed lines
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/report.sarif
          category: rendergate
