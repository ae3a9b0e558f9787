// Lays out JSON text a value a line. It never parses the whole, since a stored answer may be cut short, and
// parsing would round large numbers and drop repeated keys, which may be the very fault.

export interface Line {
  depth: number;
  pointer: string | null; // of the value that starts here; null for a closing bracket
  key: string; // with its quotes
  value: string;
  comma: boolean;
}

const TOKEN = /"(?:[^"\\]|\\.)*"?|[{}[\],:]|[^\s{}[\],:"]+/gs;
const DEEPEST = 64;

function step(name: string): string {
  return "/" + name.replaceAll("~", "~0").replaceAll("/", "~1");
}

function unquoted(key: string): string {
  try {
    return String(JSON.parse(key));
  } catch {
    return key;
  }
}

/** Null for text that is not the start of a JSON object or array. */
export function layOut(text: string): Line[] | null {
  if (!/^\s*[{[]/.test(text)) return null;
  const lines: Line[] = [];
  const open: { line: Line; items: number }[] = [];
  let key = "";
  let previous = "";
  for (const [token] of text.matchAll(TOKEN)) {
    const holder = open.at(-1);
    const last = lines.at(-1);
    const inObject = holder?.line.value === "{";
    if ((last && !holder) || open.length > DEEPEST) return null;
    if (token === ":") {
      if (!key || previous !== key) return null;
    } else if (last && token === ",") {
      last.comma = true;
    } else if (holder && (token === "}" || token === "]")) {
      if (key || inObject !== (token === "}")) return null;
      open.pop();
      if (holder.line === last) last.value += token;
      else lines.push({ depth: open.length, pointer: null, key: "", value: token, comma: false });
    } else if (holder && !/^[{[,:]$/.test(previous)) {
      return null;
    } else if (inObject && !key) {
      key = token;
    } else {
      const name = holder && step(inObject ? unquoted(key) : String(holder.items++));
      const line = {
        depth: open.length,
        pointer: (holder?.line.pointer ?? "") + (name ?? ""),
        key,
        value: token,
        comma: false,
      };
      lines.push(line);
      if (token === "{" || token === "[") open.push({ line, items: 0 });
      key = "";
    }
    previous = token;
  }
  return lines;
}

export function isWhole(lines: Line[]): boolean {
  const last = lines.at(-1);
  return last?.depth === 0 && /[}\]]$/.test(last.value);
}

// How the checks name the place of a wrong value, each with the way to its JSON Pointer.
const PLACES: [RegExp, (found: string) => string][] = [
  [/(?<!\b(?:[A-Z]{3,7}|field)) (\/[^\s,]*)/g, (pointer) => pointer],
  [
    /\bresponse((?:\.\w+(?![\w(])|\[\d+\]|\["(?:[^"\\]|\\.)*"\])+)/g,
    (path) => [...path.matchAll(/\w+|"(?:[^"\\]|\\.)*"/g)].map(([name]) => step(unquoted(name))).join(""),
  ],
  [/ for (\S+), but /g, step],
  [/ (\S+) changed from /g, step],
  [/ changed (\S+) from /g, step],
];

/** The pointers into an answer that a fault's message blames. */
export function placesIn(message: string): string[] {
  // What an oracle expected may name other values, which are not wrong.
  const [wrong = ""] = message.split(/, expected |; this breaks /);
  return PLACES.flatMap(([pattern, pointerOf]) =>
    [...` ${wrong}`.matchAll(pattern)].map(([, found = ""]) => pointerOf(found)),
  );
}

/** What to say beside each line that is to blame, by its pointer. A value that is missing marks its holder. */
export function remarksOn(lines: Line[], places: string[], message: string): Map<string, string> {
  const present = new Set(lines.map((line) => line.pointer));
  const remarks = new Map<string, string>();
  for (const place of places) {
    const cut = place.lastIndexOf("/");
    const holder = place.slice(0, cut);
    if (present.has(place)) remarks.set(place, "");
    else if (present.has(holder) && /missing|absent/.test(message))
      remarks.set(holder, `lacks ${place.slice(cut + 1)}`);
  }
  return remarks;
}
