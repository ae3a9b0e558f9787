# Include this in .gitlab-ci.yml. Set UNREST_IMAGE to where you pushed the image of deploy/docker/Dockerfile,
# API_URL to the API under test, and API_TOKEN as a masked variable.
unrest:
  stage: test
  image:
    name: $UNREST_IMAGE
    entrypoint: [""]
  variables:
    SPEC: openapi.yaml
    BASELINE: unrest-baseline.json
    ORACLES: oracles.yaml
    MAX_TIME: 2m
  script:
    # A run without a baseline writes one and passes, which here would happen every time.
    - |
      if [ ! -f "$BASELINE" ]; then
        echo "Commit a baseline. To write one, run: unrest fuzz SPEC --baseline $BASELINE"
        exit 2
      fi
    - mkdir -p unrest-reports
    - >
      unrest fuzz "$SPEC" --url "$API_URL" --header "Authorization: Bearer $API_TOKEN" --max-time "$MAX_TIME"
      --baseline "$BASELINE" --oracles "$ORACLES"
      --report junit=unrest-reports/junit.xml --report html=unrest-reports/report.html
  artifacts:
    when: always
    paths: [unrest-reports]
    reports:
      junit: unrest-reports/junit.xml
