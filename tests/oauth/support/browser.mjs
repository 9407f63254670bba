// The user's part of a sign-in, without a real browser.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeProgram } from "../../support/files.mjs";

/** Keeps cookies and follows redirects, on loopback only, until one leads to an address that `stopsAt`. */
function newTab(stopsAt = () => false) {
  const cookies = new Map();
  async function open(address, form) {
    const url = new URL(address);
    assert.match(url.hostname, /^(127\.0\.0\.1|localhost)$/);
    if (stopsAt(url)) return { url };
    const response = await fetch(url, {
      redirect: "manual",
      headers: { accept: "text/html", cookie: [...cookies.values()].join("; ") },
      ...(form && { method: "POST", body: new URLSearchParams(form) }),
    });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const { status, headers } = response;
    const html = await response.text();
    return headers.has("location")
      ? open(new URL(headers.get("location"), url))
      : { url, status, headers, html };
  }
  function submit({ url, html }, fields) {
    assert.match(html, /<form/);
    const hidden = [...html.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map((match) =>
      match.slice(1),
    );
    return open(new URL(html.match(/action="([^"]+)"/)?.[1] ?? url, url), {
      ...Object.fromEntries(hidden),
      ...fields,
    });
  }
  return { open, submit };
}

/** The page at `url`, as `{status, headers, html}`. */
export function visit(url) {
  return newTab().open(url);
}

/** Answers the provider's page, and returns the address that the browser is sent back to, without going there. */
export async function consent(url, { user = "ada", answer = "allow" } = {}) {
  const tab = newTab(({ port }) => port !== new URL(url).port);
  const first = await tab.open(url);
  return (first.html === undefined ? first : await tab.submit(first, { user, answer })).url;
}

export async function consentToDevice(url, code, { user = "ada", answer = "allow" } = {}) {
  const tab = newTab();
  const confirmation = await tab.submit(await tab.open(url), { user_code: code });
  return tab.submit(await tab.submit(confirmation), { user, answer });
}

/** Makes the world's system browser a script. Returns a function that gives its arguments, for each time it ran. */
export function recordBrowser(world) {
  const record = join(world.root, "browser-arguments");
  const script = `(IFS='\t'; printf '%s\\n' "$*") >> '${record}'`;
  world.env.BROWSER = writeProgram(join(world.root, "browser"), script);
  const lines = () => (existsSync(record) ? readFileSync(record, "utf8").split("\n").slice(0, -1) : []);
  return () => lines().map((line) => line.split("\t"));
}
