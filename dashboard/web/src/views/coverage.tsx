import { useState } from "preact/hooks";

import { SLOW_MS, useData } from "../data/client";
import { NONE, percent, shareOf, titleOf } from "../data/format";
import { go, route } from "../data/router";
import type { Coverage, Criterion, OperationCoverage } from "../data/types";
import { addressedPaging, Pager, Search, Segments } from "../parts/controls";
import { Icon } from "../parts/icons";
import { Card, Empty, Heading, Loaded, Table } from "../parts/layout";
import { Meter, OperationName } from "../parts/text";
import { FeatureMapCard } from "./feature_map";
import type { Scope } from "./scope";

const PARTS = [
  ["", "Criteria"],
  ["features", "Feature map"],
] as const;
// A path belongs to several operations, so it has no column.
const hasColumn = ({ name }: Criterion) => name !== "paths";

function Cell({ criterion: { covered, total } }: { criterion: Criterion }) {
  if (total === 0) return <td class="share faint">{NONE}</td>;
  const tone = covered === total ? "good" : covered === 0 ? "bad" : "warning";
  return (
    <td class="share">
      <span class={`badge ${tone}`}>
        {covered}/{total}
      </span>
    </td>
  );
}

function Row({ covered }: { covered: OperationCoverage }) {
  const [open, setOpen] = useState(false);
  const criteria = covered.criteria.filter(hasColumn);
  return (
    <>
      <tr>
        <th scope="row">
          <button
            class="discloser"
            aria-expanded={open}
            onClick={() => {
              setOpen(!open);
            }}
          >
            <Icon name="more" />
            <OperationName name={covered.operation} />
          </button>
        </th>
        <td class="share faint">{covered.level}</td>
        {criteria.map((criterion) => (
          <Cell criterion={criterion} />
        ))}
      </tr>
      {open && (
        <tr class="gaps">
          <td colSpan={criteria.length + 2}>
            {covered.missing.length === 0 && <p class="faint">Nothing is missing.</p>}
            {covered.missing.map(({ criterion, element, why }) => (
              <p>
                <b>{titleOf(criterion)}:</b> {element} <span class="faint">({why})</span>
              </p>
            ))}
          </td>
        </tr>
      )}
    </>
  );
}

function Totals({ coverage: { criteria, summary } }: { coverage: Coverage }) {
  const sum = (of: "covered" | "total") => criteria.reduce((all, criterion) => all + criterion[of], 0);
  return (
    <Card title={`${percent(shareOf(sum("covered"), sum("total")))} covered`} about={`${summary}.`}>
      <ul class="criteria">
        {criteria.map(({ name, covered, total }) => (
          <li key={name}>
            {titleOf(name)}
            <Meter
              share={shareOf(covered, total)}
              tone={covered === total ? "good" : "accent"}
              label={total === 0 ? NONE : `${covered}/${total}`}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Criteria({ api }: { api: string }) {
  const paging = addressedPaging();
  const coverage = useData<Coverage>(
    "coverage",
    { api, q: route.value.params.q, ...paging.window },
    { every: SLOW_MS },
  );
  return (
    <Loaded from={coverage}>
      {(page) =>
        page.level === null ? (
          <Card>
            <Empty icon="coverage" title="Coverage has not been measured yet">
              <p>A monitor publishes it soon after its first requests, and a run of fuzz when it ends.</p>
            </Empty>
          </Card>
        ) : (
          <>
            <Totals coverage={page} />
            <Card
              title="By operation"
              about="Open one to see what is missing, and why."
              flush
              tools={<Search label="Search operations" />}
            >
              {page.total === 0 ? (
                <Empty icon="search" title="No operation matches" />
              ) : (
                <Table label="Coverage by operation" kind="matrix">
                  <thead>
                    <tr>
                      <th>Operation</th>
                      <th class="share">Level</th>
                      {page.criteria.filter(hasColumn).map(({ name }) => (
                        <th class="share">{name === "operations" ? "Reached" : titleOf(name)}</th>
                      ))}
                    </tr>
                  </thead>
                  <tbody>
                    {page.operations.map((covered) => (
                      <Row key={covered.operation} covered={covered} />
                    ))}
                  </tbody>
                </Table>
              )}
              <Pager page={page} paging={paging} />
            </Card>
          </>
        )
      }
    </Loaded>
  );
}

export function CoverageView({ api: { name: api }, id }: Scope) {
  return (
    <>
      <Heading title="Coverage" about={`What has been tested of ${api}, and what has not.`}>
        <Segments
          label="Part"
          options={PARTS}
          value={id}
          onChoose={(part) => {
            go(`coverage/${part}`);
          }}
        />
      </Heading>
      {id === "features" ? <FeatureMapCard api={api} /> : <Criteria api={api} />}
    </>
  );
}
