import { expect, test } from "vitest";
import { isLocalHost } from "./localHost";

test.each(["localhost:5432", "app.localhost", "127.0.0.1:80", "[::1]:3000", "172.20.0.4", "[fd12::1]"])(
  "%s is local",
  (host) => expect(isLocalHost(host)).toBe(true),
);

test.each(["docs.rs", "localhost.example.com", "10.example.com", "172.32.0.1", "[2001:db8::1]:8080"])(
  "%s is not",
  (host) => expect(isLocalHost(host)).toBe(false),
);
