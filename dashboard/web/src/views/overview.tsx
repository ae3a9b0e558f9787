import { SLOW_MS, useData } from "../data/client";
import {
  briefCount,
  capitalised,
  counted,
  duration,
  listed,
  milliseconds,
  NONE,
  percent,
  secondsSince,
  shareOf,
} from "../data/format";
import { link } from "../data/router";
import type { Api, Fault, Page, Traffic } from "../data/types";
import { Chart, chosenRange, RangePicker, Sparkline } from "../parts/chart";
import { addressedPaging, Pager } from "../parts/controls";
import { Timeline } from "../parts/events";
import { FaultRow } from "../parts/fault_parts";
import { Card, Empty, Heading, Loaded, Notice, Tile } from "../parts/layout";
import { Badge, Time, type Tone, toneOf } from "../parts/text";
import type { Scope } from "./scope";

const FAULTS_SHOWN = 6;
const APIS_A_PAGE = 24;
const CERTIFICATE_WARNING_SECONDS = 14 * 86_400;

const total = (apis: Api[], of: (api: Api) => number) => apis.reduce((sum, api) => sum + of(api), 0);
const isWatched = (api: Api) => api.bots.held > 0;
// A grade outlasts the monitor that gave it, and then says nothing of the present.
const gradeOf = (api: Api) => (isWatched(api) ? api.health.grade : "unknown");
const gradeName = (api: Api) => (isWatched(api) ? api.health.grade : "not watched");

function faultSummary(apis: Api[]): string {
  const errors = total(apis, (api) => api.faults.errors);
  const warnings = total(apis, (api) => api.faults.warnings);
  return listed(
    [errors > 0 ? counted(errors, "error") : "", warnings > 0 ? counted(warnings, "warning") : ""].filter(
      Boolean,
    ),
  );
}

function faultTone(apis: Api[]): Tone {
  return apis.some((api) => api.faults.errors > 0)
    ? "bad"
    : apis.some((api) => api.faults.warnings > 0)
      ? "warning"
      : "good";
}

/** What is wrong with an API, other than its faults. */
function concernsOf(api: Api): [Tone, string][] {
  const { name, health, bots, undelivered_alerts } = api;
  const concerns: [Tone, string][] = [];
  if (gradeOf(api) === "down" || gradeOf(api) === "degraded") {
    const lasted = health.since === null ? "" : ` for ${duration(Math.max(secondsSince(health.since), 0))}`;
    concerns.push([toneOf(health.grade), `${name} has been ${health.grade}${lasted}: ${health.reason}.`]);
  }
  if (bots.crashing > 0)
    concerns.push(["bad", `${name} has ${counted(bots.crashing, "bot")} crashing again and again.`]);
  if (bots.total > 0 && !isWatched(api)) concerns.push(["warning", `No monitor is watching ${name} now.`]);
  if (undelivered_alerts > 0)
    concerns.push([
      "warning",
      `${name} has ${counted(undelivered_alerts, "alert")} waiting to be delivered.`,
    ]);
  const left = health.certificate_expiry === null ? Infinity : -secondsSince(health.certificate_expiry);
  if (left <= 0) concerns.push(["bad", `The certificate of ${name} has expired.`]);
  else if (left < CERTIFICATE_WARNING_SECONDS)
    concerns.push(["warning", `The certificate of ${name} expires in ${duration(left)}.`]);
  return concerns;
}

function Verdict({ apis }: { apis: Api[] }) {
  const concerns = apis
    .flatMap(concernsOf)
    .sort(([one], [other]) => Number(other === "bad") - Number(one === "bad"));
  const [oldest = null] = apis.flatMap((api) => api.faults.since ?? []).sort();
  const faults = faultSummary(apis);
  const requests = total(apis, (api) => api.requests);
  return (
    <>
      {concerns.map(([tone, text]) => (
        <Notice tone={tone}>{text}</Notice>
      ))}
      {faults && (
        <Notice tone={faultTone(apis)}>
          <b>{faults}</b> open, the oldest from <Time at={oldest} />.{" "}
          <a href={link("faults")}>See the faults</a>
        </Notice>
      )}
      {!faults && concerns.length === 0 && requests > 0 && (
        <Notice tone="good">
          <b>Nothing is wrong.</b> No fault is open, after {counted(requests, "request")}.
        </Notice>
      )}
    </>
  );
}

function Charts({ api, traffic }: { api: Api; traffic: Traffic }) {
  const { successes, refusals, errors, requests, p50, p95 } = traffic.total;
  return (
    <div class="grid thirds">
      <Card title="Traffic">
        <Chart
          label="Requests"
          traffic={traffic}
          format={briefCount}
          stacked
          series={[
            {
              label: requests === successes + refusals + errors ? "2xx" : "2xx, 3xx",
              colour: "teal",
              valueOf: (point) => point.requests - point.refusals - point.errors,
              overall: requests - refusals - errors,
            },
            { label: "4xx", colour: "slate", valueOf: (point) => point.refusals, overall: refusals },
            { label: "5xx or none", colour: "red", valueOf: (point) => point.errors, overall: errors },
          ]}
        />
      </Card>
      <Card title="Latency">
        <Chart
          label="Latency"
          traffic={traffic}
          format={milliseconds}
          series={[
            { label: "Median", colour: "indigo", valueOf: (point) => point.p50, overall: p50 },
            { label: "95th percentile", colour: "amber", valueOf: (point) => point.p95, overall: p95 },
          ]}
        />
      </Card>
      <Card title="Coverage">
        <Chart
          label="Coverage"
          traffic={traffic}
          format={percent}
          top={1}
          series={[
            {
              label: "Of all criteria",
              colour: "indigo",
              valueOf: (point) => point.coverage,
              overall: api.coverage,
            },
          ]}
        />
      </Card>
    </div>
  );
}

