import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";

import { duration, moment, NONE } from "../data/format";
import { useWidth } from "../data/hooks";
import { isDark } from "../data/theme";
import type { Traffic } from "../data/types";
import { bound, Segments } from "./controls";

const HEIGHT = 180;
const DAY_SECONDS = 86_400;
const RANGES = [
  ["auto", "Latest"],
  ["1h", "1 h"],
  ["1d", "24 h"],
  ["7d", "7 d"],
  ["30d", "30 d"],
  ["365d", "1 y"],
] as const;

type Point = Traffic["points"][number];

export interface Series {
  label: string;
  colour: string; // the name of a CSS variable
  valueOf: (point: Point) => number | null;
  overall: number | null; // for the legend, while no point is under the cursor
}

interface ChartProps {
  label: string;
  traffic: Traffic;
  series: Series[];
  format: (value: number) => string;
  stacked?: boolean; // bars on top of each other, in place of lines
  top?: number;
}

export const chosenRange = () => bound("range", RANGES).value;
export const RangePicker = () => <Segments label="Time range" {...bound("range", RANGES)} />;

function colourOf(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

// A stack is drawn as sums, the tallest first.
function dataOf({ traffic, series, stacked }: ChartProps): uPlot.AlignedData {
  const rows = series.map((one, index) =>
    traffic.points.map((point) =>
      stacked
        ? series.slice(0, index + 1).reduce((sum, part) => sum + (part.valueOf(point) ?? 0), 0)
        : one.valueOf(point),
    ),
  );
  return [traffic.points.map((point) => Date.parse(point.time) / 1000), ...rows.reverse()];
}

function timeLabel(seconds: number, spacing: number): string {
  const time = new Date(seconds * 1000);
  const isMidnight = time.getHours() === 0 && time.getMinutes() === 0;
  if (spacing >= DAY_SECONDS || isMidnight)
    return time.toLocaleDateString(undefined, { month: "short", day: "numeric" });
  return time.toLocaleTimeString(undefined, {
    timeStyle: spacing < 60 ? "medium" : "short",
    hourCycle: "h23",
  });
}

// A value between two gaps has no line, so it gets a dot.
function lonePoints(plot: uPlot, series: number): number[] {
  const values = Array.from<number | null | undefined>(plot.data[series] ?? []);
  return values.flatMap((value, at) =>
    value != null && values[at - 1] == null && values[at + 1] == null ? [at] : [],
  );
}

function drawingOf({ colour }: Series, { stacked, series }: ChartProps): uPlot.Series {
  const stroke = colourOf(colour);
  const bars = uPlot.paths.bars?.({ size: [0.78, 36, 1] });
  if (stacked && bars) return { fill: stroke, width: 0, paths: bars, points: { show: false } };
  return {
    stroke,
    width: 2,
    points: { show: false, filter: lonePoints, size: 6, fill: stroke },
    ...(series.length === 1 && { fill: `${stroke}1f` }),
  };
}

function optionsOf(props: ChartProps, width: number, onHover: (index: number | null) => void): uPlot.Options {
  const { traffic, format, stacked, top } = props;
  const axis = { stroke: colourOf("faint"), font: `11px ${colourOf("sans")}`, ticks: { show: false } };
  const margin = traffic.step_seconds / 2;
  return {
    width,
    height: HEIGHT,
    padding: [10, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, ...(stacked && { points: { show: false } }) },
    scales: {
      x: {
        range: ({ data: [times] }) => [(times[0] ?? 0) - margin, (times[times.length - 1] ?? 0) + margin],
      },
      y: { range: (_plot, _least, most) => [0, top ?? (most * 1.1 || 1)] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 80,
        grid: { show: false },
        values: (_plot, ticks, _axis, _space, spacing) => ticks.map((tick) => timeLabel(tick, spacing)),
      },
      {
        ...axis,
        size: 56,
        space: 32,
        grid: { stroke: colourOf("rule"), width: 1 },
        values: (_plot, ticks) => ticks.map((tick) => (stacked && tick % 1 !== 0 ? "" : format(tick))),
      },
    ],
    series: [{}, ...props.series.map((one) => drawingOf(one, props)).reverse()],
    hooks: {
      setCursor: [
        (plot) => {
          onHover(plot.cursor.idx ?? null);
        },
      ],
    },
  };
}

export function Chart(props: ChartProps) {
  const { label, traffic, series, format, stacked } = props;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const [hovered, setHovered] = useState<number | null>(null);
  const width = useWidth(holder);
  const dark = isDark.use();

  useLayoutEffect(() => {
    if (width === 0 || !holder.current) return;
    const drawn = new uPlot(optionsOf(props, width, setHovered), dataOf(props), holder.current);
    plot.current = drawn;
    return () => {
      drawn.destroy();
    };
  }, [width, dark, traffic.step_seconds]);
  useLayoutEffect(() => plot.current?.setData(dataOf(props)), [traffic]);

  const point = hovered === null ? undefined : traffic.points[hovered];
  const isBlank = traffic.points.every((one) =>
    series.every(({ valueOf }) => valueOf(one) === (stacked ? 0 : null)),
  );
  return (
    <figure class="chart">
      <figcaption class="legend">
        {series.map(({ label: name, colour, valueOf, overall }) => {
          const value = point ? valueOf(point) : overall;
          return (
            <span key={name}>
              <i style={{ background: `var(--${colour})` }} />
              {name} <b>{value === null ? NONE : format(value)}</b>
            </span>
          );
        })}
      </figcaption>
      <div
        class={isBlank ? "plot blank" : "plot"}
        ref={holder}
        role="img"
        aria-label={`${label} over time`}
      />
      {isBlank && <p class="nothing faint">Nothing in this range</p>}
      <p class="when faint small">
        {point ? moment(point.time) : stacked && !isBlank && `Each bar is ${duration(traffic.step_seconds)}`}
      </p>
    </figure>
  );
}

/** The shape of a series, with no axes. */
export function Sparkline({
  values,
  colour,
  top,
}: {
  values: (number | null)[];
  colour: string;
  top?: number;
}) {
  const most = top ?? (Math.max(...values.map((value) => value ?? 0)) || 1);
  const path = values.map((value, at) => {
    if (value === null) return "";
    const place = `${(at / (values.length - 1)) * 100} ${(1 - value / most) * 100}`;
    return values[at - 1] == null ? `M${place}h0` : `L${place}`;
  });
  return (
    <svg class="sparkline" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      <path d={path.join("")} style={{ stroke: `var(--${colour})` }} />
    </svg>
  );
}
