// Lets the suite load on Node 20. It imports `globSync`, new in Node 22, for a command that the tests do not use.

import fs from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const FS_WITH_GLOB = `data:text/javascript,export * from "node:fs"; export const globSync = undefined;`;

export function resolve(specifier, context, next) {
  const isSuite = context.parentURL?.includes("/@modelcontextprotocol/conformance/dist/");
  return next(isSuite && specifier === "fs" ? FS_WITH_GLOB : specifier, context);
}

if (isMainThread && !fs.globSync) register(import.meta.url);
