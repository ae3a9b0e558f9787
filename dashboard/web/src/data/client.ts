import { useEffect, useState } from "preact/hooks";

import { type Params, queryOf } from "./router";
import { Signal } from "./signal";
import type { Paged } from "./types";

const TOKEN_KEY = "unrest-token";
const PATIENCE_MS = 20_000;
const LARGEST_PAGE = 500;
export const LIVE_MS = 3000;
export const SLOW_MS = 15_000;

export class ApiError extends Error {
  constructor(
    readonly status: number, // 0 when there was no answer
    message: string,
  ) {
    super(message);
  }
}

export const needsToken = new Signal(false);
/** Rises whenever a person has changed something, so that whatever is on show is fetched again. */
const changes = new Signal(0);

export function signIn(token: string): void {
  localStorage.setItem(TOKEN_KEY, token);
  needsToken.set(false);
}

export function signOut(): void {
  localStorage.removeItem(TOKEN_KEY);
  needsToken.set(true);
}

export function hasToken(): boolean {
  return localStorage.getItem(TOKEN_KEY) !== null;
}

export async function request<Answer>(
  method: string,
  path: string,
  params: Params,
  body?: object,
): Promise<Answer> {
  const token = localStorage.getItem(TOKEN_KEY);
  let response: Response;
  let answer: unknown;
  try {
    response = await fetch(`api/v1/${path}${queryOf(params)}`, {
      method,
      headers: {
        ...(token !== null && { Authorization: `Bearer ${token}` }),
        ...(body && { "Content-Type": "application/json" }),
      },
      body: body ? JSON.stringify(body) : null,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    answer = await response.json();
  } catch {
    throw new ApiError(0, "Unrest does not answer");
  }
  if (response.status === 401) needsToken.set(true);
  if (!response.ok)
    throw new ApiError(response.status, (answer as { error?: string }).error ?? response.statusText);
  return answer as Answer;
}

export async function change<Answer>(
  method: string,
  path: string,
  params: Params,
  body?: object,
): Promise<Answer> {
  const answer = await request<Answer>(method, path, params, body);
  changes.set(changes.value + 1);
  return answer;
}

/** Every page of a list whose items are under the name of its path. */
async function requestAll<Answer>(path: string, params: Params): Promise<Answer> {
  type List = Paged & Record<string, unknown>;
  const whole = await request<List>("GET", path, { ...params, limit: LARGEST_PAGE });
  while (whole.next !== null) {
    const page = await request<List>("GET", path, { ...params, limit: LARGEST_PAGE, offset: whole.next });
    Object.assign(whole, { next: page.next, [path]: [whole[path], page[path]].flat() });
  }
  return whole as Answer;
}

export interface Loading<Answer> {
  data?: Answer;
  error?: ApiError;
}

interface Manner {
  every?: number | null; // milliseconds between fetches, while the page can be seen
  allPages?: boolean;
}

/** What a path answers, kept current. The last answer stays while filters change or the server is away. */
export function useData<Answer>(path: string, params: Params = {}, manner: Manner = {}): Loading<Answer> {
  const { every = LIVE_MS, allPages = false } = manner;
  const [state, setState] = useState<Loading<Answer> & { path?: string }>({});
  const changed = changes.use();

  useEffect(() => {
    let timer: number | undefined;
    let latest = 0;
    const load = async () => {
      clearTimeout(timer);
      const turn = ++latest;
      let pause = every;
      try {
        const data = await (allPages
          ? requestAll<Answer>(path, params)
          : request<Answer>("GET", path, params));
        if (turn === latest) setState({ path, data });
      } catch (thrown) {
        const error = thrown as ApiError;
        const passing = error.status === 0 || error.status >= 500;
        if (passing) pause = LIVE_MS;
        if (turn === latest)
          setState((old) => (passing && old.path === path ? { ...old, error } : { path, error }));
      }
      if (turn === latest && pause !== null) timer = window.setTimeout(loadIfSeen, pause);
    };
    const loadIfSeen = () => {
      if (!document.hidden) void load();
    };
    void load();
    document.addEventListener("visibilitychange", loadIfSeen);
    return () => {
      ++latest;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", loadIfSeen);
    };
  }, [path, queryOf(params), changed]);

  return state.path === path ? state : {};
}
