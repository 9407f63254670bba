// A web server on loopback, for one world.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { stdoutOf } from "./programs.mjs";

/**
 * Serves `pages`, a map from a path to `{body, type}` or `{redirect}`, and lists the paths asked for in
 * `requests`. A page with a `query` is refused without it.
 * After `hold(pattern)`, matching requests wait in `held` until `release()`.
 */
export async function startSite(world, tls) {
  const site = { pages: new Map(), requests: [], held: [] };
  let holding = null;

  function respond(request, response) {
    const path = decodeURIComponent(request.url.split("?")[0]);
    site.requests.push(path);
    const send = () => {
      const page = site.pages.get(path);
      if (page?.query && request.url.split("?")[1] !== page.query) return response.writeHead(403).end();
      if (!page) return response.writeHead(404, { "content-type": "application/json" }).end("{}");
      if (page.redirect) return response.writeHead(302, { location: page.redirect }).end();
      response.writeHead(200, {
        "content-type": page.type ?? "application/octet-stream",
        "content-length": Buffer.byteLength(page.body),
        "cache-control": "no-cache",
      });
      response.end(page.body);
    };
    if (holding?.test(path)) site.held.push({ send, response });
    else send();
  }

  const server = tls ? https.createServer(tls, respond) : http.createServer(respond);
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.host = `127.0.0.1:${server.address().port}`;
  site.url = `${tls ? "https" : "http"}://${site.host}`;
  site.hold = (pattern) => {
    holding = pattern;
  };
  /** How many held requests still have a client. */
  site.waiting = () => site.held.filter(({ response }) => !response.destroyed).length;
  site.release = () => {
    holding = null;
    for (const { send } of site.held.splice(0)) send();
  };
  site.stop = () => {
    server.close();
    server.closeAllConnections();
  };
  world.defer(site.stop);
  return site;
}

/** The same over HTTPS. A program trusts it when SSL_CERT_FILE is `site.authority`. */
export async function startSecureSite(world) {
  const cwd = world.folder("tls");
  const issue = (name, ...args) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const certificate = ["-subj", `/CN=${name}`, "-days", "2", "-out", `${name}.pem`];
    return stdoutOf("openssl", ["req", "-x509", ...key, ...certificate, ...args], { cwd });
  };
  await issue("authority");
  const extensions = [
    "-addext",
    "subjectAltName=IP:127.0.0.1,DNS:site.localhost",
    "-addext",
    "basicConstraints=CA:FALSE",
  ];
  await issue("site", "-CA", "authority.pem", "-CAkey", "authority.key", ...extensions);
  const tls = { key: readFileSync(join(cwd, "site.key")), cert: readFileSync(join(cwd, "site.pem")) };
  return Object.assign(await startSite(world, tls), { authority: join(cwd, "authority.pem") });
}
