import { useData } from "../data/client";
import { link, route } from "../data/router";
import type { Fault, Page } from "../data/types";
import { addressedPaging, bound, Pager, Search, Segments, Select } from "../parts/controls";
import { FaultRow } from "../parts/fault_parts";
import { Card, Empty, Heading, Loaded } from "../parts/layout";
import type { Scope } from "./scope";

const STATES = [
  ["active", "Open"],
  ["regressed", "Regressed"],
  ["flaky", "Flaky"],
  ["muted", "Muted"],
  ["fixed", "Fixed"],
  ["all", "All"],
] as const;
const SEVERITIES = [
  ["", "Any severity"],
  ["error", "Errors"],
  ["warning", "Warnings"],
] as const;

function NoFaults({ filtered }: { filtered: boolean }) {
  return filtered ? (
    <Empty icon="search" title="No fault matches">
      <a href={link("faults", { state: "all" })}>Show all faults</a>
    </Empty>
  ) : (
    <Empty icon="good" title="No open faults">
      <p>When an answer fails a check, it shows here with the shortest way to reproduce it.</p>
    </Empty>
  );
}

export function Faults({ apis, filter }: Scope) {
  const { q, check } = route.value.params;
  const state = bound("state", STATES);
  const severity = bound("severity", SEVERITIES);
  const paging = addressedPaging();
  const faults = useData<Page<"faults", Fault> & { checks: string[] }>("faults", {
    ...filter,
    ...paging.window,
    q,
    check,
    state: state.value,
    severity: severity.value,
    fold: true,
  });
  const checks = [...new Set([...(faults.data?.checks ?? []), ...(check ? [check] : [])])];

  return (
    <>
      <Heading title="Faults" about="Each cause once, and how to reproduce it." />
      <div class="toolbar">
        <Search label="Search faults" />
        <Segments label="State" {...state} />
        <Select label="Severity" {...severity} />
        <Select
          label="Check"
          {...bound("check", [["", "Any check"], ...checks.map((name) => [name, name] as const)])}
        />
      </div>
      <Card flush>
        <Loaded from={faults}>
          {(page) => (
            <>
              {page.total === 0 && (
                <NoFaults filtered={[q, check, severity.value, state.value !== "active"].some(Boolean)} />
              )}
              <ul class="rows">
                {page.faults.map((fault) => (
                  <FaultRow key={fault.api + fault.id} fault={fault} showApi={apis.length > 1} />
                ))}
              </ul>
              <Pager page={page} paging={paging} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}
