import type { TFunction } from "i18next";
import type { Code } from "@/backend";

const REGISTRIES = { npm: "npm", pypi: "PyPI" };

/** One line on where a plan's code comes from. */
export function describeCode(code: Code, t: TFunction): string {
  switch (code.kind) {
    case "package": {
      const scripts = code.install_scripts.length === 0 ? "none" : code.runs_install_scripts ? "on" : "off";
      const registry = code.source ?? REGISTRIES[code.ecosystem];
      return [
        t("code.package", { registry, name: code.name, version: code.version }),
        t("code.dependencies", { count: code.dependencies }),
        t(`code.scripts.${scripts}`),
      ].join(" · ");
    }
    case "unresolved":
    case "needs-build":
      return t(`code.${code.kind}`, { registry: REGISTRIES[code.ecosystem], spec: code.spec });
    case "files":
      return t("code.files", { count: code.count });
    case "linked":
      return t("code.linked", { folder: code.folder });
    case "container":
      return t(code.pinned ? "code.container" : "code.containerUnpinned", { image: code.image });
    case "program":
    case "unavailable":
    case "remote":
      return t(`code.${code.kind}`);
  }
}
