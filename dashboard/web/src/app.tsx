import { useLayoutEffect, useRef } from "preact/hooks";

import { type ApiError, hasToken, needsToken, signOut, useData } from "./data/client";
import { briefCount, capitalised } from "./data/format";
import { go, link, route } from "./data/router";
import { isDark, switchTheme } from "./data/theme";
import type { Api, Page } from "./data/types";
import { Command, type Option, Select } from "./parts/controls";
import { Icon } from "./parts/icons";
import { Card, Empty, Heading, Loaded, Notice } from "./parts/layout";
import { Toast } from "./parts/toast";
import { type Section, SECTIONS, VIEWS_OF_ONE_API } from "./views/sections";
import { SignIn } from "./views/sign_in";

/** What the address asks for, among the store's APIs. */
function placeAmong(all: Api[]) {
  const { path, params } = route.value;
  const [first = "", id = ""] = path;
  const section = SECTIONS.find((one) => one.path === first);
  const view = section?.viewOf(id);
  const needsOne = view !== undefined && VIEWS_OF_ONE_API.includes(view);
  const chosen = params.api ?? (needsOne ? all[0]?.name : undefined);
  return {
    section,
    view,
    id,
    needsOne,
    chosen,
    apis: all.filter((api) => chosen === undefined || api.name === chosen),
  };
}

function Sidebar({ all, error }: { all: Api[]; error: ApiError | undefined }) {
  const { section, id, needsOne, chosen, apis } = placeAmong(all);
  const errors = apis.reduce((sum, api) => sum + api.faults.errors, 0);
  const open = apis.reduce((sum, api) => sum + api.faults.warnings, errors);
  const options = all.map((api): Option => [api.name, api.name]);
  const dark = isDark.use();
  return (
    <header class="sidebar">
      <a class="brand" href={link("", { api: null })}>
        <img src="icon.svg" alt="" />
        Unrest
      </a>
      {all.length > 1 && (
        <Select
          label="API"
          value={chosen ?? ""}
          options={needsOne ? options : [["", "All APIs"], ...options]}
          onChoose={(api) => {
            go(`${section?.path ?? ""}${needsOne && id ? `/${id}` : ""}`, { api });
          }}
        />
      )}
      <nav aria-label="Views">
        {SECTIONS.map((one) => (
          <a key={one.path} href={link(one.path)} aria-current={one === section ? "page" : undefined}>
            <Icon name={one.icon} />
            {one.title}
            {one.path === "faults" && open > 0 && (
              <span class={`badge ${errors > 0 ? "bad" : "warning"}`}>{briefCount(open)}</span>
            )}
          </a>
        ))}
      </nav>
      <div class="foot">
        <span class="faint small">
          <i class={`dot ${error ? "bad" : "good"}`} /> {error ? "Offline" : "Live"}
        </span>
        <button aria-label="Dark theme" title="Dark theme" aria-pressed={dark} onClick={switchTheme}>
          <Icon name="theme" />
        </button>
        {hasToken() && (
          <button aria-label="Sign out" title="Sign out" onClick={signOut}>
            <Icon name="leave" />
          </button>
        )}
      </div>
    </header>
  );
}

function Welcome({ section }: { section: Section }) {
  return (
    <>
      <Heading title={section.title} />
      <Card>
        <Empty icon={section.icon} title="This store knows no API yet">
          <p>Here you will see {section.promise}.</p>
          <p>Test an API once, with this store:</p>
          <Command label="the fuzz command" text="unrest fuzz openapi.yaml --url http://127.0.0.1:8080" />
          <p>Or watch the bundled one, with its planted faults:</p>
          <Command label="the demo command" text="unrest demo --monitor" />
        </Empty>
      </Card>
    </>
  );
}

function Content({ all }: { all: Api[] }) {
  const { section, view: View, id, chosen, apis } = placeAmong(all);
  const [api] = apis;
  if (section && all.length === 0) return <Welcome section={section} />;
  if (View && api)
    return <View key={`${chosen ?? ""}/${id}`} apis={apis} api={api} filter={{ api: chosen }} id={id} />;
  return (
    <>
      <Heading title="Not found" />
      <Card>
        <Empty
          icon="search"
          title={View ? `This store has no API named ${chosen ?? ""}` : "There is no such view"}
        >
          <a href={link("", { api: null })}>Go to the overview</a>
        </Empty>
      </Card>
    </>
  );
}

function Shell() {
  const listing = useData<Page<"apis", Api> & { shortage: string | null }>("apis", {}, { allPages: true });
  const { data, error } = listing;
  const path = route.use().path.join("/");
  const main = useRef<HTMLElement>(null);
  const firstPath = useRef<string | null>(path);
  // As when a page loads, a new view starts at its top, for the eye and for the keyboard.
  useLayoutEffect(() => {
    if (firstPath.current === path) return;
    firstPath.current = null;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <div class="shell">
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Sidebar all={data?.apis ?? []} error={error} />
      <main ref={main} tabIndex={-1}>
        {data && error && (
          <div role="alert">
            <Notice tone="warning">
              {capitalised(error.message)}. This is what was last known, until it is back.
            </Notice>
          </div>
        )}
        {data?.shortage && <Notice tone="bad">{data.shortage}</Notice>}
        <Loaded from={listing}>{({ apis }) => <Content all={apis} />}</Loaded>
      </main>
      <Toast />
    </div>
  );
}

export function App() {
  return needsToken.use() ? <SignIn /> : <Shell />;
}
