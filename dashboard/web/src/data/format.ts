const whole = new Intl.NumberFormat("en");
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const NONE = "–";

export const count = (value: number) => whole.format(value);
export const briefCount = (value: number) => brief.format(value).replace("K", "k");
export const decimal = (value: number) => precise.format(value);

/** "1 fault", "1,200 faults". */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Never rounds to all or nothing. */
export function percent(share: number | null): string {
  if (share === null) return NONE;
  if (share > 0 && share < 0.01) return "<1%";
  return `${share < 1 ? Math.min(Math.round(share * 100), 99) : 100}%`;
}

export function shareOf(part: number, all: number): number | null {
  return all === 0 ? null : part / all;
}

export function milliseconds(value: number | null): string {
  if (value === null) return NONE;
  return value < 1000
    ? `${decimal(Number(value.toFixed(value < 10 ? 1 : 0)))} ms`
    : `${decimal(value / 1000)} s`;
}

/** In its largest unit: "3 min". */
export function duration(seconds: number): string {
  if (seconds < 60) return `${Math.floor(seconds)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)} h`;
  return counted(Math.floor(seconds / 86_400), "day");
}

export function secondsSince(time: string): number {
  return (Date.now() - Date.parse(time)) / 1000;
}

export function ago(time: string): string {
  const seconds = secondsSince(time);
  return seconds < 5 ? "just now" : `${duration(seconds)} ago`;
}

export function moment(time: string | number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "status_codes" gives "Status codes". */
export function titleOf(name: string): string {
  return capitalised(name.replaceAll("_", " "));
}

/** "a, b and c" */
export function listed(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}
