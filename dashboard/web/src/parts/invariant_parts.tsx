import { change } from "../data/client";
import { counted } from "../data/format";
import type { Exhibit, Invariant, OracleState, Trial } from "../data/types";
import { Body, HeaderLines, RequestLine } from "./exchange";
import { Icon } from "./icons";
import { Notice } from "./layout";
import { Badge, Status } from "./text";
import { report } from "./toast";

const EFFECTS = {
  confirmed: "Confirmed. Breaking it is now an error.",
  rejected: "Rejected. It will not be enforced, even if it is mined again.",
};

export function setState({ id, api }: Invariant, state: OracleState): Promise<unknown> {
  return change("PATCH", `invariants/${id}`, { api }, { state });
}

export function VerdictButtons({ invariant }: { invariant: Invariant }) {
  const button = (state: keyof typeof EFFECTS, label: string, icon: "yes" | "no") => (
    <button
      class={icon}
      aria-pressed={invariant.state === state}
      onClick={() => {
        if (invariant.state === state) return;
        void report(setState(invariant, state), EFFECTS[state], () => setState(invariant, invariant.state));
      }}
    >
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <>
      {button("confirmed", "Confirm", "yes")}
      {button("rejected", "Reject", "no")}
    </>
  );
}

export function InvariantBadges({ invariant }: { invariant: Invariant }) {
  return (
    <>
      <Badge word={invariant.state} />
      {invariant.broken && <Badge word="broken" />}
    </>
  );
}

export function evidenceFor({ kind, support, challenges }: Invariant): string {
  if (kind === "") return "written by a person";
  return `${kind} · held in ${counted(support, "request")} · survived ${counted(challenges, "challenge")}`;
}

function Exhibits({
  title,
  exhibits,
  open,
  about,
}: {
  title: string;
  exhibits: Exhibit[];
  open: boolean;
  about: string;
}) {
  if (exhibits.length === 0) return null;
  return (
    <div class="exhibits">
      <h3>{title}</h3>
      {exhibits.map((exhibit, index) => (
        <details key={index} open={open && index === 0}>
          <summary>
            <RequestLine request={exhibit.request} /> <Status code={exhibit.status} />
          </summary>
          {exhibit.message && <p class="bad">{exhibit.message}</p>}
          {exhibit.request.body && [<h4>Sent</h4>, <Body text={exhibit.request.body} />, <h4>Answered</h4>]}
          {about.includes("headers") && <HeaderLines headers={exhibit.headers} />}
          <Body text={exhibit.answer} blame={exhibit.message} marks={exhibit.marks} about={about} />
        </details>
      ))}
    </div>
  );
}

function Outcome({ trial: { held, broken, unknown, obstacle } }: { trial: Trial }) {
  const idle = unknown > 0 && ` It does not apply to ${unknown} more.`;
  if (obstacle !== null) return <Notice tone="plain">Not tried here: {obstacle}.</Notice>;
  if (broken > 0) {
    return (
      <Notice tone="bad">
        <b>Broken by {broken}</b> of {counted(held + broken, "stored answer")}.{idle}
      </Notice>
    );
  }
  if (held > 0) {
    return (
      <Notice tone="good">
        <b>Holds</b> for {held > 1 && "all "}
        {counted(held, "stored answer")}.{idle}
      </Notice>
    );
  }
  return (
    <Notice tone={unknown > 0 ? "warning" : "plain"}>
      {unknown > 0
        ? `It applies to none of ${counted(unknown, "stored answer")}: a field that it names is absent from them, or misspelt.`
        : "No answer of this operation and status is stored yet."}
    </Notice>
  );
}

/** Without an expression, it only shows what the answers look like. */
export function TrialResult({ trial, expression }: { trial: Trial; expression: string }) {
  return (
    <div class="stack">
      {(expression !== "" || trial.held === 0) && <Outcome trial={trial} />}
      <Exhibits about={expression} title="Counterexamples" exhibits={trial.counterexamples} open />
      <Exhibits about={expression} title="Examples" exhibits={trial.examples} open={trial.broken === 0} />
    </div>
  );
}
