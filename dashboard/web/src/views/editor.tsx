import { useEffect, useState } from "preact/hooks";

import { change, request, useData } from "../data/client";
import { capitalised } from "../data/format";
import { go, route } from "../data/router";
import type { Invariant, Operation, Page, Trial } from "../data/types";
import { type Option, Select } from "../parts/controls";
import { TrialResult } from "../parts/invariant_parts";
import { Card, Empty, Facts, Heading, Loaded, Notice } from "../parts/layout";
import { Words } from "../parts/text";
import { report } from "../parts/toast";
import type { Scope } from "./scope";

const TYPING_PAUSE_MS = 300;
const USUAL_STATUSES = [200, 201, 202, 204];
// Holds for any answer, so trying it shows what the operation's answers look like.
const ALWAYS = "status > 0";
const REMINDERS: [string, string][] = [
  ["Inputs", "input.limit, request.body.name"],
  ["The answer", 'response.items[0].id, headers["etag"], status'],
  ["Every item", "response.all(x, x.price >= 0)"],
  ["If, then", "!(response.paid) || has(response.receipt)"],
  ["Functions", "size has matches contains startsWith near sum isUnique isSorted timestamp"],
];

interface Draft {
  operation: string;
  status: number | null;
  expression: string;
}

interface Attempt {
  draft: Draft;
  mistake: string | null;
  words: string;
  trial: Trial | null;
}

/** How a draft fares, from shortly after each change. */
function useAttempt(api: string, draft: Draft): Attempt | undefined {
  const [attempt, setAttempt] = useState<Attempt>();
  useEffect(() => {
    let wanted = true;
    const tried = { ...draft, expression: draft.expression.trim() ? draft.expression : ALWAYS };
    const timer = setTimeout(() => {
      void request<Omit<Attempt, "draft">>("POST", "trials", { api }, tried)
        .catch((error: unknown) => ({ mistake: (error as Error).message, words: "", trial: null }))
        .then((answer) => {
          if (wanted) setAttempt({ ...answer, draft });
        });
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [api, draft]);
  return attempt;
}

function Result({ attempt: { draft, mistake, words, trial } }: { attempt: Attempt }) {
  if (!trial) return <Notice tone="warning">{capitalised(mistake ?? "")}.</Notice>;
  if (!draft.expression.trim()) return <TrialResult trial={trial} expression="" />;
  return (
    <div class="stack">
      <p class="lead">
        <Words of={{ words, expression: draft.expression }} />
      </p>
      <TrialResult trial={trial} expression={draft.expression} />
    </div>
  );
}

function Form({
  api,
  operations,
  first,
  replaces,
}: {
  api: string;
  operations: string[];
  first: Draft;
  replaces?: string;
}) {
  const [draft, setDraft] = useState(first);
  const attempt = useAttempt(api, draft);
  const canSave = attempt?.draft === draft && attempt.mistake === null && draft.expression.trim() !== "";
  const statuses = [...new Set([...USUAL_STATUSES, first.status ?? 200])].map((code): Option => [
    `${code}`,
    `${code}`,
  ]);

  const save = () => {
    const saving = change<Invariant>("POST", "invariants", { api }, { ...draft, replaces }).then((saved) => {
      go(`invariants/${saved.id}`, { api });
    });
    void report(saving, "Saved as confirmed. Breaking it is an error.");
  };

  return (
    <div class="grid halves editor">
      <Card>
        <div class="form">
          <label>
            Operation
            <Select
              label="Operation"
              value={draft.operation}
              options={[...new Set([...operations, first.operation])].map((name) => [name, name])}
              onChoose={(operation) => {
                setDraft({ ...draft, operation });
              }}
            />
          </label>
          <label>
            Status
            <Select
              label="Status"
              value={`${draft.status ?? ""}`}
              options={[["", "Any 2xx"], ...statuses]}
              onChoose={(status) => {
                setDraft({ ...draft, status: status ? Number(status) : null });
              }}
            />
          </label>
          <label class="full">
            Expression
            <textarea
              rows={5}
              spellcheck={false}
              autocapitalize="off"
              placeholder="size(response.items) <= input.limit"
              value={draft.expression}
              onInput={(event) => {
                setDraft({ ...draft, expression: event.currentTarget.value });
              }}
            />
          </label>
          <p class="tags full">
            <button class="primary" disabled={!canSave} onClick={save}>
              Save as confirmed
            </button>
            {replaces && <span class="faint small">The invariant that it replaces is rejected.</span>}
          </p>
        </div>
      </Card>
      <Card title="On stored traffic" about="Tried as you type. Nothing is sent to the API.">
        <Loaded from={attempt ? { data: attempt } : {}}>{(data) => <Result attempt={data} />}</Loaded>
      </Card>
      <Card title="The language" about="CEL. Where a field is absent, the invariant does not apply.">
        <Facts of={REMINDERS.map(([name, example]) => [name, <code>{example}</code>])} />
      </Card>
    </div>
  );
}

function Revision({ api, operations, id }: { api: string; operations: string[]; id: string }) {
  const old = useData<Invariant>(`invariants/${encodeURIComponent(id)}`, { api }, { every: null });
  return (
    <Loaded from={old}>
      {({ operation, status, expression }) => (
        <Form api={api} operations={operations} first={{ operation, status, expression }} replaces={id} />
      )}
    </Loaded>
  );
}

export function Editor({ api: { name: api } }: Scope) {
  const { replaces, operation } = route.value.params;
  const listing = useData<Page<"operations", Operation>>(
    "operations",
    { api },
    { every: null, allPages: true },
  );
  return (
    <>
      <Heading
        title={replaces ? "Edit an invariant" : "Write an invariant"}
        back={["invariants", "Invariants"]}
      />
      <Loaded from={listing}>
        {(page) => {
          const operations = page.operations.map((one) => one.operation);
          const answered = page.operations.find((one) => one.invariants > 0);
          const first = operation ?? answered?.operation ?? operations[0];
          if (replaces) return <Revision api={api} operations={operations} id={replaces} />;
          if (first)
            return (
              <Form
                api={api}
                operations={operations}
                first={{ operation: first, status: null, expression: "" }}
              />
            );
          return (
            <Card>
              <Empty icon="invariants" title="No operation has been tested yet">
                <p>An invariant belongs to an operation, and is tried on its stored answers.</p>
              </Empty>
            </Card>
          );
        }}
      </Loaded>
    </>
  );
}
