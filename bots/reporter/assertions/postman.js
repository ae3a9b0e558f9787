// Written by Unrest. Holds each answer to the oracles of its operation; null stands for "unknown".
const suite = SUITE_GOES_HERE;

const own = (object, key) => (Object.prototype.hasOwnProperty.call(object, key) ? object[key] : null);
const finite = (number) => (Number.isFinite(number) ? number : null);
const typeOf = (value) =>
  value === null ? "" : Array.isArray(value) ? "list" : { boolean: "bool", object: "map" }[typeof value] || typeof value;
const letterOf = (value) => typeOf(value).charAt(0).toUpperCase();
const keysOf = (map) => Object.keys(map).sort(order);
const known = (list) => list.filter((item) => item !== null);
const canonical = (value) =>
  typeOf(value) === "map"
    ? `{${keysOf(value).map((key) => JSON.stringify(key) + canonical(value[key]))}}`
    : Array.isArray(value) ? `[${value.map(canonical)}]` : JSON.stringify(value);

function order(a, b) {
  if (typeof a !== typeof b || typeof a === "object") return null;
  if (typeof a !== "string") return a - b;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (at < a.length ? a.codePointAt(at) : -1) - (at < b.length ? b.codePointAt(at) : -1);
}

const ordered = (test) => (a, b) => (order(a, b) === null ? null : test(order(a, b)));
const extreme = (sign) => (list) =>
  list.length === 0 || list.some((item) => order(item, list[0]) === null)
    ? null
    : list.reduce((best, item) => (sign * order(item, best) > 0 ? item : best));
const sorted = (sign) => (list) => {
  const steps = known(list).map((item, index, items) => (index === 0 ? 0 : order(items[index - 1], item)));
  const wrong = steps.find((step) => step === null || sign * step > 0);
  return wrong === null ? null : wrong === undefined;
};

function toNumber(value) {
  if (typeof value === "number") return value;
  return typeof value === "string" && /^-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/.test(value) ? finite(Number(value)) : null;
}

function toText(value) {
  if (typeof value === "object") return null;
  const tiny = typeof value === "number" && value !== 0 && Math.abs(value) < 1e-4;
  return tiny ? value.toExponential().replace(/e-(\d)$/, "e-0$1") : String(value);
}

function timestamp(text) {
  const parts = /^(\d{4})-(\d\d)-(\d\d)(?:[Tt ]([01]\d|2[0-3]):([0-5]\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))?(?:[Zz]|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/.exec(text);
  if (!parts) return null;
  const field = (index) => Number((parts[index] || "0").replace(",", "."));
  const day = new Date(0);
  day.setUTCFullYear(field(1), field(2) - 1, field(3));
  if (day.getUTCMonth() !== field(2) - 1) return null;
  const offset = (parts[7] === "-" ? -1 : 1) * (field(8) * 60 + field(9));
  return day.getTime() / 1000 + (field(4) * 60 + field(5) - offset) * 60 + field(6);
}

function matches(text, pattern) {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(pattern, flags).test(text);
    } catch (error) {
      // Some patterns are valid only without the flag.
    }
  }
  return null;
}

