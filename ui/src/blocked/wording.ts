import type { TFunction } from "i18next";
import { type Phrase, pathPhrase, phrase } from "@/plan/phrase";
import type { Request } from "./requests";

/** What follows the plugin's name, such as "wants to read ~/notes". */
export function wish(t: TFunction, { kind, target, never, count }: Request): Phrase {
  const subject = kind === "port" && target === "*" ? "any-port" : kind;
  const words = (slot: string) =>
    count > 1
      ? t("blocked.tools", { count })
      : t(`blocked.${never ? "mayNever" : "wants"}.${subject}`, { target: slot });
  return kind === "read" || kind === "write" ? pathPhrase(t, words, target, "short") : phrase(words, target);
}

/** What the user should know before allowing it. */
export function cautions(t: TFunction, request: Request): string[] {
  if (request.never) return [];
  const risks = (["private", "protected", "credentials"] as const).filter((risk) => request[risk]);
  const gone = request.gone ? [t(request.folder ? "blocked.goneFolder" : "blocked.goneFile")] : [];
  return [...gone, ...risks.map((risk) => t(`blocked.${risk}`))];
}
