import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import type { Browser } from "playwright-core";

import type { Api, Bot, Fault, Invariant, Page, Question, Steering } from "../src/data/types";
import { HOSTILE, Lamps } from "./lamps";
import { launchChromium, PHONE, Unrest, until, Visit, WIDE } from "./rig";

// One monitor watches the API "lamps", in a store where a run of `fuzz` has left a second API. The steps
// share it, and build on each other.

const SELF_FUZZ_REQUESTS = "300";

const folder = mkdtempSync(join(tmpdir(), "unrest-"));
const lamps = new Lamps();
let url = "";

async function read<Answer>(path: string): Promise<Answer> {
  const response = await fetch(`${url}/api/v1/${path}${path.includes("?") ? "&" : "?"}api=lamps`);
  return (await response.json()) as Answer;
}

const faults = async (query = "") => (await read<Page<"faults", Fault>>(`faults?${query}`)).faults;
const invariants = async (query = "") =>
  (await read<Page<"invariants", Invariant>>(`invariants?${query}`)).invariants;
const tester = async () => (await read<Page<"bots", Bot>>("bots")).bots[0];
const idOf = ([first]: { id: string }[]) => first?.id ?? assert.fail("there is none");

async function startMonitor(): Promise<Unrest> {
  await lamps.start();
  writeFileSync(join(folder, "lamps.json"), lamps.document());
  await new Unrest(folder, ["fuzz", "lamps.json", "--url", lamps.url, "--max-requests", "20"]).status;
  const bots = [{ name: "steady", every: "1h", max_requests: 150 }];
  const apis = { lamps: { spec: "lamps.json", url: lamps.url, rate_limit: "200/s", bots } };
  writeFileSync(join(folder, "watch.yaml"), JSON.stringify({ dashboard: { listen: "127.0.0.1:0" }, apis }));
  return new Unrest(folder, ["monitor", "watch.yaml"]);
}

async function lookAtEveryView(visit: Visit): Promise<void> {
  const views: [string, string | RegExp][] = [
    ["", "2 APIs"],
    ["?api=lamps", "95th percentile"],
    ["faults", "answered 500"],
    [`faults/${idOf(await faults("check=response_schema"))}?api=lamps`, "Reproduce it"],
    ["invariants?api=lamps", "held in"],
    [`invariants/${idOf(await invariants())}?api=lamps`, "stored answer"],
    ["invariants/new?api=lamps", "Examples"],
    ["review?api=lamps", "The queue"],
    ["learning?api=lamps", "Finds in 1,000 tests"],
    ["coverage?api=lamps", "By operation"],
    ["coverage/features?api=lamps", /\d+ failed/],
    ["bots?api=lamps", "steady"],
    ["steering?api=lamps", "Tests spent"],
  ];
  for (const [address, text] of views) {
    await visit.open(address, text);
    await visit.inspect();
  }
}

async function findAndReadAFault(visit: Visit): Promise<void> {
  const { page } = visit;
  await visit.open("faults?api=lamps", "answered 500");
  await visit.see(HOSTILE);
  await page.keyboard.press("/");
  await page.keyboard.type("nothing like it");
  await visit.see("No fault matches");
  await page.getByRole("searchbox").fill("SPARE watts");
  await until("one fault is left", async () => (await page.locator(".row").count()) === 1);
  await page.reload();
  await page.getByRole("link", { name: "GET /spare" }).press("Enter");
  assert.equal(await page.locator("mark").innerText(), `"watts": "${HOSTILE}"`);
  assert.equal(await page.locator("main img").count(), 0);
  await visit.press("Copy the curl line");
  await visit.see("Copied.");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), (await faults("q=spare"))[0]?.curl);
}

async function actOnAFault(visit: Visit): Promise<void> {
  const id = idOf(await faults("q=spare"));
  await visit.open(`faults/${id}?api=lamps`, "Reproduce it");
  await visit.press("Mute");
  await visit.see("Unmute");
  assert.equal(idOf(await faults("state=muted")), id);
  await visit.press("Undo");
  await until("it is not muted", async () => (await faults("state=muted")).length === 0);
  await visit.press("Resolve");
  await visit.see("Reopen");
  assert.equal(idOf(await faults("state=fixed")), id);
  await visit.press("Replay");
  await visit.see(/^regressed$/);

  await visit.open(`faults/${id}?api=${encodeURIComponent(lamps.url)}`, "Reproduce it");
  await visit.see(new RegExp(`^${lamps.url}$`));
  await visit.press("Replay");
  await visit.see(`unrest replay ${id}`);
}