const functions = {
  not: (a) => !a,
  negated: (a) => -a,
  plus: (a, b) =>
    typeOf(a) !== typeOf(b) ? null : typeof a === "number" ? finite(a + b) : "SL".includes(letterOf(a)) ? a.concat(b) : null,
  minus: (a, b) => finite(a - b),
  times: (a, b) => finite(a * b),
  divided: (a, b) => finite(a / b),
  remainder: (a, b) => finite(a % b),
  lt: ordered((step) => step < 0),
  le: ordered((step) => step <= 0),
  gt: ordered((step) => step > 0),
  ge: ordered((step) => step >= 0),
  eq: (a, b) => canonical(a) === canonical(b),
  ne: (a, b) => canonical(a) !== canonical(b),
  in: (a, holder) => {
    if (typeOf(holder) === "map" && typeof a === "string") return own(holder, a) !== null;
    if (!Array.isArray(holder)) return null;
    return holder.map(canonical).includes(canonical(a)) || (holder.includes(null) ? null : false);
  },
  isNull: (a, b) => a === b,
  isNotNull: (a, b) => a !== b,
  has: (a) => a !== null,
  size: (a) => (typeof a === "string" ? [...a].length : typeof a === "object" ? Object.keys(a).length : null),
  type: typeOf,
  matches,
  isFormat: (text, name) =>
    name === "date" || name === "date-time"
      ? timestamp(text) !== null && (text.length === 10) === (name === "date")
      : matches(text, own(suite.formats, name) || ""),
  contains: (text, part) => text.includes(part),
  startsWith: (text, part) => text.startsWith(part),
  endsWith: (text, part) => text.endsWith(part),
  lowerAscii: (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  upperAscii: (text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
  trim: (text) => text.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, ""),
  split: (text, separator) => (separator === "" ? [...text] : text.split(separator)),
  replace: (text, from, to) => (from === "" ? text : text.split(from).join(to)),
  string: toText,
  double: toNumber,
  int: (a) => (toNumber(a) === null ? null : Math.trunc(toNumber(a))),
  timestamp,
  abs: Math.abs,
  round: (a) => Math.sign(a) * Math.round(Math.abs(a)),
  near: (a, b, tolerance = 0.011) => Math.abs(a - b) <= tolerance,
  sum: (list) => (list.every((item) => typeof item === "number") ? finite(list.reduce((a, b) => a + b, 0)) : null),
  min: extreme(-1),
  max: extreme(1),
  isUnique: (list) => new Set(known(list).map(canonical)).size === known(list).length,
  isSorted: sorted(1),
  isSortedDescending: sorted(-1),
  reverse: (list) => [...list].reverse(),
  flatten: (list) => list.flat(),
  values: (map) => keysOf(map).map((key) => map[key]),
};

function macro(name, items, results) {
  const yes = results.filter((result) => result === true).length;
  const no = results.filter((result) => result === false).length;
  if (name === "map") return results;
  if (name === "filter") return items.filter((item, index) => results[index] === true);
  if (name === "all") return no > 0 ? false : yes > 0 || items.length === 0 || null;
  if (yes > (name === "exists" ? 0 : 1)) return name === "exists";
  return yes + no === items.length ? yes === 1 : null;
}

function evaluate([form, ...parts], roots, variables) {
  const valueOf = (tree) => evaluate(tree, roots, variables);
  if (form === "literal") return parts[0];
  if (form === "root") return roots[parts[0]];
  if (form === "variable") return variables[parts[0]];
  if (form === "macro") {
    const holder = valueOf(parts[1]);
    if (!["list", "map"].includes(typeOf(holder))) return null;
    const items = Array.isArray(holder) ? holder : keysOf(holder);
    return macro(parts[0], items, items.map((item) => evaluate(parts[2], roots, [...variables, item])));
  }
  if (form === "call") {
    const [name, takes, ...operands] = parts;
    const values = operands.map(valueOf);
    const fits = (value, index) => takes[index] === "?" || (value !== null && ["K", letterOf(value)].includes(takes[index]));
    return values.every(fits) ? functions[name](...values) : null;
  }
  const values = parts.map(valueOf);
  const [a, b, c] = values;
  if (form === "list") return values;
  if (form === "choice") return a === true ? b : a === false ? c : null;
  if (form === "access") return ["MS", "LN"].includes(letterOf(a) + letterOf(b)) ? own(a, b) : null;
  const decisive = form === "either";
  return a === decisive || b === decisive ? decisive : a === !decisive && b === !decisive ? !decisive : null;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    return null;
  }
}

