import { useState } from "preact/hooks";

import { change, useData } from "../data/client";
import { capitalised, count, counted, listed } from "../data/format";
import { link } from "../data/router";
import type { Fault, FaultDetail } from "../data/types";
import { Command } from "../parts/controls";
import { Timeline } from "../parts/events";
import { Body, RequestDetails, RequestLine } from "../parts/exchange";
import { FaultBadges, FaultRow, partsOf } from "../parts/fault_parts";
import { Icon, type IconName } from "../parts/icons";
import { Card, Facts, Heading, Loaded } from "../parts/layout";
import { OperationName, Status, Time } from "../parts/text";
import { report } from "../parts/toast";
import type { Scope } from "./scope";

// The last one shows the fault, and the one before it is often the cause.
const STEPS_OPENED = 2;
const ACTIONS = {
  replay: {
    label: "Replay",
    icon: "replay",
    told: "A tester will send it again. The result will show in its history.",
  },
  mute: { label: "Mute", icon: "mute", told: "Muted. It sends no alerts.", undo: "unmute" },
  unmute: { label: "Unmute", icon: "mute", told: "Unmuted.", undo: "mute" },
  resolve: {
    label: "Resolve",
    icon: "yes",
    told: "Resolved. If it shows again, it counts as regressed.",
    undo: "reopen",
  },
  reopen: { label: "Reopen", icon: "bad", told: "Reopened.", undo: "resolve" },
  separate: { label: "Separate", icon: "no", told: "It now stands alone." },
} satisfies Record<string, Action>;

interface Action {
  label: string;
  icon: IconName;
  told: string;
  undo?: string;
}

function ActionButton({ fault, name }: { fault: Fault; name: keyof typeof ACTIONS }) {
  const { label, icon, told, undo }: Action = ACTIONS[name];
  const send = (action: string) => change("POST", `faults/${fault.id}/${action}`, { api: fault.api });
  return (
    <button onClick={() => void report(send(name), told, undo === undefined ? undefined : () => send(undo))}>
      <Icon name={icon} />
      {label}
    </button>
  );
}

function Steps({ fault }: { fault: Fault }) {
  return (
    <ol class="steps">
      {fault.steps.map((step, index) => (
        <li key={index}>
          <details open={index >= fault.steps.length - STEPS_OPENED}>
            <summary>
              <RequestLine request={step} />
            </summary>
            <RequestDetails request={step} />
          </details>
        </li>
      ))}
    </ol>
  );
}

function Reproduction({ fault }: { fault: Fault }) {
  const secrets = [...new Set(fault.curl.match(/(?<=\$\{?)UNREST_\w+/g))];
  return (
    <Card
      title="Reproduce it"
      about={secrets.length > 0 && `Set ${listed(secrets)} to your credentials first.`}
    >
      <Command label="the curl line" text={fault.curl} />
    </Card>
  );
}

function Relative({ id, api }: { id: string; api: string }) {
  const { data } = useData<Fault>(`faults/${id}`, { api }, { every: null });
  return data ? <FaultRow fault={{ ...data, same_cause: [] }} /> : null;
}

function About({ fault }: { fault: FaultDetail }) {
  const { api, check, id } = fault;
  return (
    <Card title="Details">
      <Facts
        of={[
          ["Id", <code>{id}</code>],
          ["API", api],
          [
            "Check",
            [
              <a href={link("faults", { api, check })}>{check}</a>,
              <p class="faint small">{fault.check_summary}</p>,
            ],
          ],
          [
            "Oracle",
            (check === "invariant" || check === "relation") && (
              <a href={link(`invariants/${id}`, { api })}>Review it</a>
            ),
          ],
          [
            "Operations",
            fault.operations.length > 1 &&
              fault.operations.map((name) => (
                <p>
                  <OperationName name={name} />
                </p>
              )),
          ],
          ["Seen", counted(fault.count, "time")],
          ["First", <Time at={fault.first_seen} />],
          ["Last", <Time at={fault.last_seen} />],
          [
            "Sent again",
            fault.tries > 0 && `showed ${count(fault.repeats)} of ${counted(fault.tries, "time")}`,
          ],
          ["Regressed", fault.regressions > 0 && counted(fault.regressions, "time")],
        ]}
      />
    </Card>
  );
}

function Shown({ fault }: { fault: FaultDetail }) {
  const [wantsCommand, setWantsCommand] = useState(false);
  const [operation = ""] = fault.operations;
  const { wrong, oracle } = partsOf(fault);
  return (
    <>
      <Heading
        title={`Fault ${fault.id}`}
        back={["faults", "Faults"]}
        shown={
          <span class="tags">
            <OperationName name={operation} />
            <FaultBadges fault={fault} />
          </span>
        }
      >
        {fault.can_replay ? (
          <ActionButton fault={fault} name="replay" />
        ) : (
          <button
            aria-expanded={wantsCommand}
            onClick={() => {
              setWantsCommand(!wantsCommand);
            }}
          >
            <Icon name="replay" />
            Replay
          </button>
        )}
        <ActionButton fault={fault} name={fault.muted ? "unmute" : "mute"} />
        <ActionButton fault={fault} name={fault.state === "fixed" ? "reopen" : "resolve"} />
      </Heading>
      {wantsCommand && !fault.can_replay && (
        <Card
          title="Replay it yourself"
          about="No tester is running for this API. Add the credentials that its run had."
        >
          <Command label="the replay command" text={fault.replay_command} />
        </Card>
      )}
      <div class="grid with-side">
        <div class="stack">
          <div class={`card statement ${fault.state === "fixed" ? "fixed" : fault.severity}-fault`}>
            <p class="lead">{/^[a-z]+,? /.test(wrong) ? capitalised(wrong) : wrong}</p>
            {oracle && <p class="faint small">This breaks {oracle}</p>}
            {fault.trigger !== null && (
              <p>
                <b>Trigger:</b> {fault.trigger}
              </p>
            )}
          </div>
          <Card title="The answer" tools={<Status code={fault.status} />}>
            <Body text={fault.answer} blame={fault.message} />
          </Card>
          <Reproduction fault={fault} />
          <Card title={fault.steps.length === 1 ? "The request" : `The ${fault.steps.length} steps`}>
            <Steps fault={fault} />
          </Card>
          {fault.same_cause.length > 0 && (
            <Card
              title="With the same cause"
              about="Replay, mute and resolve act on all of them."
              flush
              tools={<ActionButton fault={fault} name="separate" />}
            >
              <ul class="rows">
                {fault.same_cause.map((id) => (
                  <Relative key={id} id={id} api={fault.api} />
                ))}
              </ul>
            </Card>
          )}
        </div>
        <div class="stack">
          <About fault={fault} />
          <Card title="History">
            <Timeline
              filter={{ api: fault.api, kind: "fault", subject: fault.id }}
              none="Nothing is recorded."
            />
          </Card>
        </div>
      </div>
    </>
  );
}

export function FaultView({ id, filter }: Scope) {
  const fault = useData<FaultDetail>(`faults/${encodeURIComponent(id)}`, filter);
  return (
    <>
      {!fault.data && fault.error && <Heading title="Fault" back={["faults", "Faults"]} />}
      <Loaded from={fault}>{(data) => <Shown fault={data} />}</Loaded>
    </>
  );
}