function OneApi({ api }: { api: Api }) {
  const traffic = useData<Traffic>("traffic", { api: api.name, range: chosenRange() });
  const { errors, warnings, muted } = api.faults;
  return (
    <>
      <div class="grid quarters">
        <Tile label="Health" value={capitalised(gradeName(api))} tone={toneOf(gradeOf(api))}>
          {gradeOf(api) !== "unknown"
            ? "since "
            : api.tested !== null && (isWatched(api) ? "watched since " : "last run began ")}
          <Time at={gradeOf(api) === "unknown" ? api.tested : api.health.since} />
        </Tile>
        <Tile label="Open faults" value={briefCount(errors + warnings)} tone={faultTone([api])}>
          {faultSummary([api]) || "none"}
          {muted > 0 && `, ${muted} muted`}
        </Tile>
        <Tile label="Requests in all" value={briefCount(api.requests)}>
          {api.requests === 0
            ? "none yet"
            : `${percent(shareOf(api.failed_exchanges, api.requests))} failed a check`}
        </Tile>
        <Tile label="Coverage" value={percent(api.coverage)}>
          {api.coverage_level === null ? "not measured yet" : `level ${api.coverage_level}`}
        </Tile>
      </div>
      <Loaded from={traffic}>{(data) => <Charts api={api} traffic={data} />}</Loaded>
    </>
  );
}

function ApiCard({ api }: { api: Api }) {
  const { data } = useData<Traffic>("traffic", { api: api.name, range: chosenRange() }, { every: SLOW_MS });
  const points = data?.points ?? [];
  // The period that is still being counted would look like a drop.
  const ended = isWatched(api) ? points.slice(0, -1) : points;
  return (
    <li class="card api">
      <p class="tags">
        <a class="whole" href={link("", { api: api.name })}>
          {api.name}
        </a>
        <Badge tone={toneOf(gradeOf(api))}>{gradeName(api)}</Badge>
      </p>
      <p class={faultTone([api])}>{faultSummary([api]) || "No open faults"}</p>
      <div class="trends">
        <p>
          <span class="faint small">Requests</span> <b>{data ? briefCount(data.total.requests) : NONE}</b>
          <Sparkline colour="teal" values={ended.map((point) => point.requests)} />
        </p>
        <p>
          <span class="faint small">Latency, p95</span> <b>{milliseconds(data?.total.p95 ?? null)}</b>
          <Sparkline colour="amber" values={points.map((point) => point.p95)} />
        </p>
        <p>
          <span class="faint small">Coverage</span> <b>{percent(api.coverage)}</b>
          <Sparkline colour="indigo" top={1} values={points.map((point) => point.coverage)} />
        </p>
      </div>
    </li>
  );
}

function ManyApis({ apis }: { apis: Api[] }) {
  const paging = addressedPaging(APIS_A_PAGE);
  const { offset, limit } = paging.window;
  const trouble = (api: Api) =>
    gradeOf(api) === "down" ? 2 : api.faults.errors > 0 || gradeOf(api) === "degraded" ? 1 : 0;
  const shown = [...apis].sort((one, other) => trouble(other) - trouble(one)).slice(offset, offset + limit);
  return (
    <>
      <ul class="grid apis">
        {shown.map((api) => (
          <ApiCard key={api.name} api={api} />
        ))}
      </ul>
      <Pager
        paging={paging}
        page={{ total: apis.length, next: offset + limit < apis.length ? offset + limit : null }}
      />
    </>
  );
}

export function Overview({ apis, api, filter }: Scope) {
  const faults = useData<Page<"faults", Fault>>("faults", {
    ...filter,
    state: "active",
    fold: true,
    limit: FAULTS_SHOWN,
  });
  const several = apis.length > 1;
  const place = [api.name, api.url !== api.name && api.url, api.url && `writes: ${api.writes}`]
    .filter(Boolean)
    .join(" · ");
  return (
    <>
      <Heading title="Overview" about={several ? counted(apis.length, "API") : place}>
        <RangePicker />
      </Heading>
      <Verdict apis={apis} />
      {several ? <ManyApis apis={apis} /> : <OneApi api={api} />}
      <div class="grid wide-narrow">
        <Card title="Open faults" flush tools={<a href={link("faults")}>All faults</a>}>
          <Loaded from={faults}>
            {(page) =>
              page.faults.length === 0 ? (
                <Empty icon="good" title="No open faults" />
              ) : (
                <ul class="rows">
                  {page.faults.map((fault) => (
                    <FaultRow key={fault.api + fault.id} fault={fault} showApi={several} />
                  ))}
                </ul>
              )
            }
          </Loaded>
        </Card>
        <Card title="Activity">
          <Timeline
            filter={filter}
            showApi={several}
            none="Faults, alerts, and changes of health or of the document will show here."
          />
        </Card>
      </div>
    </>
  );
}
