import { useRef, useState } from "preact/hooks";

import { briefCount, counted, decimal } from "../data/format";
import { useWidth } from "../data/hooks";

const HEIGHT = 320;
const MARGIN = { left: 48, right: 20, top: 24, bottom: 44 };
const LABEL = { character: 6.7, height: 14, gap: 10 };
const MOST_LABELS = 6;

export interface Dot {
  name: string;
  cost: number; // tests, at least one
  gain: number;
}

/** Those that no other beats, by gaining as much from fewer tests. The cheapest first. */
function frontOf(dots: Dot[]): Dot[] {
  let best = 0;
  return [...dots]
    .sort((one, other) => one.cost - other.cost || other.gain - one.gain)
    .filter(({ gain }) => gain > best && (best = gain) > 0);
}

function roundTicks(most: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(most / 4));
  const step = [1, 2, 5, 10].map((factor) => factor * unit).find((size) => size * 5 >= most) ?? unit;
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
}

/** 1, 2, 5, 10…, or only the powers of ten over a wide range, from below the least to above the most. */
function logTicks(least: number, most: number): number[] {
  const factors = most / least > 100 ? [1] : [1, 2, 5];
  const all = Array.from({ length: 12 }, (_, power) => factors.map((factor) => factor * 10 ** power)).flat();
  return all.filter((_, at) => (all[at + 1] ?? Infinity) > least && (all[at - 1] ?? 0) <= most);
}

function scalesFor(dots: Dot[], width: number) {
  const costs = dots.map((dot) => dot.cost);
  const across = logTicks(Math.min(...costs), Math.max(...costs));
  const up = roundTicks(Math.max(...dots.map((dot) => dot.gain)) || 1);
  const [first = 1, last = 10, top = 1] = [across[0], across.at(-1), up.at(-1)];
  return {
    across,
    up,
    x: (cost: number) =>
      MARGIN.left + (Math.log(cost / first) / Math.log(last / first)) * (width - MARGIN.left - MARGIN.right),
    y: (gain: number) => HEIGHT - MARGIN.bottom - (gain / top) * (HEIGHT - MARGIN.top - MARGIN.bottom),
  };
}

// Each label stands above its dot and mostly to the left, where the front has no others, unless one is there.
function labelsFor(front: Dot[], { x, y }: ReturnType<typeof scalesFor>) {
  const labels: { name: string; left: number; right: number; base: number }[] = [];
  for (const { name, cost, gain } of [...front].reverse()) {
    const length = name.length * LABEL.character;
    const left = Math.max(x(cost) - length + LABEL.gap, MARGIN.left + 2);
    const label = { name, left, right: left + length, base: y(gain) - LABEL.gap };
    const collides = labels.some(
      (other) =>
        Math.abs(other.base - label.base) < LABEL.height &&
        other.left < label.right &&
        label.left < other.right,
    );
    if (!collides && labels.length < MOST_LABELS) labels.push(label);
  }
  return labels;
}

/** What each thing gained against the tests that it took. */
export function Scatter({ dots, gainName }: { dots: Dot[]; gainName: string }) {
  const holder = useRef<HTMLDivElement>(null);
  const width = useWidth(holder);
  const [hovered, setHovered] = useState("");
  const scales = scalesFor(dots, width);
  const { across, up, x, y } = scales;
  const front = frontOf(dots);
  const shown = dots.find((dot) => dot.name === hovered);
  const best = front.map((dot) => dot.name).join(", ") || "none";

  return (
    <div class="scatter" ref={holder}>
      <svg
        width={width}
        height={HEIGHT}
        role="img"
        aria-label={`${gainName} against tests. The best for their cost: ${best}`}
      >
        {up.map((tick) => [
          <line x1={MARGIN.left} x2={width - MARGIN.right} y1={y(tick)} y2={y(tick)} />,
          <text x={MARGIN.left - 8} y={y(tick) + 4} text-anchor="end">
            {briefCount(tick)}
          </text>,
        ])}
        {across.map((tick) => (
          <text x={x(tick)} y={HEIGHT - MARGIN.bottom + 18} text-anchor="middle">
            {briefCount(tick)}
          </text>
        ))}
        <text x={(MARGIN.left + width - MARGIN.right) / 2} y={HEIGHT - 4} text-anchor="middle">
          Tests spent
        </text>
        <text
          transform={`translate(10 ${(HEIGHT - MARGIN.bottom + MARGIN.top) / 2}) rotate(-90)`}
          text-anchor="middle"
        >
          {gainName}
        </text>
        <polyline points={front.map((dot) => `${x(dot.cost)},${y(dot.gain)}`).join(" ")} />
        {dots.map((dot) => (
          <circle
            key={dot.name}
            class={front.includes(dot) ? "best" : ""}
            cx={x(dot.cost)}
            cy={y(dot.gain)}
            r={dot === shown ? 8 : 6}
            onPointerEnter={() => {
              setHovered(dot.name);
            }}
          />
        ))}
        {labelsFor(front, scales).map(({ name, left, base }) => (
          <text class="name" x={left} y={base}>
            {name}
          </text>
        ))}
      </svg>
      <p class="faint small">
        {shown ? (
          <>
            <code>{shown.name}</code> gained {decimal(shown.gain)} from {counted(shown.cost, "test")}.
          </>
        ) : (
          "Nothing gains more from fewer tests than those on the line. Point at a dot for its figures."
        )}
      </p>
    </div>
  );
}
