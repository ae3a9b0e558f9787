import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { env } from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

// Only a failure waits this long.
const PATIENCE_MS = 60_000;
const POLL_MS = 100;

export const WIDE: BrowserContextOptions = { viewport: { width: 1280, height: 800 }, colorScheme: "light" };
export const PHONE: BrowserContextOptions = {
  viewport: { width: 360, height: 700 },
  colorScheme: "dark",
  hasTouch: true,
};

export async function until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await sleep(POLL_MS);
  }
}

/** A process of the binary under test. It sees no proxy. */
export class Unrest {
  output = "";
  readonly status: Promise<unknown>;
  private readonly child: ChildProcess;

  constructor(folder: string, words: string[], variables: Record<string, string> = {}) {
    assert.ok(env.UNREST_BINARY, "set UNREST_BINARY to the unrest to test");
    const { PATH, ASAN_OPTIONS, UBSAN_OPTIONS } = env;
    this.child = spawn(env.UNREST_BINARY, words, {
      cwd: folder,
      env: { PATH, ASAN_OPTIONS, UBSAN_OPTIONS, ...variables },
    });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.on("data", (bytes: Buffer) => (this.output += bytes.toString()));
    }
    this.status = once(this.child, "close").then(([status]: unknown[]) => status);
  }

  async dashboard(): Promise<string> {
    const address = () => /dashboard is at (http:[\w/.:]+)/.exec(this.output)?.[1];
    await until("the dashboard is served", () => address() !== undefined || this.child.exitCode !== null);
    return address() ?? assert.fail(this.output);
  }

  stop(): Promise<unknown> {
    this.child.kill("SIGTERM");
    return this.status;
  }
}

export function launchChromium(): Promise<Browser> {
  const usual = ["chromium", "chromium-browser", "google-chrome"].map((name) => `/usr/bin/${name}`);
  return chromium.launch({
    executablePath:
      env.UNREST_CHROMIUM ??
      usual.find(existsSync) ??
      assert.fail("install chromium, or set UNREST_CHROMIUM"),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** A browser's tab on one dashboard. */
export class Visit {
  /** Exceptions, breaches of the content security policy, and requests that went elsewhere. */
  readonly mishaps: string[] = [];

  private constructor(
    readonly page: Page,
    private readonly url: string,
  ) {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.mishaps.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security") && this.mishaps.push(line.text()));
    page.on("request", (request) => request.url().startsWith(url) || this.mishaps.push(request.url()));
  }

  static async begin(browser: Browser, url: string, device: BrowserContextOptions): Promise<Visit> {
    const context = await browser.newContext({
      ...device,
      permissions: ["clipboard-read", "clipboard-write"],
    });
    await context.addInitScript(axe.source);
    return new Visit(await context.newPage(), url);
  }

  async open(address: string, text: string | RegExp): Promise<void> {
    await this.page.goto(`${this.url}/#/${address}`);
    await this.see(text);
  }

  see(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** What is on show fits the window and its buttons, and axe finds nothing serious in it. */
  async inspect(): Promise<void> {
    await this.page.locator(".loading").first().waitFor({ state: "detached" });
    const problems = await this.page.evaluate(async () => {
      const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
        resultTypes: ["violations"],
        preload: false,
      });
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""} ${nodes[0]?.failureSummary ?? ""}`)
        .concat(
          document.documentElement.scrollWidth > document.documentElement.clientWidth ? ["too wide"] : [],
          [...document.querySelectorAll("button")]
            .filter((button) => button.scrollWidth > button.clientWidth)
            .map((button) => `spills out of its button: ${button.innerText}`),
        );
    });
    assert.deepEqual([...problems, ...this.mishaps], [], this.page.url());
  }
}
