import { t } from "@/i18n";
import { type Phrase, pathPhrase, phrase } from "@/plan/phrase";
import type { Request } from "./requests";

/** What follows the plugin's name, such as "wants to read ~/notes". */
export function wish({ kind, target, never, count }: Request): Phrase {
  const subject = kind === "port" && target === "*" ? "any-port" : kind;
  const words = (slot: string) =>
    count > 1
      ? t("blocked_tools", { count })
      : t(`blocked_${never ? "may_never" : "wants"}_${subject}`, { target: slot });
  return kind === "read" || kind === "write" ? pathPhrase(words, target, "short") : phrase(words, target);
}

/** What the user should know before allowing it. */
export function cautions(request: Request): string[] {
  if (request.never) return [];
  const risks = (["private", "protected", "credentials"] as const).filter((risk) => request[risk]);
  const gone = request.gone ? [t(request.folder ? "blocked_gone_folder" : "blocked_gone_file")] : [];
  return [...gone, ...risks.map((risk) => t(`blocked_${risk}`))];
}
