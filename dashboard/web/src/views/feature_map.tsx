import { useData } from "../data/client";
import { briefCount, count, counted } from "../data/format";
import type { FeatureMap } from "../data/types";
import { addressedPaging, bound, Pager, Select } from "../parts/controls";
import { Card, Empty, Loaded, Table } from "../parts/layout";
import { OperationName } from "../parts/text";

const COLUMNS = [
  ["status", "Status"],
  ["strategy", "Strategy"],
  ["validity", "Validity"],
  ["latency", "Latency"],
  ["size", "Answer size"],
  ["inputs", "Number of inputs"],
] as const;
const ROWS = [["operation", "Operation"], ...COLUMNS] as const;
// Any darker, and a cell's figure would be hard to read.
const SHADES = { least: 10, range: 38 };

function Cell({ tests, failures, most }: { tests: number; failures: number; most: number }) {
  if (tests === 0 && failures === 0) {
    return (
      <td class="untested">
        <span class="unseen">no tests</span>
      </td>
    );
  }
  const shade = SHADES.least + (SHADES.range * Math.log1p(tests)) / Math.log1p(most);
  return (
    <td
      class={failures > 0 ? "failing" : ""}
      style={{ "--shade": `${shade}%` }}
      title={`${counted(tests, "test")}, ${count(failures)} failed`}
    >
      {briefCount(tests)}
      {failures > 0 && <b>{briefCount(failures)} failed</b>}
    </td>
  );
}

function Grid({ map, rowName }: { map: FeatureMap; rowName: string }) {
  const most = Math.max(1, ...map.rows.flatMap((row) => row.tests));
  return (
    <Table label="Feature map" kind="heat">
      <thead>
        <tr>
          <th>{rowName}</th>
          {map.columns.map((label) => (
            <th>{label}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {map.rows.map(({ label, tests, failures }) => (
          <tr key={label}>
            <th scope="row">{label.includes(" /") ? <OperationName name={label} /> : label}</th>
            {tests.map((figure, column) => (
              <Cell tests={figure} failures={failures[column] ?? 0} most={most} />
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function FeatureMapCard({ api }: { api: string }) {
  const rows = bound("rows", ROWS);
  const columns = bound("columns", COLUMNS);
  const paging = addressedPaging();
  const map = useData<FeatureMap>("features", {
    api,
    rows: rows.value,
    columns: columns.value,
    ...paging.window,
  });
  const tools = (
    <>
      <Select label="Rows" {...rows} />
      <span class="faint">by</span>
      <Select label="Columns" {...columns} />
    </>
  );
  return (
    <Card
      title="Where tests and failures fall"
      about="An empty cell is a combination that has never occurred."
      flush
      tools={tools}
    >
      <Loaded from={map}>
        {(page) =>
          page.filled === 0 ? (
            <Empty icon="coverage" title="No tests yet">
              <p>Each request lands in one cell of this grid.</p>
            </Empty>
          ) : (
            <>
              <p class="legend heat">
                <span>
                  <i /> Tests
                </span>
                <span>
                  <i class="failing" /> With failures
                </span>
                <span>
                  <i class="untested" /> Empty: {count((page.total ?? 0) * page.columns.length - page.filled)}{" "}
                  of {counted((page.total ?? 0) * page.columns.length, "cell")}
                </span>
              </p>
              <Grid map={page} rowName={ROWS.find(([name]) => name === rows.value)?.[1] ?? ""} />
              <Pager page={page} paging={paging} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
