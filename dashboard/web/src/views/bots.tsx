import { useState } from "preact/hooks";

import { change, useData } from "../data/client";
import { capitalised, counted, duration, moment, secondsSince } from "../data/format";
import type { ApiEvent, Bot, Page } from "../data/types";
import { addressedPaging, Command, Pager, usePaging } from "../parts/controls";
import { Icon } from "../parts/icons";
import { Card, Empty, Heading, Loaded, Notice } from "../parts/layout";
import { Badge, toneOf } from "../parts/text";
import { report } from "../parts/toast";
import type { Scope } from "./scope";

const LINES_A_PAGE = 20;
// An order is followed within a second or two, and people watch for it.
const EAGER_MS = 1000;
const TOLD = { run: "run now", pause: "pause", resume: "resume", stop: "stop", start: "start" };

function OrderButton({
  bot,
  action,
  disabled = false,
}: {
  bot: Bot;
  action: keyof typeof TOLD;
  disabled?: boolean;
}) {
  const label = capitalised(TOLD[action]);
  const send = () => change("POST", `bots/${encodeURIComponent(bot.name)}/${action}`, { api: bot.api });
  const told = `Told ${bot.name} to ${TOLD[action]}${bot.held ? "" : ", for when a monitor runs"}.`;
  return (
    <button
      aria-label={`${label}: ${bot.name}`}
      disabled={disabled}
      onClick={() => void report(send(), told)}
    >
      {label}
    </button>
  );
}

function Log({ bot }: { bot: Bot }) {
  const paging = usePaging(LINES_A_PAGE);
  const log = useData<Page<"events", ApiEvent>>("events", {
    api: bot.api,
    kind: "log",
    subject: bot.name,
    ...paging.window,
  });
  return (
    <div class="log">
      <Loaded from={log}>
        {(page) => (
          <>
            {page.events.length === 0 && <p class="faint">It has logged nothing.</p>}
            {page.events.map(({ time, what, text }) => (
              <p>
                <time class="faint" dateTime={time}>
                  {moment(time)}
                </time>
                <span class={toneOf(what)}>{what === "info" ? text : `${what}: ${text}`}</span>
              </p>
            ))}
            <Pager page={page} paging={paging} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function Row({ bot, showApi }: { bot: Bot; showApi: boolean }) {
  const [open, setOpen] = useState(false);
  const facts = [
    showApi && bot.api,
    bot.kind !== bot.name && bot.kind,
    bot.since !== null && `${bot.state} for ${duration(Math.max(secondsSince(bot.since), 0))}`,
    counted(bot.restarts, "restart"),
    bot.pid !== null && `pid ${bot.pid}`,
  ];
  return (
    <li class="row bot">
      <div class="main">
        <p class="tags">
          <b>{bot.name}</b>
          <Badge word={bot.state} />
          {bot.activity.replace(/\d{4}-[\d-]+T[\d:]+Z/g, (time) => moment(time))}
        </p>
        <p class="faint small">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <div class="actions">
        {bot.kind === "tester" && <OrderButton bot={bot} action="run" disabled={bot.orders !== "work"} />}
        <OrderButton
          bot={bot}
          action={bot.orders === "pause" ? "resume" : "pause"}
          disabled={bot.orders === "stop"}
        />
        <OrderButton bot={bot} action={bot.orders === "stop" ? "start" : "stop"} />
        <button
          class="discloser"
          aria-label={`Log: ${bot.name}`}
          aria-expanded={open}
          onClick={() => {
            setOpen(!open);
          }}
        >
          <Icon name="more" />
          Log
        </button>
      </div>
      {open && <Log bot={bot} />}
    </li>
  );
}

export function Bots({ apis, filter }: Scope) {
  const paging = addressedPaging();
  const bots = useData<Page<"bots", Bot>>("bots", { ...filter, ...paging.window }, { every: EAGER_MS });
  return (
    <>
      <Heading
        title="Bots"
        about="Testers send the requests. The others clean up, mine, measure and report."
      />
      {apis.some((api) => api.bots.total > 0) && apis.every((api) => api.bots.held === 0) && (
        <Notice tone="warning">No monitor is running. Orders are kept until one starts.</Notice>
      )}
      <Card flush>
        <Loaded from={bots}>
          {(page) => (
            <>
              {page.total === 0 && (
                <Empty icon="bots" title="No bots">
                  <p>Bots run under the monitor, which tests without pause and serves this page too.</p>
                  <Command label="the command" text="unrest monitor unrest.yaml" />
                </Empty>
              )}
              <ul class="rows">
                {page.bots.map((bot) => (
                  <Row key={bot.api + bot.name} bot={bot} showApi={apis.length > 1} />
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
