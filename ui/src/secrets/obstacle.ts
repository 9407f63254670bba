import type { ApiError, SecretsStatus } from "@/backend";

const OBSTACLES = ["no-keychain", "keychain-locked", "vault-locked"] as const;

/** Why secrets cannot be used right now. */
export type Obstacle = (typeof OBSTACLES)[number];

export function obstacleInError({ code }: ApiError): Obstacle | null {
  return OBSTACLES.find((obstacle) => obstacle === code) ?? null;
}

export function obstacleInStatus({ store, state }: SecretsStatus): Obstacle | null {
  if (state === "ready") return null;
  if (state === "missing") return "no-keychain";
  return store === "vault" ? "vault-locked" : "keychain-locked";
}
