import { useData } from "../data/client";
import { counted } from "../data/format";
import { link } from "../data/router";
import type { Fault, Invariant } from "../data/types";
import { Body, RequestLine } from "./exchange";
import { Card } from "./layout";
import { Badge, OperationName, Time } from "./text";

/** A broken oracle's message ends with the oracle itself, which would drown what went wrong. */
export function partsOf({ message, check }: Fault): { wrong: string; oracle: string } {
  const parts = check === "invariant" ? /^(.*); this breaks (the \w+ oracle .*)$/s.exec(message) : null;
  const [, wrong = message, oracle = ""] = parts ?? [];
  return { wrong, oracle };
}

export function FaultBadges({ fault }: { fault: Fault }) {
  return (
    <>
      <Badge word={fault.severity} {...(fault.state === "fixed" && { tone: "plain" })} />
      {fault.state !== "open" && <Badge word={fault.state} />}
      {fault.muted && <Badge word="muted" />}
    </>
  );
}

export function FaultRow({ fault, showApi = false }: { fault: Fault; showApi?: boolean }) {
  const [operation = "", ...others] = fault.operations;
  return (
    <li class="row">
      <div class="main">
        <p class="tags">
          <a class="whole" href={link(`faults/${fault.id}`, { api: fault.api })}>
            <OperationName name={operation} />
          </a>
          {others.length > 0 && <span class="faint small">and {others.length} more</span>}
          <FaultBadges fault={fault} />
          {fault.same_cause.length > 0 && (
            <Badge tone="accent">+{fault.same_cause.length} with this cause</Badge>
          )}
        </p>
        <p class="clamped">{partsOf(fault).wrong}</p>
        <p class="faint small">
          {[showApi && fault.api, fault.check, fault.id, counted(fault.count, "time")]
            .filter(Boolean)
            .join(" · ")}
        </p>
      </div>
      <p class="aside faint small">
        {fault.state === "fixed" ? "fixed" : fault.regressions > 0 ? "returned" : "opened"}{" "}
        <Time at={fault.since} />
      </p>
    </li>
  );
}

/** The last exchange of a fault, for a view that is about something else. */
export function Symptom({ fault, title }: { fault: Fault; title: string }) {
  const request = fault.steps.at(-1);
  return (
    <Card title={title} tools={<a href={link(`faults/${fault.id}`, { api: fault.api })}>See the fault</a>}>
      <div class="stack tight">
        {request && <RequestLine request={request} />}
        <p class="bad">{partsOf(fault).wrong}</p>
        {fault.trigger !== null && (
          <p>
            <b>Trigger:</b> {fault.trigger}
          </p>
        )}
        <Body text={fault.answer} blame={fault.message} />
      </div>
    </Card>
  );
}

/** An invariant's id is also that of its fault. */
export function Breach({ invariant: { id, api } }: { invariant: Invariant }) {
  const { data } = useData<Fault>(`faults/${id}`, { api }, { every: null });
  return data ? <Symptom fault={data} title="The answer that broke it" /> : null;
}
