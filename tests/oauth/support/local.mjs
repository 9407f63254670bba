// For the fixture server as a plugin with an account.

export function publicClient(port) {
  return {
    client_id: "local-app",
    application_type: "native",
    token_endpoint_auth_method: "none",
    grant_types: ["authorization_code", "refresh_token"],
    redirect_uris: [`http://127.0.0.1:${port}/callback`],
  };
}

/** From the fixture's report. */
export function tokenOf({ reversedToken }) {
  return [...reversedToken].reverse().join("");
}
