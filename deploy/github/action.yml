name: Unrest
description: Tests a REST API, and fails on faults that the baseline lacks

inputs:
  spec:
    description: The OpenAPI document, as a file or a URL
    required: true
  url:
    description: The API's origin and base path
    required: true
  authorization:
    description: The value of the Authorization header
    default: ""
  baseline:
    description: The committed file of known faults
    default: unrest-baseline.json
  oracles:
    description: The committed oracle file
    default: ""
  max-time:
    description: How long to test
    default: 2m
  arguments:
    description: More arguments of unrest fuzz, one a line
    default: ""
  reports:
    description: The folder for junit.xml, unrest.sarif and report.html
    default: unrest-reports

runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/unrest-ccache
        key: unrest-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}
        restore-keys: unrest-${{ runner.os }}-${{ runner.arch }}-

    - name: Build Unrest, unless the runner has it
      shell: bash
      env:
        CCACHE_DIR: ${{ runner.temp }}/unrest-ccache
      run: |
        if ! command -v unrest; then
          "$GITHUB_ACTION_PATH/../../run" build
          realpath "$GITHUB_ACTION_PATH/../../build/release/bin" >>"$GITHUB_PATH"
        fi

    # The inputs pass through the environment, so that none is read as shell code.
    - name: Test the API
      shell: bash
      env:
        SPEC: ${{ inputs.spec }}
        URL: ${{ inputs.url }}
        AUTHORIZATION: ${{ inputs.authorization }}
        BASELINE: ${{ inputs.baseline }}
        ORACLES: ${{ inputs.oracles }}
        MAX_TIME: ${{ inputs.max-time }}
        ARGUMENTS: ${{ inputs.arguments }}
        REPORTS: ${{ inputs.reports }}
      run: |
        # A run without a baseline writes one and passes, which here would happen every time.
        if [[ ! -f $BASELINE ]]; then
          echo "::error::Commit a baseline. To write one, run: unrest fuzz SPEC --baseline $BASELINE"
          exit 2
        fi
        mapfile -t more < <(grep . <<<"$ARGUMENTS")
        [[ -z $AUTHORIZATION ]] || more+=(--header "Authorization: $AUTHORIZATION")
        [[ -z $ORACLES ]] || more+=(--oracles "$ORACLES")
        mkdir -p "$REPORTS"
        unrest fuzz "$SPEC" --url "$URL" --max-time "$MAX_TIME" --baseline "$BASELINE" "${more[@]}" \
          --report "junit=$REPORTS/junit.xml" --report "sarif=$REPORTS/unrest.sarif" \
          --report "html=$REPORTS/report.html"