// The texts of its path parameters, or null if the path is not the operation's.
function pathValues(operation, path) {
  const pattern = operation.path.split(/\{[^}]*\}/).map((part) => part.replace(/[^\w/]/g, "\\$&")).join("([^/]+)");
  const found = new RegExp(`^${pattern}$`).exec(path);
  const names = (operation.path.match(/\{[^}]*\}/g) || []).map((name) => name.slice(1, -1));
  const spellsAnother = ({ name, shadowedBy }) => shadowedBy.includes(found[names.indexOf(name) + 1]);
  return !found || operation.parameters.some(spellsAnother) ? null : names.map((name, index) => [name, found[index + 1]]);
}

// Null if the request holds an input that is not read here.
function readRequest(operation, path, query, headers, body) {
  const pairs = { path: pathValues(operation, path), query, header: Object.entries(headers) };
  const request = {};
  for (const { name, in: place, type, list, separator } of operation.parameters) {
    const decode = (text) => (place === "header" ? text : decodeURIComponent(place === "query" ? text.replace(/\+/g, " ") : text));
    const wanted = place === "header" ? name.toLowerCase() : name;
    const texts = (pairs[place] || []).filter(([key]) => decode(key) === wanted).map(([, text]) => text);
    if (type === "other" && (texts.length > 0 || (place === "cookie" ? "cookie" in headers : query.length > 0))) return null;
    if (texts.length === 0) continue;
    const values = (separator === null ? texts.map(decode) : separator === "," ? texts[0].split(",").map(decode) : decode(texts[0]).split(separator))
      .map((text) => (type === "string" ? text : parsed(text)));
    request[place] = { ...request[place], [name]: list ? values : values[0] };
  }
  if (body) request.body = parsed(body);
  return request.body === null ? null : request;
}

function rootsOf(operation, path, query) {
  const lowered = (headers) => Object.fromEntries(headers.all().map(({ key, value }) => [key.toLowerCase(), value]).reverse());
  const pairs = query.split("&").filter(Boolean).map((pair) => /^([^=]*)=?(.*)$/.exec(pair).slice(1));
  const request = readRequest(operation, path, pairs, lowered(pm.request.headers), String(pm.request.body || ""));
  const places = ["cookie", "header", "body", "query", "path"].map((place) => own(request || {}, place));
  const input = Object.fromEntries(places.filter((values) => typeOf(values) === "map").flatMap(Object.entries));
  return { input, request, status: pm.response.code, headers: lowered(pm.response.headers), response: parsed(pm.response.text()) };
}

const withoutOrigin = (url) => url.replace(/^\w+:\/\/[^/?]*/, "");
const [, fullPath, sentQuery] = /^([^?]*)\??(.*)$/.exec(withoutOrigin(pm.request.url.toString()));
const basePath = withoutOrigin(pm.variables.get("baseUrl") || suite.baseUrl).replace(/\/$/, "");
const sentPath = fullPath.startsWith(basePath) ? fullPath.slice(basePath.length) : fullPath;
const literalLength = (operation) => operation.path.replace(/\{[^}]*\}/g, "").length;
const [operation] = suite.operations
  .filter((candidate) => candidate.method === pm.request.method && pathValues(candidate, sentPath))
  .sort((a, b) => literalLength(b) - literalLength(a));
const roots = operation && rootsOf(operation, sentPath, sentQuery);
for (const oracle of operation ? operation.oracles : []) {
  const fits = oracle.status === 0 ? Math.floor(roots.status / 100) === 2 : roots.status === oracle.status;
  const readable = fits && !(oracle.needsInputs && roots.request === null) && !(oracle.needsBody && roots.response === null);
  const result = readable ? evaluate(oracle.tree, roots, []) : null;
  (typeof result === "boolean" ? pm.test : pm.test.skip)(`${oracle.id} ${oracle.expression}`, () => {
    if (!result) throw new Error(`the answer breaks ${oracle.expression}`);
  });
}