async function writeAndJudgeInvariants(visit: Visit): Promise<void> {
  const { page } = visit;
  await visit.open("invariants/new?api=lamps", "The language");
  const expression = page.getByLabel("Expression");
  await expression.fill("size(response) = 3");
  await visit.see("Character 16");
  assert.ok(await page.getByRole("button", { name: "Save as confirmed" }).isDisabled());
  await expression.fill("response.all(lamp, lamp.watts > 10)");
  await visit.see("Broken by");
  assert.equal(await page.locator("mark").first().innerText(), '"watts": 10');
  await expression.fill("response.all(lamp, lamp.watts >= 10)");
  await visit.see("For each item of the answer, its watts is at least 10.");
  await visit.press("Save as confirmed");
  await page.getByRole("link", { name: "Edit" }).click();
  await expression.fill("response.all(lamp, lamp.watts >= 5)");
  await visit.see("is at least 5");
  await visit.press("Save as confirmed");
  await visit.see("written by a person");
  const states = async () => (await invariants("q=lamp.watts")).map(({ state }) => state).join();
  assert.equal(await states(), "rejected,confirmed");

  await visit.open("invariants?api=lamps&q=lamp.watts", "Rejected 1");
  await visit.press("Confirm");
  await visit.see("Confirmed 2");
  await visit.press("Reject");
  await visit.see("Rejected 1");
  assert.equal(await states(), "rejected,confirmed");
}

async function answerQuestions(visit: Visit): Promise<void> {
  await visit.open("review?api=lamps", "Do these two faults have one cause?");
  await visit.page.keyboard.press("y");
  await visit.see("Must this always be true?");
  assert.equal((await faults("check=server_error&fold=true")).length, 1);
  const asked = idOf((await read<{ questions: Question[] }>("questions")).questions);
  await visit.page.keyboard.press("n");
  await visit.see(/^Rejected/);
  assert.equal((await invariants(`q=${asked}`))[0]?.state, "rejected");
  await visit.press("Undo");
  await until(
    "the verdict is gone",
    async () => (await invariants(`q=${asked}&state=rejected`)).length === 0,
  );

  await visit.open("faults?api=lamps&check=server_error", "+1 with this cause");
  await visit.page.getByRole("link", { name: "GET /meters" }).click();
  await visit.press("Separate");
  await visit.see("It now stands alone.");
  assert.equal((await faults("check=server_error&fold=true")).length, 2);
}

async function exploreAndSteer(visit: Visit): Promise<void> {
  const { page } = visit;
  await visit.open("coverage?api=lamps", "By operation");
  await page.getByRole("button", { name: "heat" }).click();
  await visit.see("Status codes:");
  await visit.press("Feature map");
  await page.getByLabel("Rows").selectOption("validity");
  await page.getByLabel("Columns").selectOption("size");
  await visit.see("≤ 100 B");
  assert.match(page.url(), /rows=validity.*columns=size/);

  await page.getByRole("link", { name: "Steering" }).click();
  await page.getByLabel("Weight of faults").press("ArrowRight");
  await page.getByLabel("Weight of GET /spare").press("Home");
  const steering = async () => JSON.stringify(await read<Steering>("steering"));
  await until("both are saved", async () => /"faults":2,.*"GET \/spare":0/.test(await steering()));
  await visit.press("Strategies");
  await visit.press("Reset all weights");
  await until("all are usual", async () => /"faults":1,.*"operations":\{\}/.test(await steering()));
}

async function orderBots(visit: Visit): Promise<void> {
  await visit.open("bots?api=lamps", "steady");
  const orders = { Pause: "paused", Resume: "running", Stop: "stopped", Start: "running" };
  for (const [order, state] of Object.entries(orders)) {
    await visit.press(`${order}: steady`);
    await until(`it is ${state}`, async () => (await tester())?.state === state);
  }
  await visit.press("Log: steady");
  await visit.page.locator(".log time").first().waitFor();
  await visit.inspect();
  const before = lamps.requests;
  await visit.press("Run now: steady");
  await until("a round has begun", () => lamps.requests > before + 20);
}

