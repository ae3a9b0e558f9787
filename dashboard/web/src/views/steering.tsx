import { useEffect, useState } from "preact/hooks";

import { change, SLOW_MS, useData } from "../data/client";
import { count, decimal } from "../data/format";
import { route } from "../data/router";
import type { Gains, Operation, Page, Steering, Strategy, Weights } from "../data/types";
import { addressedPaging, bound, Pager, Search, Segments, Select } from "../parts/controls";
import { Card, Empty, Heading, Loaded, Notice, Table } from "../parts/layout";
import { Scatter } from "../parts/scatter";
import { OperationName } from "../parts/text";
import { report } from "../parts/toast";
import type { Scope } from "./scope";

const STOPS = [0, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10];
const USUAL: Weights = { coverage: 1, faults: 1, novelty: 1 };
const AIMS: [keyof Weights, string, string][] = [
  ["coverage", "Coverage", "A status or an accepted input not seen before"],
  ["faults", "Faults", "A failure with a new cause"],
  ["novelty", "Novelty", "A new field in an answer, or a new error text"],
];
const SUBJECTS = [
  ["operations", "Operations"],
  ["strategies", "Strategies"],
] as const;
const MEASURES = [
  ["weighted", "Weighted finds"],
  ...AIMS.map(([name, label]) => [name, label] as const),
] as const;

function save(api: string, weights: Partial<Steering>): Promise<boolean> {
  return report(
    change("PATCH", "steering", { api }, weights),
    "Saved. Running testers follow within seconds.",
  );
}

function Slider({
  label,
  weight,
  onSave,
}: {
  label: string;
  weight: number;
  onSave: (weight: number) => Promise<boolean>;
}) {
  const [shown, setShown] = useState(weight);
  useEffect(() => {
    setShown(weight);
  }, [weight]);
  const weightOf = (input: HTMLInputElement) => STOPS[input.valueAsNumber] ?? 1;
  return (
    <span class={shown === 1 ? "slider" : "slider moved"}>
      <input
        type="range"
        min={0}
        max={STOPS.length - 1}
        value={STOPS.findIndex((stop) => stop >= shown)}
        aria-label={`Weight of ${label}`}
        aria-valuetext={`${decimal(shown)} times`}
        onInput={(event) => {
          setShown(weightOf(event.currentTarget));
        }}
        onChange={(event) => {
          void onSave(weightOf(event.currentTarget)).then((saved) => {
            if (!saved) setShown(weight);
          });
        }}
      />
      <b>×{decimal(shown)}</b>
    </span>
  );
}

function TradeOff({ api, weights }: { api: string; weights: Weights }) {
  const subject = bound("plot", SUBJECTS);
  const measure = bound("gain", MEASURES);
  const listing = useData<Partial<{ operations: Operation[]; strategies: Strategy[] }>>(
    subject.value,
    { api },
    { every: SLOW_MS, allPages: true },
  );
  const weightOf = (aim: keyof Weights) =>
    measure.value === "weighted" ? weights[aim] : Number(measure.value === aim);
  const dotOf = (name: string, gains: Gains) => ({
    name,
    cost: gains.tests,
    gain:
      gains.new_coverage * weightOf("coverage") +
      gains.new_faults * weightOf("faults") +
      gains.novelties * weightOf("novelty"),
  });
  const tools = (
    <>
      <Segments label="What to plot" {...subject} />
      <Select label="Gain" {...measure} />
    </>
  );
  return (
    <Card title="The trade-off" tools={tools}>
      <Loaded from={listing}>
        {({ operations = [], strategies = [] }) => {
          const dots = [
            ...operations.map((one) => dotOf(one.operation, one)),
            ...strategies.filter((one) => one.summary !== null).map((one) => dotOf(one.name, one)),
          ].filter((dot) => dot.cost > 0);
          if (dots.length > 0)
            return (
              <Scatter dots={dots} gainName={MEASURES.find(([name]) => name === measure.value)?.[1] ?? ""} />
            );
          return (
            <Empty icon="steering" title="No tests yet">
              <p>This will show what each operation has gained, against the tests that it took.</p>
            </Empty>
          );
        }}
      </Loaded>
    </Card>
  );
}

function OperationWeights({ api }: { api: string }) {
  const paging = addressedPaging();
  const listing = useData<Page<"operations", Operation>>(
    "operations",
    { api, q: route.value.params.q, ...paging.window },
    { every: SLOW_MS },
  );
  return (
    <Card
      title="Operations"
      about="A weight multiplies an operation's share of the requests."
      flush
      tools={<Search label="Search operations" />}
    >
      <Loaded from={listing}>
        {(page) =>
          page.total === 0 ? (
            <Empty
              icon="search"
              title={route.value.params.q ? "No operation matches" : "No operation has been tested yet"}
            />
          ) : (
            <>
              <Table label="Weights of operations">
                <thead>
                  <tr>
                    <th>Operation</th>
                    <th>Weight</th>
                    {["Tests", "Faults", "Coverage", "Novelties"].map((name) => (
                      <th class="number">{name}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {page.operations.map((one) => (
                    <tr key={one.operation}>
                      <th scope="row">
                        <OperationName name={one.operation} />
                      </th>
                      <td>
                        <Slider
                          label={one.operation}
                          weight={one.weight}
                          onSave={(weight) => save(api, { operations: { [one.operation]: weight } })}
                        />
                      </td>
                      {[one.tests, one.new_faults, one.new_coverage, one.novelties].map((figure) => (
                        <td class="number">{count(figure)}</td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </Table>
              <Pager page={page} paging={paging} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

export function SteeringView({ api: { name: api, bots } }: Scope) {
  const steering = useData<Steering>("steering", { api }, { every: SLOW_MS });
  const moved = Object.keys(steering.data?.operations ?? {});
  const isUsual = moved.length === 0 && AIMS.every(([aim]) => (steering.data?.[aim] ?? 1) === 1);
  return (
    <>
      <Heading title="Steering" about={`What the testers of ${api} spend their requests on.`}>
        <button
          disabled={isUsual}
          onClick={() =>
            void save(api, { ...USUAL, operations: Object.fromEntries(moved.map((name) => [name, 1])) })
          }
        >
          Reset all weights
        </button>
      </Heading>
      {bots.held === 0 && (
        <Notice tone="plain">
          No monitor is watching this API. Its testers will take these weights when one does.
        </Notice>
      )}
      <Loaded from={steering}>
        {(weights) => (
          <div class="grid narrow-wide even">
            <Card title="What a find is worth" about="Testers go on with whatever earns most.">
              <div class="aims">
                {AIMS.map(([aim, label, meaning]) => (
                  <div key={aim}>
                    <b>{label}</b>
                    <p class="faint small">{meaning}</p>
                    <Slider
                      label={aim}
                      weight={weights[aim]}
                      onSave={(weight) => save(api, { [aim]: weight })}
                    />
                  </div>
                ))}
              </div>
            </Card>
            <TradeOff api={api} weights={weights} />
          </div>
        )}
      </Loaded>
      <OperationWeights api={api} />
    </>
  );
}
