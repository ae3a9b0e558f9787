import type { ComponentChildren } from "preact";

import { ago, moment, NONE, percent } from "../data/format";
import type { Invariant } from "../data/types";

export type Tone = "plain" | "good" | "warning" | "bad" | "accent";

// Every state, grade, severity and event has one colour, wherever it is shown.
const TONES: Partial<Record<string, Tone>> = {
  ...named("good", "healthy", "running", "fixed", "resolved", "confirmed", "recovered"),
  ...named("warning", "warning", "degraded", "flaky", "paused", "waiting", "restarting", "changed"),
  ...named("bad", "error", "down", "crashing", "opened", "reopened", "regressed", "broken", "undelivered"),
  ...named("accent", "trusted", "starting"),
};

function named(tone: Tone, ...words: string[]): Record<string, Tone> {
  return Object.fromEntries(words.map((word) => [word, tone]));
}

export function toneOf(word: string): Tone {
  return TONES[word] ?? "plain";
}

export function Badge({
  word,
  tone,
  children,
}: {
  word?: string;
  tone?: Tone;
  children?: ComponentChildren;
}) {
  return <span class={`badge ${tone ?? toneOf(word ?? "")}`}>{children ?? word}</span>;
}

export function Status({ code }: { code: number }) {
  const tone = code === 0 || code >= 500 ? "bad" : code >= 400 ? "warning" : "good";
  return <Badge tone={tone}>{code === 0 ? "no answer" : code}</Badge>;
}

/** "GET /pets/{id}", or a method and a URL. */
export function OperationName({ name }: { name: string }) {
  const [method = "", ...path] = name.split(" ");
  return (
    <span class="operation">
      <span class="method" data-method={method}>
        {method}
      </span>{" "}
      {path
        .join(" ")
        .split(/(?=[/?&])/)
        .map((piece, index) => [index > 0 && <wbr />, piece])}
    </span>
  );
}

export function Time({ at }: { at: string | null }) {
  if (at === null) return <>{NONE}</>;
  return (
    <time dateTime={at} title={moment(at)}>
      {ago(at)}
    </time>
  );
}

/** An invariant in English. What stands between backticks is a name or a value. */
export function Words({ of }: { of: Pick<Invariant, "words" | "expression"> }) {
  const pieces = of.words ? of.words.split("`") : ["", of.expression];
  return (
    <span class="words">
      {pieces.map((piece, index) => (index % 2 === 1 ? <code>{piece}</code> : piece))}
    </span>
  );
}

export function Meter({
  share,
  tone = "accent",
  label,
}: {
  share: number | null;
  tone?: Tone;
  label?: string;
}) {
  return (
    <span class="meter">
      <span class="track">
        <span class={`fill ${tone}`} style={{ width: `${(share ?? 0) * 100}%` }} />
      </span>
      <span class="figure">{label ?? percent(share)}</span>
    </span>
  );
}
