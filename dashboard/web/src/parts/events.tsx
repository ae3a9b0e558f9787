import { useData } from "../data/client";
import { counted } from "../data/format";
import { link, type Params } from "../data/router";
import type { ApiEvent, Page } from "../data/types";
import { Pager, usePaging } from "./controls";
import { Loaded } from "./layout";
import { Time, toneOf } from "./text";

const EVENTS_A_PAGE = 8;
const DIFFERENCES_SHOWN_AT_ONCE = 5;
const SUBJECTS: Partial<Record<string, string>> = {
  health: "The API is",
  document: "The document",
  alert: "Alert:",
};

function Differences({ text }: { text: string }) {
  const differences = text.split("\n").filter(Boolean);
  return (
    <details open={differences.length <= DIFFERENCES_SHOWN_AT_ONCE}>
      <summary>{counted(differences.length, "difference")}</summary>
      <pre class="body" tabIndex={0}>
        {differences.join("\n")}
      </pre>
    </details>
  );
}

function Entry({ event, named, showApi }: { event: ApiEvent; named: boolean; showApi: boolean }) {
  const { api, kind, subject, what, text } = event;
  // A fault is confirmed when it recurs, which is no good news.
  const tone = kind === "fault" && what === "confirmed" ? "bad" : toneOf(what.split(".").at(-1) ?? "");
  return (
    <li>
      <i class={`dot ${tone}`} />
      <div>
        <p class="what">
          <span class="sentence">
            {named && kind === "fault" && <a href={link(`faults/${subject}`, { api })}>Fault {subject}</a>}
            {SUBJECTS[kind]} <b>{what.replace(".", " ")}</b>
          </span>
          <span class="faint small">
            {showApi && `${api} · `}
            <Time at={event.time} />
          </span>
        </p>
        {text && (kind === "document" ? <Differences text={text} /> : <p class="faint clamped">{text}</p>)}
      </div>
    </li>
  );
}

/** The events that `filter` picks, the latest first. */
export function Timeline({
  filter,
  none,
  showApi = false,
}: {
  filter: Params;
  none: string;
  showApi?: boolean;
}) {
  const paging = usePaging(EVENTS_A_PAGE);
  const events = useData<Page<"events", ApiEvent>>("events", { ...filter, ...paging.window });
  return (
    <Loaded from={events}>
      {(page) => (
        <>
          {page.events.length === 0 && <p class="faint">{none}</p>}
          <ol class="timeline">
            {page.events.map((event) => (
              <Entry
                key={event.time + event.subject + event.what}
                event={event}
                named={!filter.subject}
                showApi={showApi}
              />
            ))}
          </ol>
          <Pager page={page} paging={paging} />
        </>
      )}
    </Loaded>
  );
}
