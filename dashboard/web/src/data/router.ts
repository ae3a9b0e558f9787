import { Signal } from "./signal";

// A view's address is the URL's fragment, so the page also works under a proxy's path prefix.

export type Params = Record<string, string | number | boolean | null | undefined>;

export interface Route {
  path: string[];
  params: Partial<Record<string, string>>;
}

export function queryOf(params: Params): string {
  const given = Object.entries(params).filter(([, value]) => value !== "" && value != null);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query && `?${query}`;
}

function readRoute(): Route {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return {
    path: path.split("/").filter(Boolean),
    params: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

export const route = new Signal(readRoute());
addEventListener("hashchange", () => {
  route.set(readRoute());
});

/** Keeps the chosen API unless `params` names one. */
export function link(path: string, params: Params = {}): string {
  return `#/${path}${queryOf({ api: route.value.params.api, ...params })}`;
}

export function go(path: string, params: Params = {}): void {
  location.hash = link(path, params);
}

/** Changes the filters of this view, without a step in the history. Its list starts again at the top. */
export function refine(params: Params): void {
  const { path, params: old } = route.value;
  history.replaceState(null, "", link(path.join("/"), { ...old, offset: null, ...params }));
  route.set(readRoute());
}
