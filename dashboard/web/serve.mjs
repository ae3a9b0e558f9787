// npm start [-- DASHBOARD_URL]: serves the page from its sources, bundled anew on each load, with the data of a
// running dashboard. Work on the page then needs no C++ build.
import { createServer, request } from "node:http";
import { argv, stdout } from "node:process";

import { bundle } from "./bundle.mjs";

const dashboard = argv[2] ?? "http://127.0.0.1:8377";
const types = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
let files = await bundle("src");

const server = createServer(async (asked, answer) => {
  if (asked.url === "/") files = await bundle("src").catch(() => files);
  const name = asked.url === "/" ? "index.html" : asked.url.slice(1);
  if (files.has(name)) {
    answer.writeHead(200, { "Content-Type": types[name.split(".")[1]] }).end(files.get(name));
    return;
  }
  const passed = request(
    dashboard,
    { path: asked.url, method: asked.method, headers: asked.headers },
    (got) => {
      got.pipe(answer.writeHead(got.statusCode, got.headers));
    },
  );
  asked.pipe(passed.on("error", () => answer.destroy()));
}).listen(0, "127.0.0.1", () => stdout.write(`The page is at http://127.0.0.1:${server.address().port}\n`));