async function signInToAnEmptyStore(browser: Browser): Promise<void> {
  const words = ["dashboard", "--store", "none", "--listen", "127.0.0.1:0"];
  const dashboard = new Unrest(folder, words, { UNREST_DASHBOARD_TOKEN: "sesame" });
  try {
    const visit = await Visit.begin(browser, await dashboard.dashboard(), PHONE);
    await visit.open("faults", "This dashboard needs its token");
    await visit.page.getByLabel("Token").fill("wrong");
    await visit.press("Sign in");
    await visit.see("That token was not accepted.");
    await visit.inspect();
    await visit.page.getByLabel("Token").fill("sesame");
    await visit.press("Sign in");
    await visit.see("This store knows no API yet");
    await visit.press("Dark theme");
    await visit.page.locator("html[data-theme=light]").waitFor();
    await visit.inspect();
    assert.equal(await dashboard.stop(), 0);
    await visit.see("Unrest does not answer");
    await visit.page.close();
  } finally {
    await dashboard.stop();
  }
}

async function fuzzItsOwnApi(): Promise<void> {
  const flags = [
    "--writes",
    "all",
    "--store",
    "none",
    "--fail-on",
    "warning",
    "--min-reached",
    "90",
    "--seed",
    "1",
  ];
  const words = [
    "fuzz",
    `${url}/api/v1/openapi.json`,
    "--max-requests",
    SELF_FUZZ_REQUESTS,
    "--report",
    "json=self.json",
  ];
  const run = new Unrest(folder, [...words, ...flags]);
  assert.equal(await run.status, 0, run.output);
  const report = JSON.parse(readFileSync(join(folder, "self.json"), "utf8")) as Record<string, unknown>;
  assert.deepEqual([report.faults, report.problems], [[], []]);
}

test("the dashboard of a running monitor", async (steps) => {
  const [monitor, browser] = await Promise.all([startMonitor(), launchChromium()]);
  try {
    url = await monitor.dashboard();
    await steps.test("asks for its token, and helps with an empty store", () =>
      signInToAnEmptyStore(browser),
    );
    const visit = await Visit.begin(browser, url, WIDE);
    await steps.test("shows faults, invariants and a changed document as they come", async () => {
      await visit.open("?api=lamps", "3 errors");
      await until("there are invariants", async () => (await invariants()).length > 0);
      await until(
        "coverage is known",
        async () => (await read<Page<"apis", Api>>("apis")).apis[0]?.coverage != null,
      );
      lamps.paths["/dimmers"] = { delete: { responses: { 204: { description: "Gone" } } } };
      writeFileSync(join(folder, "lamps.json"), lamps.document());
      await visit.see("DELETE /dimmers");
      await visit.open("coverage/features?api=lamps", "/dimmers");
    });
    await steps.test("has accessible views in a wide, light window", () => lookAtEveryView(visit));
    await steps.test("has accessible views on a dark phone", async () => {
      const phone = await Visit.begin(browser, url, PHONE);
      await lookAtEveryView(phone);
      await phone.page.close();
    });
    await steps.test("has room for the key hints in a narrow window", async () => {
      const narrow = await Visit.begin(browser, url, { ...PHONE, hasTouch: false });
      await narrow.open("review?api=lamps", "Different causes");
      await narrow.inspect();
      await narrow.page.close();
    });
    await steps.test("finds a fault by keyboard, and keeps its text as text", () => findAndReadAFault(visit));
    await steps.test("mutes, resolves and replays a fault", () => actOnAFault(visit));
    await steps.test("tries, saves, edits and judges invariants", () => writeAndJudgeInvariants(visit));
    await steps.test("takes answers in the review queue", () => answerQuestions(visit));
    await steps.test("explores coverage, and saves weights", () => exploreAndSteer(visit));
    await steps.test("gives orders that bots follow", () => orderBots(visit));
    assert.deepEqual(visit.mishaps, []);
    await browser.close();
    await steps.test("shows no fault when Unrest fuzzes its API", fuzzItsOwnApi);
    assert.equal(await monitor.stop(), 0, monitor.output);
  } finally {
    await Promise.all([browser.close(), monitor.stop()]);
    lamps.stop();
    rmSync(folder, { recursive: true, force: true });
  }
});
