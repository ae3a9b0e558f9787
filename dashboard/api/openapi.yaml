openapi: 3.1.0
info:
  title: Unrest's dashboard
  version: set by the server
  description: >-
    What Unrest has found, and the ways to steer it. A list covers all APIs unless `api` names one, and is paged
    by `limit` and `offset`. When the dashboard has a token, every operation but /healthz needs it.
security: [{}, {token: []}]

paths:
  /healthz:
    get:
      operationId: getHealth
      summary: Whether the store can be read and the monitor is at work
      security: []
      responses:
        "200":
          description: It is
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ok}}}
        "503": &unavailable {$ref: "#/components/responses/Refusal"}
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      responses:
        "200": {description: Its text format, content: {text/plain: {schema: {type: string}}}}
        4XX: &refusal {$ref: "#/components/responses/Refusal"}
        "503": *unavailable
  /api/v1/openapi.json:
    get:
      operationId: getDocument
      summary: This document
      responses:
        "200": {description: OpenAPI 3.1, content: {application/json: {schema: {type: object}}}}
        4XX: *refusal

  /api/v1/apis:
    get:
      operationId: listApis
      summary: How each API stands
      parameters:
        - &api {$ref: "#/components/parameters/api"}
        - &limit {$ref: "#/components/parameters/limit"}
        - &offset {$ref: "#/components/parameters/offset"}
      responses:
        "200":
          description: By name
          content:
            application/json:
              schema:
                allOf: &page [{$ref: "#/components/schemas/Page"}]
                required: [apis, shortage]
                properties:
                  apis: {type: array, items: {$ref: "#/components/schemas/Api"}}
                  shortage: {type: [string, "null"], description: Set while the store is nearly full}
        4XX: *refusal
        "503": *unavailable
  /api/v1/traffic:
    get:
      operationId: getTraffic
      summary: One API's requests, latency and coverage over time
      parameters:
        - *api
        - name: range
          in: query
          description: Up to now. `auto` fits the latest traffic, a day of it at most
          schema: {type: string, enum: [auto, 15m, 1h, 6h, 1d, 7d, 30d, 365d], default: auto}
      responses:
        "200":
          description: At even steps, the oldest first
          content:
            application/json:
              schema:
                type: object
                required: [api, step_seconds, total, points]
                properties:
                  api: {type: string}
                  step_seconds: {type: integer, minimum: 1}
                  total: {$ref: "#/components/schemas/Flux"}
                  points:
                    type: array
                    items:
                      allOf: [{$ref: "#/components/schemas/Flux"}]
                      required: [time, coverage]
                      properties:
                        time: &time {type: string, format: date-time}
                        coverage: &share {type: [number, "null"], minimum: 0, maximum: 1}
        4XX: *refusal
        "503": *unavailable
  /api/v1/events:
    get:
      operationId: listEvents
      summary: What has happened, a fault's history, or a bot's log
      parameters:
        - *api
        - name: kind
          in: query
          description: Without it, all but `coverage` and `log`
          schema: {type: string, enum: [fault, health, document, alert, coverage, log]}
        - {name: subject, in: query, description: "A fault's id or a bot's name", schema: {type: string}}
        - *limit
        - *offset
      responses:
        "200":
          description: The latest first
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/Event"}}
                  next: {type: [integer, "null"]}
        4XX: *refusal
        "503": *unavailable

  /api/v1/faults:
    get:
      operationId: listFaults
      summary: Faults, as the JSON report has them, with their API and state
      parameters:
        - *api
        - name: state
          in: query
          description: "`active` is whatever is neither fixed nor muted"
          schema: {type: string, enum: [all, active, muted, open, regressed, flaky, fixed], default: all}
        - {name: severity, in: query, schema: &severity {type: string, enum: [error, warning]}}
        - {name: check, in: query, schema: {type: string}}
        - &operation {name: operation, in: query, description: "As in `GET /pets/{id}`", schema: {type: string}}
        - &q {$ref: "#/components/parameters/q"}
        - name: fold
          in: query
          description: Lists only the first of the faults that a person said have one cause
          schema: {type: boolean, default: false}
        - *limit
        - *offset
      responses:
        "200":
          description: Open before fixed, errors before warnings, and then the newest first
          content:
            application/json:
              schema:
                allOf: *page
                required: [faults, checks]
                properties:
                  faults: {type: array, items: &fault {$ref: "#/components/schemas/Fault"}}
                  checks: {type: array, items: {type: string}, description: "Those that have any fault, whatever the filters"}
        4XX: *refusal
        "503": *unavailable
  /api/v1/faults/{id}:
    get:
      operationId: getFault
      summary: One fault
      parameters: [&id {$ref: "#/components/parameters/id"}, *api]
      responses:
        "200": &oneFault
          description: The fault as it is now
          content: {application/json: {schema: {$ref: "#/components/schemas/FaultDetail"}}}
        4XX: *refusal
        "503": *unavailable
  /api/v1/faults/{id}/{action}:
    post:
      operationId: actOnFault
      summary: Acts on a fault, and on those with the same cause
      description: "`replay` asks a running tester to try it again. `separate` takes it out of its group."
      parameters:
        - *id
        - name: action
          in: path
          required: true
          schema: {type: string, enum: [replay, mute, unmute, resolve, reopen, separate]}
        - *api
      responses: {"200": *oneFault, 4XX: *refusal, "503": *unavailable}

  /api/v1/invariants:
    get:
      operationId: listInvariants
      summary: Mined and written oracles
      parameters:
        - *api
        - *operation
        - name: state
          in: query
          schema: &oracleState {type: string, enum: [candidate, trusted, confirmed, rejected]}
        - *q
        - name: sort
          in: query
          description: "`doubt` puts first those that a person is least likely to confirm"
          schema: {type: string, enum: [operation, doubt], default: operation}
        - *limit
        - *offset
      responses:
        "200":
          description: A page of them
          content:
            application/json:
              schema:
                allOf: *page
                required: [invariants, states]
                properties:
                  invariants: {type: array, items: &invariant {$ref: "#/components/schemas/Invariant"}}
                  states:
                    type: object
                    description: How many are in each state, by the other filters
                    additionalProperties: &count {type: integer, minimum: 0}
        4XX: *refusal
        "503": *unavailable
    post:
      operationId: writeInvariant
      summary: Saves an oracle as confirmed
      parameters: [*api]
      requestBody: &draft
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}
      responses:
        "200": &oneInvariant {description: The invariant as it is now, content: {application/json: {schema: *invariant}}}
        4XX: *refusal
        "503": *unavailable
  /api/v1/invariants/{id}:
    get:
      operationId: getInvariant
      summary: One oracle, with examples and counterexamples from stored traffic
      parameters: [*id, *api]
      responses:
        "200":
          description: The invariant
          content:
            application/json:
              schema:
                allOf: [*invariant]
                required: [trial, has_fault]
                properties:
                  trial: &trial {$ref: "#/components/schemas/Trial"}
                  has_fault: {type: boolean, description: Whether there is a fault with the same id}
        4XX: *refusal
        "503": *unavailable
    patch:
      operationId: judgeInvariant
      summary: Confirms or rejects an oracle, or takes that back
      description: Rejecting it also resolves its fault.
      parameters: [*id, *api]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [state], additionalProperties: false, properties: {state: *oracleState}}
      responses: {"200": *oneInvariant, 4XX: *refusal, "503": *unavailable}
  /api/v1/trials:
    post:
      operationId: tryInvariant
      summary: Tries an oracle on stored traffic, and saves nothing
      parameters: [*api]
      requestBody: *draft
      responses:
        "200":
          description: What is wrong with the expression, or how it fared
          content:
            application/json:
              schema:
                type: object
                required: [mistake, words, trial]
                properties:
                  mistake: &maybeText {type: [string, "null"]}
                  words: {type: string}
                  trial: {anyOf: [*trial, {type: "null"}]}
        4XX: *refusal
        "503": *unavailable

  /api/v1/questions:
    get:
      operationId: listQuestions
      summary: The review queue
      parameters: [*api]
      responses:
        "200": &queue
          description: The questions whose answers now teach most
          content:
            application/json:
              schema:
                type: object
                required: [questions]
                properties:
                  questions: {type: array, maxItems: 10, items: {$ref: "#/components/schemas/Question"}}
        4XX: *refusal
        "503": *unavailable
  /api/v1/questions/{id}/{answer}:
    post:
      operationId: answerQuestion
      summary: Answers a question
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, pattern: "^[0-9a-f]{8}(-[0-9a-f]{8})?$"}}
        - {name: answer, in: path, required: true, schema: {type: string, enum: ["yes", "no", skip]}}
        - *api
      responses: {"200": *queue, 4XX: *refusal, "503": *unavailable}

  /api/v1/operations:
    get:
      operationId: listOperations
      summary: What each operation's tests have gained
      parameters: [*api, *q, *limit, *offset]
      responses:
        "200":
          description: By path
          content:
            application/json:
              schema:
                allOf: *page
                required: [operations]
                properties:
                  operations:
                    type: array
                    items:
                      allOf: &gains [{$ref: "#/components/schemas/Gains"}]
                      required: [operation, invariants, weight]
                      properties:
                        operation: {type: string}
                        invariants: *count
                        weight: &weight {type: number, minimum: 0, maximum: 10}
        4XX: *refusal
        "503": *unavailable
  /api/v1/strategies:
    get:
      operationId: listStrategies
      summary: What each strategy's tests have gained
      parameters: [*api, *limit, *offset]
      responses:
        "200":
          description: By name. One without a summary is a chore, such as cleaning up
          content:
            application/json:
              schema:
                allOf: *page
                required: [strategies]
                properties:
                  strategies:
                    type: array
                    items: {allOf: *gains, required: [name, summary], properties: {name: {type: string}, summary: *maybeText}}
        4XX: *refusal
        "503": *unavailable
  /api/v1/rules:
    get:
      operationId: listRules
      summary: Rules between inputs that the API enforces and its document lacks
      parameters: [*api, *limit, *offset]
      responses:
        "200":
          description: By operation, in IDL
          content:
            application/json:
              schema:
                allOf: *page
                required: [rules]
                properties:
                  rules:
                    type: array
                    items:
                      type: object
                      required: [api, operation, rule]
                      properties: {api: {type: string}, operation: {type: string}, rule: {type: string}}
        4XX: *refusal
        "503": *unavailable
  /api/v1/coverage:
    get:
      operationId: getCoverage
      summary: One API's operations against the coverage criteria
      parameters: [*api, *q, *limit, *offset]
      responses:
        "200":
          description: The level is null until coverage has been measured
          content:
            application/json:
              schema:
                allOf: *page
                required: [api, level, summary, criteria, operations]
                properties:
                  api: {type: string}
                  level: *maybeText
                  summary: {type: string}
                  criteria: &criteria {type: array, items: {$ref: "#/components/schemas/Criterion"}}
                  operations:
                    type: array
                    items:
                      type: object
                      required: [operation, level, criteria, missing]
                      properties:
                        operation: {type: string}
                        level: {type: string}
                        criteria: *criteria
                        missing:
                          type: array
                          items:
                            type: object
                            required: [criterion, element, why]
                            properties: {criterion: {type: string}, element: {type: string}, why: {type: string}}
        4XX: *refusal
        "503": *unavailable
  /api/v1/features:
    get:
      operationId: getFeatureMap
      summary: One API's tests and failures, on a grid over two features
      parameters:
        - *api
        - name: rows
          in: query
          schema: {type: string, enum: [operation, strategy, validity, status, latency, size, inputs], default: operation}
        - name: columns
          in: query
          schema: {type: string, enum: [strategy, validity, status, latency, size, inputs], default: status}
        - *limit
        - *offset
      responses:
        "200":
          description: A page of rows, each with a count for every column
          content:
            application/json:
              schema:
                allOf: *page
                required: [api, columns, rows, filled]
                properties:
                  api: {type: string}
                  columns: &texts {type: array, items: {type: string}}
                  filled: {type: integer, minimum: 0, description: "The cells that have tests, on all pages"}
                  rows:
                    type: array
                    items:
                      type: object
                      required: [label, tests, failures]
                      properties:
                        label: {type: string}
                        tests: {type: array, items: *count}
                        failures: {type: array, items: *count}
        4XX: *refusal
        "503": *unavailable
  /api/v1/steering:
    get:
      operationId: getSteering
      summary: One API's weights
      parameters: [*api]
      responses:
        "200": &steering
          description: The weights as they are now
          content:
            application/json:
              schema:
                type: object
                required: [api, coverage, faults, novelty, operations]
                properties:
                  api: {type: string}
                  coverage: *weight
                  faults: *weight
                  novelty: *weight
                  operations: &weights {type: object, additionalProperties: *weight}
        4XX: *refusal
        "503": *unavailable
    patch:
      operationId: setSteering
      summary: Changes the weights that are given. Each is a factor, and 1 is usual
      parameters: [*api]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {coverage: *weight, faults: *weight, novelty: *weight, operations: *weights}
      responses: {"200": *steering, 4XX: *refusal, "503": *unavailable}

  /api/v1/bots:
    get:
      operationId: listBots
      summary: The bots of every monitor on this store
      parameters: [*api, *limit, *offset]
      responses:
        "200":
          description: By API, testers first
          content:
            application/json:
              schema:
                allOf: *page
                required: [bots]
                properties: {bots: {type: array, items: &bot {$ref: "#/components/schemas/Bot"}}}
        4XX: *refusal
        "503": *unavailable
  /api/v1/bots/{name}/{action}:
    post:
      operationId: orderBot
      summary: Gives a bot an order, which it follows within seconds
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, minLength: 1}}
        - {name: action, in: path, required: true, schema: {type: string, enum: [run, start, resume, pause, stop]}}
        - *api
      responses:
        "200": {description: The bot with its new orders, content: {application/json: {schema: *bot}}}
        4XX: *refusal
        "503": *unavailable

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    api:
      name: api
      in: query
      description: An API's configured name, or else its base URL. Needed where several could be meant
      schema: {type: string}
    id: {name: id, in: path, required: true, schema: &faultId {type: string, pattern: "^[0-9a-f]{8}$"}}
    q: {name: q, in: query, description: "Words that must all occur, in any case", schema: {type: string, maxLength: 500}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 100}}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, maximum: 1000000, default: 0}}
  responses:
    Refusal:
      description: Why not, and what to do
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  schemas:
    Page:
      type: object
      required: [total, next]
      properties:
        total: *count
        next: {type: [integer, "null"], description: The offset of the next page}
    Api:
      type: object
      required: [name, url, document, writes, tested, health, faults, requests, failed_exchanges, coverage,
                 coverage_level, undelivered_alerts, ledger_entries, bots]
      properties:
        name: {type: string}
        url: {type: string}
        document: {type: string}
        writes: {type: string, enum: [none, own, add, all]}
        tested: &maybeTime {type: [string, "null"], format: date-time}
        health:
          type: object
          required: [grade, reason, since, certificate_expiry]
          properties:
            grade: {type: string, enum: [unknown, healthy, degraded, down]}
            reason: {type: string}
            since: *maybeTime
            certificate_expiry: *maybeTime
        faults:
          type: object
          description: Those that are not fixed. Faults with one cause count once
          required: [errors, warnings, muted, since]
          properties: {errors: *count, warnings: *count, muted: *count, since: *maybeTime}
        requests: *count
        failed_exchanges: *count
        coverage: *share
        coverage_level: *maybeText
        undelivered_alerts: *count
        ledger_entries: *count
        bots:
          type: object
          required: [total, held, up, crashing]
          properties: {total: *count, held: *count, up: *count, crashing: *count}
    Flux:
      type: object
      required: [requests, successes, refusals, errors, failed, valid, accepted, p50, p95]
      properties:
        requests: *count
        successes: *count
        refusals: *count
        errors: {type: integer, minimum: 0, description: "5xx, or no answer"}
        failed: {type: integer, minimum: 0, description: Failed a check}
        valid: {type: integer, minimum: 0, description: Allowed by the document}
        accepted: {type: integer, minimum: 0, description: Those of the valid that got a 2xx}
        p50: &milliseconds {type: [number, "null"], minimum: 0, description: Milliseconds}
        p95: *milliseconds
    Event:
      type: object
      required: [api, time, kind, subject, what, text, value]
      properties:
        api: {type: string}
        time: *time
        kind: {type: string}
        subject: {type: string}
        what: {type: string}
        text: {type: string}
        value: {type: number}
    Request:
      type: object
      required: [method, url, headers]
      properties:
        method: {type: string}
        url: {type: string}
        headers: {type: object, additionalProperties: {type: string}}
        body: *maybeText
        body_base64: {type: string}
        captures: {type: array, items: {type: object}}
    Fault:
      type: object
      required: [id, api, state, muted, check, severity, operations, message, count, trigger, flaky, status, answer,
                 steps, curl, since, first_seen, last_seen, regressions, tries, repeats, same_cause]
      properties:
        id: *faultId
        api: {type: string}
        state: {type: string, enum: [open, regressed, flaky, fixed]}
        muted: {type: boolean}
        check: {type: string}
        severity: *severity
        operations: *texts
        message: {type: string}
        count: *count
        trigger: *maybeText
        flaky: {type: [boolean, "null"]}
        status: {type: integer}
        answer: {type: string, description: The start of the last step's answer}
        steps: {type: array, items: {$ref: "#/components/schemas/Request"}}
        curl: {type: string}
        since: *maybeTime
        first_seen: *maybeTime
        last_seen: *maybeTime
        regressions: *count
        tries: *count
        repeats: *count
        same_cause: *texts
    FaultDetail:
      allOf: [*fault]
      required: [check_summary, can_replay, replay_command]
      properties:
        check_summary: {type: string}
        can_replay: {type: boolean, description: Whether a tester is running that would replay it}
        replay_command: {type: string}
    Invariant:
      type: object
      required: [id, api, operation, status, expression, words, state, kind, support, challenges, broken, likelihood]
      properties:
        id: *faultId
        api: {type: string}
        operation: {type: string}
        status: {type: [integer, "null"], description: Null for any 2xx}
        expression: {type: string}
        words: {type: string, description: "In English, with names and values between backticks"}
        state: *oracleState
        kind: {type: string, description: Empty for one that a person wrote}
        support: *count
        challenges: *count
        broken: {type: boolean, description: Whether it has an open fault}
        likelihood: &likelihood {type: number, minimum: 0, maximum: 1, description: That a person would say yes}
    Draft:
      type: object
      required: [operation, expression]
      additionalProperties: false
      properties:
        operation: {type: string}
        status: {type: [integer, "null"], minimum: 200, maximum: 599, description: Any 2xx if absent}
        expression: {type: string, format: unrest-oracle, maxLength: 65536, examples: [status < 300]}
        replaces: {type: string, pattern: "^[0-9a-f]{8}$", description: An oracle to reject when this one is saved}
    Trial:
      type: object
      required: [held, broken, unknown, examples, counterexamples, obstacle]
      properties:
        held: *count
        broken: *count
        unknown: {type: integer, minimum: 0, description: Answers to which it does not apply}
        examples: &exhibits {type: array, items: {$ref: "#/components/schemas/Exhibit"}}
        counterexamples: *exhibits
        obstacle: {type: [string, "null"], description: Why it could not be tried}
    Exhibit:
      type: object
      required: [request, status, headers, answer, message, marks]
      properties:
        request: {$ref: "#/components/schemas/Request"}
        status: {type: integer}
        headers: {type: object, additionalProperties: {type: string}}
        answer: {type: string}
        message: {type: string}
        marks: {type: array, items: {type: string}, description: JSON Pointers to the values that are to blame}
    Question:
      type: object
      description: Whether an invariant is a law of the API, or whether two faults have one cause
      required: [id, api, kind, likelihood]
      properties:
        id: {type: string}
        api: {type: string}
        kind: {type: string, enum: [invariant, grouping]}
        likelihood: *likelihood
        invariant: *invariant
        similar: {type: integer, minimum: 0, description: Other invariants that the answer bears on}
        faults: {type: array, items: *fault, minItems: 2, maxItems: 2}
        likenesses: *texts
    Gains:
      type: object
      description: Tests, and how many of them failed a check or showed something new of each kind
      required: [api, tests, failures, new_coverage, new_faults, novelties]
      properties: {api: {type: string}, tests: *count, failures: *count, new_coverage: *count, new_faults: *count, novelties: *count}
    Criterion:
      type: object
      required: [name, level, covered, total]
      properties: {name: {type: string}, level: *count, covered: *count, total: *count}
    Bot:
      type: object
      required: [api, name, kind, state, orders, held, activity, pid, restarts, since]
      properties:
        api: {type: string}
        name: {type: string}
        kind: {type: string}
        state: {type: string}
        orders: {type: string, enum: [work, pause, stop]}
        held: {type: boolean, description: Whether a running monitor has it}
        activity: {type: string}
        pid: {type: [integer, "null"]}
        restarts: *count
        since: *maybeTime
