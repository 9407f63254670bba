const THIS_COMPUTER = /^(?:(?:.+\.)?localhost|\[::1?\])$/;
const PRIVATE_V4 = /^(?:0|10|127|169\.254|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+)+$/;
const PRIVATE_V6 = /^\[f(?:[cd][\da-f]|e[89ab])[\da-f]:/;

/** Whether `HOST[:PORT]` is local by its spelling. The service marks only names that it had to look up. */
export function isLocalHost(hostAndPort: string): boolean {
  const host = hostAndPort.replace(/:\d+$/, "");
  return [THIS_COMPUTER, PRIVATE_V4, PRIVATE_V6].some((pattern) => pattern.test(host));
}
