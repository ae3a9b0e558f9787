import { useEffect, useRef, useState } from "preact/hooks";

import { count } from "../data/format";
import { useShortcuts } from "../data/hooks";
import { refine, route } from "../data/router";
import type { Paged } from "../data/types";
import { Icon } from "./icons";
import { tell } from "./toast";

const TYPING_PAUSE_MS = 150;
const LONGEST_SEARCH = 500;
export const PAGE_SIZE = 50;

export type Option = readonly [value: string, label: string];

interface ChoiceProps {
  label: string;
  value: string;
  options: readonly Option[];
  onChoose: (value: string) => void;
}

export function Select({ label, value, options, onChoose }: ChoiceProps) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => {
        onChoose(event.currentTarget.value);
      }}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments({ label, value, options, onChoose }: ChoiceProps) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={option}
          aria-pressed={option === value}
          onClick={() => {
            onChoose(option);
          }}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

/** Binds a choice to a parameter of the view's address. The first option is the usual one. */
export function bound(name: string, options: readonly Option[]): Omit<ChoiceProps, "label"> {
  const usual = options[0]?.[0] ?? "";
  const given = route.value.params[name];
  return {
    options,
    value: options.find(([option]) => option === given)?.[0] ?? usual,
    onChoose: (value) => {
      refine({ [name]: value === usual ? null : value });
    },
  };
}

/** Sets the parameter `q`. */
export function Search({ label }: { label: string }) {
  const sought = route.value.params.q ?? "";
  const [text, setText] = useState(sought);
  const input = useRef<HTMLInputElement>(null);
  useShortcuts({ "/": () => input.current?.focus() });
  useEffect(() => {
    if (document.activeElement !== input.current) setText(sought);
  }, [sought]);
  useEffect(() => {
    const timer = setTimeout(() => {
      if (text !== (route.value.params.q ?? "")) refine({ q: text });
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
    };
  }, [text]);
  return (
    <label class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={LONGEST_SEARCH}
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
        }}
      />
      <kbd aria-hidden="true">/</kbd>
    </label>
  );
}

export interface Paging {
  window: { offset: number; limit: number };
  turnTo: (offset: number) => void;
}

/** For a view's main list, whose page is part of its address. */
export function addressedPaging(limit = PAGE_SIZE): Paging {
  return {
    window: { offset: Math.max(Math.floor(Number(route.value.params.offset)) || 0, 0), limit },
    turnTo: (offset) => {
      refine({ offset: offset || null });
    },
  };
}

export function usePaging(limit: number): Paging {
  const [offset, turnTo] = useState(0);
  return { window: { offset, limit }, turnTo };
}

export function Pager({ page, paging }: { page: Paged; paging: Paging }) {
  const { offset, limit } = paging.window;
  const bar = useRef<HTMLDivElement>(null);
  // The list may have shrunk, or the address may be an old one.
  useEffect(() => {
    if (offset > 0 && page.total !== undefined && offset >= page.total) paging.turnTo(0);
  }, [offset, page.total]);
  if (offset === 0 && page.next === null) return null;

  const turnBy = (items: number) => () => {
    paging.turnTo(Math.max(offset + items, 0));
    const card = bar.current?.closest(".card");
    if (card && card.getBoundingClientRect().top < 0) card.scrollIntoView();
  };
  return (
    <div class="pager" ref={bar}>
      <span class="faint">
        {page.total !== undefined &&
          `${count(offset + 1)}–${count(Math.min(offset + limit, page.total))} of ${count(page.total)}`}
      </span>
      <button disabled={offset === 0} onClick={turnBy(-limit)}>
        Previous
      </button>
      <button disabled={page.next === null} onClick={turnBy(limit)}>
        Next
      </button>
    </div>
  );
}

/** A command, with a button that copies it. */
export function Command({ label, text }: { label: string; text: string }) {
  const block = useRef<HTMLPreElement>(null);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      tell({ text: "Copied." });
    } catch {
      // A page served by plain HTTP to another machine has no clipboard.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      tell({ text: "Selected. Copy it with your keyboard or menu." });
    }
  };
  return (
    <div class="command">
      <pre ref={block} tabIndex={0}>
        {text}
      </pre>
      <button aria-label={`Copy ${label}`} onClick={() => void copy()}>
        <Icon name="copy" />
        Copy
      </button>
    </div>
  );
}
