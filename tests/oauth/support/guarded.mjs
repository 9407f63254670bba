// A server of the official SDK that answers only to its provider's tokens.

import { echoServer } from "../../transports/fixtures/echo.mjs";
import { KINDS, startRemote } from "../../transports/support/remote.mjs";

const DESCRIPTION_PATH = "/.well-known/oauth-protected-resource/mcp";

/**
 * Has one tool, `echo`. `callers` names the user of each call that was let through, and `refusals` has the
 * status of each request that was not. A test may set `callsNeed`, the scopes without which a call gets a 403,
 * and change `description`, the server's RFC 9728 document.
 */
export async function startGuarded(world, provider, { transport, revision, serve } = KINDS.modern) {
  const calls = [];
  const server = await startRemote(world, () => {
    const handle = serve(() => echoServer(revision, calls));
    return async (request, response, message) => {
      if (request.url === DESCRIPTION_PATH) {
        const type = { "content-type": "application/json" };
        return response.writeHead(200, type).end(JSON.stringify(server.description));
      }
      const refuse = (status, details) => {
        server.refusals.push(status);
        const description = `resource_metadata="${new URL(DESCRIPTION_PATH, server.url)}"`;
        response
          .writeHead(status, { "www-authenticate": `Bearer ${[...details, description].join(", ")}` })
          .end();
      };
      const sent = request.headers.authorization?.replace(/^Bearer /, "");
      const token = await provider.inspect(sent);
      if (token?.audience !== server.url) return refuse(401, sent ? ['error="invalid_token"'] : []);
      if (message?.method === "tools/call") {
        if (server.callsNeed.some((scope) => !token.scopes.has(scope))) {
          return refuse(403, ['error="insufficient_scope"', `scope="${server.callsNeed.join(" ")}"`]);
        }
        server.callers.push(token.who);
      }
      return handle(request, response, message);
    };
  });
  return Object.assign(server, {
    transport,
    calls,
    callers: [],
    refusals: [],
    callsNeed: [],
    description: {
      resource: server.url,
      authorization_servers: [provider.url],
      scopes_supported: ["openid", "email", "notes:read"],
    },
  });
}
