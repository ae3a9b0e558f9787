import { SLOW_MS, useData } from "../data/client";
import { capitalised, count, percent } from "../data/format";
import { link, route } from "../data/router";
import type { Invariant, Operation, OracleState, Page } from "../data/types";
import { addressedPaging, bound, type Option, Pager, Search, Segments, Select } from "../parts/controls";
import { Icon } from "../parts/icons";
import { evidenceFor, InvariantBadges, VerdictButtons } from "../parts/invariant_parts";
import { Card, Empty, Heading, Loaded } from "../parts/layout";
import { OperationName, Words } from "../parts/text";
import type { Scope } from "./scope";

const STATES: OracleState[] = ["candidate", "trusted", "confirmed", "rejected"];
const ORDERS = [
  ["operation", "By operation"],
  ["doubt", "Most doubtful first"],
] as const;

type Listing = Page<"invariants", Invariant> & { states: Record<OracleState, number> };

function Row({ invariant }: { invariant: Invariant }) {
  const undecided = invariant.state === "candidate" || invariant.state === "trusted";
  return (
    <li class={`row invariant ${invariant.state}`}>
      <div class="main">
        <a class="whole" href={link(`invariants/${invariant.id}`, { api: invariant.api })}>
          <Words of={invariant} />
        </a>
        <p class="evidence faint small">
          <InvariantBadges invariant={invariant} />
          {evidenceFor(invariant)}
          {undecided && ` · ${percent(invariant.likelihood)} likely`}
        </p>
      </div>
      <code class="expression">{invariant.expression}</code>
      <div class="actions">
        <VerdictButtons invariant={invariant} />
      </div>
    </li>
  );
}

function Groups({ invariants, showApi }: { invariants: Invariant[]; showApi: boolean }) {
  const groups: Invariant[][] = [];
  const placeOf = (one: Invariant | undefined) => one && `${one.api} ${one.operation} ${one.status ?? ""}`;
  for (const invariant of invariants) {
    if (placeOf(groups.at(-1)?.[0]) !== placeOf(invariant)) groups.push([]);
    groups.at(-1)?.push(invariant);
  }
  return (
    <>
      {groups.flatMap((group) => {
        const [first] = group;
        return (
          first && [
            <h2 class="group" key={`h${first.api}${first.id}`}>
              <OperationName name={first.operation} />
              <span class="faint small">
                {first.status ?? "2xx"}
                {showApi && ` · ${first.api}`}
              </span>
            </h2>,
            <ul class="rows" key={first.api + first.id}>
              {group.map((invariant) => (
                <Row key={invariant.id} invariant={invariant} />
              ))}
            </ul>,
          ]
        );
      })}
    </>
  );
}

function NoInvariants({ filtered }: { filtered: boolean }) {
  return filtered ? (
    <Empty icon="search" title="No invariant matches">
      <a href={link("invariants")}>Show all invariants</a>
    </Empty>
  ) : (
    <Empty icon="invariants" title="No invariants yet">
      <p>
        Unrest mines them from successful answers, which takes a few dozen for each operation. You can also
        write your own.
      </p>
    </Empty>
  );
}

export function Invariants({ apis, filter }: Scope) {
  const { q, operation } = route.value.params;
  const order = bound("sort", ORDERS);
  const state = STATES.find((name) => name === route.value.params.state);
  const paging = addressedPaging();
  const listing = useData<Listing>(
    "invariants",
    { ...filter, ...paging.window, q, operation, state, sort: order.value },
    { every: SLOW_MS },
  );
  const operations = useData<Page<"operations", Operation>>("operations", filter, {
    every: null,
    allPages: true,
  });
  const names =
    operations.data?.operations.filter((one) => one.invariants > 0).map((one) => one.operation) ?? [];
  const operationOptions = [...new Set([...names, ...(operation ? [operation] : [])])].map((name): Option => [
    name,
    name,
  ]);
  const stateOptions = STATES.map((name): Option => [
    name,
    `${capitalised(name)} ${count(listing.data?.states[name] ?? 0)}`,
  ]);

  return (
    <>
      <Heading
        title="Invariants"
        about="What every answer is held to. Breaking a trusted one is a warning, and a confirmed one an error."
      >
        <a class="button primary" href={link("invariants/new", { operation })}>
          <Icon name="add" />
          Write one
        </a>
      </Heading>
      <div class="toolbar">
        <Search label="Search invariants" />
        <Select label="Operation" {...bound("operation", [["", "Any operation"], ...operationOptions])} />
        <Select label="Order" {...order} />
        <Segments label="State" {...bound("state", [["", "All"], ...stateOptions])} />
      </div>
      <Card flush>
        <Loaded from={listing}>
          {(page) => (
            <>
              {page.total === 0 && <NoInvariants filtered={[q, operation, state].some(Boolean)} />}
              <Groups invariants={page.invariants} showApi={apis.length > 1} />
              <Pager page={page} paging={paging} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
