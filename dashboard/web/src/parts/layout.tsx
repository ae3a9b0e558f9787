import type { ComponentChildren } from "preact";

import type { Loading } from "../data/client";
import { capitalised } from "../data/format";
import { useTitle } from "../data/hooks";
import { link } from "../data/router";
import { Icon, type IconName } from "./icons";
import type { Tone } from "./text";

interface Parent {
  children?: ComponentChildren;
}

interface HeadingProps extends Parent {
  title: string;
  shown?: ComponentChildren; // in place of the title
  about?: ComponentChildren;
  back?: [path: string, label: string];
}

/** Its children are the view's actions. */
export function Heading({ title, shown, about, back, children }: HeadingProps) {
  useTitle(title);
  return (
    <div class="heading">
      {back && (
        <a class="back" href={link(back[0])}>
          <Icon name="back" />
          {back[1]}
        </a>
      )}
      <div class="titles">
        <h1>{shown ?? title}</h1>
        {about && <div class="about">{about}</div>}
      </div>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}

interface CardProps extends Parent {
  title?: string;
  about?: ComponentChildren;
  tools?: ComponentChildren;
  flush?: boolean; // its content reaches the edges
}

export function Card({ title, about, tools, flush, children }: CardProps) {
  return (
    <section class={flush ? "card flush" : "card"}>
      {title && (
        <header>
          <div class="titles">
            <h2>{title}</h2>
            {about && <p class="faint">{about}</p>}
          </div>
          {tools && <div class="actions">{tools}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

export function Empty({ icon, title, children }: Parent & { icon: IconName; title: string }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Notice({ tone, children }: Parent & { tone: Tone }) {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={tone === "good" ? "good" : "bad"} />
      <div>{children}</div>
    </div>
  );
}

export function Tile({
  label,
  value,
  tone = "plain",
  children,
}: Parent & { label: string; value: string; tone?: Tone }) {
  return (
    <div class="card tile">
      <span class="faint">{label}</span>
      <strong class={tone}>{value}</strong>
      <span class="faint">{children}</span>
    </div>
  );
}

export function Facts({ of }: { of: [name: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {of.map(
        ([name, value]) =>
          value !== false && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** What is wider than a phone scrolls by itself, and takes the focus so that keys can scroll it. */
export function Table({ label, kind = "", children }: Parent & { label: string; kind?: string }) {
  return (
    <div class="scroller" role="group" aria-label={label} tabIndex={0}>
      <table class={kind}>{children}</table>
    </div>
  );
}

export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children: (data: Data) => ComponentChildren;
}) {
  if (from.data !== undefined) return <>{children(from.data)}</>;
  if (!from.error) return <div class="loading" role="status" aria-label="Loading" />;
  return (
    <Empty icon="bad" title={from.error.status === 404 ? "Not found" : "This could not be loaded"}>
      <p>{capitalised(from.error.message)}.</p>
    </Empty>
  );
}
