import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { isWhole, layOut, type Line, placesIn, remarksOn } from "../data/answer";
import { counted } from "../data/format";
import type { HttpRequest } from "../data/types";
import { OperationName } from "./text";

function kindOf(value: string): string {
  return value.startsWith('"') ? "string" : /^[{}[\]]/.test(value) ? "" : "constant";
}

function BodyLine({ line, remark, named }: { line: Line; remark: string | undefined; named: boolean }) {
  const content = (
    <>
      {line.key && <span class="key">{line.key}: </span>}
      <span class={kindOf(line.value)}>{line.value}</span>
    </>
  );
  return (
    <span class={remark !== undefined ? "line blamed" : named ? "line named" : "line"}>
      {"  ".repeat(line.depth)}
      {remark === undefined ? content : <mark>{content}</mark>}
      {line.comma && ","}
      {remark && <em class="remark">{remark}</em>}
      {"\n"}
    </span>
  );
}

interface BodyProps {
  text: string;
  blame?: string; // a message that may name the wrong values
  marks?: string[]; // their pointers, where they are known
  about?: string; // an expression, whose fields are to stand out
}

/** A body as text, laid out if it is JSON, and scrolled to its first wrong value. */
export function Body({ text, blame = "", marks = [], about = "" }: BodyProps) {
  const block = useRef<HTMLPreElement>(null);
  const lines = useMemo(() => layOut(text), [text]);
  const places = marks.length > 0 ? marks : placesIn(blame);
  const remarks = remarksOn(lines ?? [], places, blame);
  const fields = about.match(/(?<=\.)\w+(?![\w(])/g)?.map((name) => `"${name}"`) ?? [];
  const isCut = lines !== null && !isWhole(lines);
  useLayoutEffect(() => {
    const blamed = block.current?.querySelector<HTMLElement>(remarks.size > 0 ? ".blamed" : ".named");
    if (blamed) block.current?.scrollTo(0, blamed.offsetTop - block.current.clientHeight / 3);
  }, [text, blame, about]);

  if (text === "") return <p class="faint">No body.</p>;
  return (
    <>
      <pre class="body" ref={block} tabIndex={0}>
        {lines?.map((line) => (
          <BodyLine
            line={line}
            named={fields.includes(line.key) && !/^[{[]$/.test(line.value)}
            remark={line.pointer === null ? undefined : remarks.get(line.pointer)}
          />
        )) ?? text}
      </pre>
      {isCut && (
        <p class="faint small">
          This is only the start of the body
          {places.length > 0 && remarks.size === 0 && ", and the wrong value lies further on"}.
        </p>
      )}
    </>
  );
}

export function RequestLine({ request }: { request: HttpRequest }) {
  return <OperationName name={`${request.method} ${request.url.replace(/^https?:\/\/[^/]*/, "")}`} />;
}

export function HeaderLines({ headers }: { headers: Record<string, string> }) {
  return (
    <pre class="body" tabIndex={0}>
      {Object.entries(headers).map(([name, value]) => `${name}: ${value}\n`)}
    </pre>
  );
}

export function RequestDetails({ request }: { request: HttpRequest }) {
  const headers = Object.keys(request.headers);
  return (
    <>
      {request.body && <Body text={request.body} />}
      {request.body_base64 !== undefined && (
        <p class="faint">A binary body, which the curl line has in full.</p>
      )}
      {request.captures?.map(({ pointer, value }) => (
        <p class="faint small">
          Later steps use {pointer ? <code>{pointer}</code> : "the Location"} of its answer, which was{" "}
          <code>{value}</code>.
        </p>
      ))}
      {headers.length > 0 && (
        <details class="small">
          <summary>{counted(headers.length, "header")}</summary>
          <HeaderLines headers={request.headers} />
        </details>
      )}
    </>
  );
}
