import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

// A small API for the monitor to watch. Two operations crash alike, and one breaks its schema.

export const HOSTILE = "<img src=x onerror=alert(1)>";

const lamp = {
  type: "object",
  required: ["id", "watts"],
  properties: { id: { type: "integer" }, watts: { type: "integer" } },
};
const limit = { name: "limit", in: "query", schema: { type: "integer", minimum: 1, maximum: 30 } };

function reading(schema: object, ...parameters: object[]) {
  const content = { "application/json": { schema } };
  return {
    get: {
      parameters,
      responses: { 200: { description: "Some", content }, default: { description: "None" } },
    },
  };
}

export class Lamps {
  /** Operations can be added while it is being watched. */
  readonly paths: Record<string, object> = {
    "/lamps": reading({ type: "array", items: lamp }, limit),
    "/spare": reading(lamp),
    "/meters/heat": reading(lamp),
    "/meters/power": reading(lamp),
  };
  url = "";
  requests = 0;

  private readonly server = createServer((request, response) => {
    const [status, body] = this.answer(new URL(request.url ?? "", this.url));
    ++this.requests;
    response.writeHead(request.method === "GET" ? status : 405, { "Content-Type": "application/json" });
    response.end(JSON.stringify(body));
  });

  async start(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  document(): string {
    return JSON.stringify({ openapi: "3.0.3", info: { title: "Lamps", version: "1" }, paths: this.paths });
  }

  private answer({ pathname, searchParams }: URL): [number, unknown] {
    if (pathname.startsWith("/meters/")) return [500, { message: "Internal Server Error" }];
    if (pathname === "/spare") return [200, { id: 99, watts: HOSTILE }];
    if (pathname !== "/lamps") return [404, {}];
    const lamps = Array.from({ length: 40 }, (_, index) => ({
      id: index + 1,
      watts: 10 + ((index * 7) % 50),
      url: `https://lamps.test/lamps/${index + 1}`,
    }));
    return [200, lamps.slice(0, Number(searchParams.get("limit") ?? 20))];
  }
}
