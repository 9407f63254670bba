import type { SignInMethod, SignInRequest } from "@/backend";

export const NO_CLIENT = { client_id: "", client_secret: "", redirect: "", client_metadata_url: "" };

export type Client = typeof NO_CLIENT;
export type ClientField = keyof Client;

export const CLIENT_FIELDS: Record<SignInMethod, ClientField[]> = {
  browser: ["client_id", "client_secret", "redirect", "client_metadata_url"],
  device: ["client_id", "client_secret", "client_metadata_url"],
  "client-credentials": ["client_id", "client_secret"],
};

/** A field that is blank, or that this method does not show, stays as it was at the last sign-in. */
export function toRequest(name: string, method: SignInMethod, client: Client): SignInRequest {
  const given = (field: ClientField) =>
    (CLIENT_FIELDS[method].includes(field) && client[field].trim()) || null;
  return {
    name,
    method,
    client_id: given("client_id"),
    client_secret: given("client_secret"),
    redirect: given("redirect"),
    client_metadata_url: given("client_metadata_url"),
    scopes: [],
  };
}
