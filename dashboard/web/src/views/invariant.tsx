import { useData } from "../data/client";
import { counted } from "../data/format";
import { link } from "../data/router";
import type { InvariantDetail, OracleState } from "../data/types";
import { Breach } from "../parts/fault_parts";
import { Icon } from "../parts/icons";
import { InvariantBadges, TrialResult, VerdictButtons } from "../parts/invariant_parts";
import { Card, Facts, Heading, Loaded } from "../parts/layout";
import { Meter, OperationName, Words } from "../parts/text";
import type { Scope } from "./scope";

const MEANINGS: Record<OracleState, string> = {
  candidate: "Short of evidence, so it is not enforced",
  trusted: "Breaking it is a warning",
  confirmed: "Breaking it is an error",
  rejected: "Never enforced",
};

function Shown({ invariant }: { invariant: InvariantDetail }) {
  const { id, api, operation, state, kind } = invariant;
  return (
    <>
      <Heading
        title={`Invariant ${id}`}
        back={["invariants", "Invariants"]}
        shown={
          <span class="tags">
            <OperationName name={operation} />
            <InvariantBadges invariant={invariant} />
          </span>
        }
      >
        <VerdictButtons invariant={invariant} />
        <a class="button" href={link("invariants/new", { api, replaces: id })}>
          <Icon name="edit" />
          Edit
        </a>
      </Heading>
      <div class="grid with-side">
        <div class="stack">
          <div class="card statement">
            <p class="lead">
              <Words of={invariant} />
            </p>
            <code class="expression">{invariant.expression}</code>
          </div>
          {invariant.has_fault && <Breach invariant={invariant} />}
          <Card title="On stored traffic">
            <TrialResult trial={invariant.trial} expression={invariant.expression} />
          </Card>
        </div>
        <Card title="Details">
          <Facts
            of={[
              ["Id", <code>{id}</code>],
              ["API", api],
              ["Status", invariant.status ?? "any 2xx"],
              ["Effect", MEANINGS[state]],
              ["Kind", kind || "written by a person"],
              ["Support", kind !== "" && counted(invariant.support, "distinct request")],
              ["Survived", kind !== "" && counted(invariant.challenges, "challenge")],
              [
                "Likelihood",
                (state === "candidate" || state === "trusted") && <Meter share={invariant.likelihood} />,
              ],
              ["Others", <a href={link("invariants", { api, operation })}>Of this operation</a>],
            ]}
          />
        </Card>
      </div>
    </>
  );
}

export function InvariantView({ id, filter }: Scope) {
  const invariant = useData<InvariantDetail>(`invariants/${encodeURIComponent(id)}`, filter, { every: null });
  return (
    <>
      {!invariant.data && invariant.error && (
        <Heading title="Invariant" back={["invariants", "Invariants"]} />
      )}
      <Loaded from={invariant}>{(data) => <Shown invariant={data} />}</Loaded>
    </>
  );
}
