import { SLOW_MS, useData } from "../data/client";
import { capitalised, count, decimal, percent, shareOf } from "../data/format";
import type { Gains, Page, Strategy, Traffic } from "../data/types";
import { Chart, chosenRange, RangePicker } from "../parts/chart";
import { Pager, usePaging } from "../parts/controls";
import { Card, Empty, Heading, Loaded, Table } from "../parts/layout";
import { Meter, OperationName } from "../parts/text";
import type { Scope } from "./scope";

const RULES_A_PAGE = 10;

const findsOf = (gains: Gains) => gains.new_coverage + gains.new_faults + gains.novelties;
const yieldOf = (gains: Gains) => (1000 * findsOf(gains)) / gains.tests;

function Strategies({ all }: { all: Strategy[] }) {
  // Those without a summary are chores, such as cleaning up, and compete for nothing.
  const strategies = all
    .filter((one) => one.summary !== null && one.tests > 0)
    .sort((one, other) => yieldOf(other) - yieldOf(one));
  const tests = strategies.reduce((sum, one) => sum + one.tests, 0);
  const best = Math.max(...strategies.map(yieldOf));
  if (tests === 0) return <Empty icon="learning" title="No strategy has had a turn yet" />;
  return (
    <Table label="Strategies">
      <thead>
        <tr>
          <th>Strategy</th>
          <th>Finds in 1,000 tests</th>
          <th>Share of the budget</th>
          <th class="number">Tests</th>
          <th class="number">Faults</th>
          <th class="number">Coverage</th>
          <th class="number">Novelties</th>
        </tr>
      </thead>
      <tbody>
        {strategies.map((one) => (
          <tr key={one.name}>
            <th scope="row">
              <b>{one.name}</b>
              <p class="faint small summary">{capitalised(one.summary ?? "")}</p>
            </th>
            <td>
              <Meter tone="good" share={shareOf(yieldOf(one), best)} label={decimal(yieldOf(one))} />
            </td>
            <td>
              <Meter share={one.tests / tests} />
            </td>
            {[one.tests, one.new_faults, one.new_coverage, one.novelties].map((figure) => (
              <td class="number">{count(figure)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

function Rules({ api }: { api: string }) {
  const paging = usePaging(RULES_A_PAGE);
  const rules = useData<Page<"rules", { operation: string; rule: string }>>("rules", {
    api,
    ...paging.window,
  });
  return (
    <Card title="Rules found" about="Enforced by the API, and missing from its document." flush>
      <Loaded from={rules}>
        {(page) => (
          <>
            {page.total === 0 && (
              <Empty icon="learning" title="No hidden rule so far">
                <p>A rule shows here once it explains the API's refusals and has survived its challenges.</p>
              </Empty>
            )}
            <ul class="rows">
              {page.rules.map(({ operation, rule }) => (
                <li class="row" key={operation + rule}>
                  <div class="main">
                    <OperationName name={operation} />
                    <code class="expression">{rule}</code>
                  </div>
                </li>
              ))}
            </ul>
            <Pager page={page} paging={paging} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Learning({ api: { name: api } }: Scope) {
  const traffic = useData<Traffic>("traffic", { api, range: chosenRange() });
  const strategies = useData<Page<"strategies", Strategy>>("strategies", { api }, { every: SLOW_MS });
  return (
    <>
      <Heading title="Learning" about={`How well Unrest has come to know ${api}.`}>
        <RangePicker />
      </Heading>
      <div class="grid wide-narrow even">
        <Card title="Valid requests" about="Of those that the document allows, how many the API accepted.">
          <Loaded from={traffic}>
            {(data) => (
              <Chart
                label="The share of valid requests"
                traffic={data}
                format={percent}
                top={1}
                series={[
                  {
                    label: "Accepted",
                    colour: "teal",
                    valueOf: (point) => shareOf(point.accepted, point.valid),
                    overall: shareOf(data.total.accepted, data.total.valid),
                  },
                ]}
              />
            )}
          </Loaded>
        </Card>
        <Rules api={api} />
      </div>
      <Card
        title="Which strategy earns its budget"
        about="A find is a test that showed a new fault, new coverage, or a novel field or error."
        flush
      >
        <Loaded from={strategies}>{(page) => <Strategies all={page.strategies} />}</Loaded>
      </Card>
    </>
  );
}
