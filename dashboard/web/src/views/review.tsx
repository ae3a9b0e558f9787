import { useRef, useState } from "preact/hooks";

import { change, useData } from "../data/client";
import { counted, listed } from "../data/format";
import { useShortcuts } from "../data/hooks";
import { link } from "../data/router";
import type { Invariant, InvariantDetail, Question } from "../data/types";
import { Breach, FaultRow, Symptom } from "../parts/fault_parts";
import { Icon } from "../parts/icons";
import { evidenceFor, InvariantBadges, setState, TrialResult } from "../parts/invariant_parts";
import { Card, Empty, Heading, Loaded } from "../parts/layout";
import { Meter, OperationName, Words } from "../parts/text";
import { report } from "../parts/toast";

import type { Scope } from "./scope";

type Answer = "yes" | "no" | "skip";

const WORDING = {
  invariant: { asks: "Must this always be true?", yes: "Yes, always", no: "No, not always" },
  grouping: { asks: "Do these two faults have one cause?", yes: "One cause", no: "Different causes" },
};

function effectOf(question: Question, answer: Answer): string {
  if (answer === "skip") return "Skipped. It will not be asked again.";
  if (question.kind === "grouping")
    return answer === "yes" ? "They are now shown as one fault." : "They stay apart.";
  const others =
    question.similar > 0
      ? `, and ${counted(question.similar, "similar one")} moved ${answer === "yes" ? "up" : "down"}`
      : "";
  return `${answer === "yes" ? "Confirmed" : "Rejected"}${others}.`;
}

function undoOf(question: Question, answer: Answer): (() => Promise<unknown>) | undefined {
  if (answer === "skip") return undefined;
  if (question.kind === "invariant") return () => setState(question.invariant, question.invariant.state);
  if (answer === "no") return undefined;
  return () => change("POST", `faults/${question.faults[0].id}/separate`, { api: question.api });
}

function Evidence({ invariant }: { invariant: Invariant }) {
  const detail = useData<InvariantDetail>(
    `invariants/${invariant.id}`,
    { api: invariant.api },
    { every: null },
  );
  return (
    <>
      {invariant.broken && <Breach invariant={invariant} />}
      <Card title="On stored traffic">
        <Loaded from={detail}>
          {({ trial }) => <TrialResult trial={trial} expression={invariant.expression} />}
        </Loaded>
      </Card>
    </>
  );
}

function Subject({ question }: { question: Question }) {
  if (question.kind === "grouping") {
    return (
      <>
        <ul class="rows boxed">
          {question.faults.map((fault) => (
            <FaultRow key={fault.id} fault={fault} />
          ))}
        </ul>
        <p class="faint small">They have {listed(question.likenesses)}.</p>
      </>
    );
  }
  const { invariant, api, similar } = question;
  return (
    <>
      <p class="tags">
        <OperationName name={invariant.operation} />
        <InvariantBadges invariant={invariant} />
      </p>
      <p class="lead">
        <Words of={invariant} />
      </p>
      <code class="expression">{invariant.expression}</code>
      <p class="faint small">
        {evidenceFor(invariant)}
        {similar > 0 && ` · bears on ${counted(similar, "similar one")}`} ·{" "}
        <a href={link("invariants/new", { api, replaces: invariant.id })}>edit it</a>
      </p>
    </>
  );
}

function Asked({ question, showApi }: { question: Question; showApi: boolean }) {
  const wording = WORDING[question.kind];
  // The question stays on show until the next has come, and must not take that one's answer.
  const answered = useRef<Question>();
  const answer = (given: Answer) => () => {
    if (answered.current === question) return;
    answered.current = question;
    const sent = change("POST", `questions/${question.id}/${given}`, { api: question.api });
    void report(sent, effectOf(question, given), undoOf(question, given)).then((succeeded) => {
      if (!succeeded) answered.current = undefined;
    });
  };
  useShortcuts({ y: answer("yes"), n: answer("no"), s: answer("skip") });

  return (
    <div class="stack">
      <Card title={wording.asks} about={showApi && question.api}>
        <div class="stack tight question" aria-live="polite">
          <Subject question={question} />
        </div>
        <div class="actions answers">
          <button class="yes" aria-keyshortcuts="y" onClick={answer("yes")}>
            <Icon name="yes" />
            {wording.yes} <kbd aria-hidden="true">Y</kbd>
          </button>
          <button class="no" aria-keyshortcuts="n" onClick={answer("no")}>
            <Icon name="no" />
            {wording.no} <kbd aria-hidden="true">N</kbd>
          </button>
          <button aria-keyshortcuts="s" onClick={answer("skip")}>
            Skip <kbd aria-hidden="true">S</kbd>
          </button>
        </div>
      </Card>
      {question.kind === "invariant" ? (
        <Evidence key={question.api + question.id} invariant={question.invariant} />
      ) : (
        question.faults.map((fault) => <Symptom key={fault.id} fault={fault} title={`Fault ${fault.id}`} />)
      )}
    </div>
  );
}

function Preview({ question }: { question: Question }) {
  const isPair = question.kind === "grouping";
  const operations = isPair
    ? question.faults.map((fault) => fault.operations[0] ?? "")
    : [question.invariant.operation];
  return (
    <span>
      <span class="operation">{[...new Set(operations)].join(", ")}</span>
      <span class="clamped">{isPair ? WORDING.grouping.asks : <Words of={question.invariant} />}</span>
    </span>
  );
}

export function Review({ apis, filter }: Scope) {
  // It changes only with an answer, never under the reader's eyes.
  const queue = useData<{ questions: Question[] }>("questions", filter, { every: null });
  const [picked, setPicked] = useState("");
  const keyOf = (question: Question) => question.api + question.id;

  return (
    <>
      <Heading
        title="Review"
        about="The questions whose answers teach most. Each answer ranks the similar ones anew."
      />
      <Loaded from={queue}>
        {({ questions }) => {
          const current = questions.find((question) => keyOf(question) === picked) ?? questions[0];
          if (!current) {
            return (
              <Card>
                <Empty icon="review" title="Nothing to ask">
                  <p>Questions come when Unrest has mined invariants, or has found faults that look alike.</p>
                </Empty>
              </Card>
            );
          }
          return (
            <div class="grid wide-narrow">
              <Asked question={current} showApi={apis.length > 1} />
              <Card title="The queue" about="With how likely a yes seems now." flush>
                <ol class="queue">
                  {questions.map((question) => (
                    <li key={keyOf(question)}>
                      <button
                        aria-current={question === current}
                        onClick={() => {
                          setPicked(keyOf(question));
                          scrollTo(0, 0);
                        }}
                      >
                        <Preview question={question} />
                        <Meter share={question.likelihood} />
                      </button>
                    </li>
                  ))}
                </ol>
              </Card>
            </div>
          );
        }}
      </Loaded>
    </>
  );
}
