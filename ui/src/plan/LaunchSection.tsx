import type { PlanView, SandboxView } from "@/backend";
import { CodeBlock } from "@/components/CodeBlock";
import { CopyButton } from "@/components/CopyButton";
import { Disclosure, Disclosures } from "@/components/Disclosure";
import { Facts } from "@/components/Facts";
import { Section, Stack } from "@/components/Layout";
import { t } from "@/i18n";
import { shellLine } from "@/text/shell";
import { Arguments } from "./Arguments";
import { describeCode } from "./describeCode";
import { pathPhrase, phrase, plainText, Words } from "./phrase";
import { PROJECT, withinProject } from "./project";

/** What is started or contacted, whole, and where its code comes from. */
export function LaunchSection({ plan, sandbox }: { plan: PlanView; sandbox: SandboxView | null }) {
  const { launch } = plan;
  const local = "command" in launch;
  const namesProject =
    local && [...launch.command, ...Object.values(launch.env)].some((word) => word.includes(PROJECT));
  const place = (path: string) =>
    withinProject(path) === null ? path : { words: plainText(pathPhrase((words) => words, path)) };
  return (
    <Section
      title={t(local ? "launch_local" : "launch_remote")}
      action={<CopyButton text={local ? shellLine(launch.command) : launch.url} />}
    >
      <Arguments
        words={local ? launch.command : [launch.url]}
        label={t(local ? "launch_command" : "launch_address")}
      />
      {namesProject && (
        <small>
          <Words phrase={phrase((variable) => t("project_legend", { variable }), PROJECT)} />
        </small>
      )}
      <small>{describeCode(plan.code)}</small>
      {plan.code.kind === "container" && plan.code.mounts.length > 0 && (
        <Facts facts={[[t("launch_mounts"), plan.code.mounts]]} />
      )}
      <Disclosures>
        {local ? (
          <Disclosure title={t("launch_environment")}>
            <Facts facts={[[t("launch_folder"), place(launch.cwd)], ...Object.entries(launch.env)]} />
          </Disclosure>
        ) : (
          <Disclosure title={t("launch_headers")}>
            <Facts facts={[[t("launch_transport"), launch.transport], ...Object.entries(launch.headers)]} />
          </Disclosure>
        )}
        {sandbox && sandbox.command.length > 0 && (
          <Disclosure title={t("launch_sandbox")}>
            <Stack gap="tight">
              <small>{t("launch_sandbox_note")}</small>
              <Arguments words={sandbox.command} label={t("launch_sandbox")} />
            </Stack>
          </Disclosure>
        )}
        {plan.manifest_text !== null && (
          <Disclosure title={t("launch_manifest")}>
            <CodeBlock text={plan.manifest_text} />
          </Disclosure>
        )}
      </Disclosures>
    </Section>
  );
}
