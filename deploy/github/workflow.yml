# Copy this to .github/workflows/ in your API's repository. The variable UNREST_REPOSITORY names your copy of
# Unrest, as OWNER/NAME.
name: Test the API
on: [pull_request]

permissions:
  contents: read

jobs:
  unrest:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.UNREST_REPOSITORY }}
          path: .tools/unrest
      - name: Start your API
        run: docker compose up --detach --wait
      - uses: ./.tools/unrest/deploy/github
        with:
          spec: openapi.yaml
          url: http://127.0.0.1:8080
          authorization: Bearer ${{ secrets.API_TOKEN }}
          baseline: unrest-baseline.json
          oracles: oracles.yaml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: unrest-reports
          path: unrest-reports
