// Another app that opens bundles, and who gets a file when it is opened.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeFiles, writeProgram } from "../../support/files.mjs";
import { stdoutOf } from "../../support/programs.mjs";
import { until } from "../../support/wait.mjs";

/** Last in the alphabet, so that it loses every tie. */
export const OTHER_APP = "zz-other";

const FILES = {
  [`applications/${OTHER_APP}.desktop`]: `[Desktop Entry]
Type=Application
Name=Other
Exec=${OTHER_APP} %f
MimeType=application/x-mcpb;application/x-zz-dxt;
`,
  // One type under the obvious name, and one under a name of its own that is a kind of zip.
  [`mime/packages/${OTHER_APP}.xml`]: `<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mcpb"><glob pattern="*.mcpb"/></mime-type>
  <mime-type type="application/x-zz-dxt"><sub-class-of type="application/zip"/><glob pattern="*.dxt"/></mime-type>
</mime-info>`,
};

async function refresh(share) {
  await stdoutOf("update-mime-database", [join(share, "mime")]);
  await stdoutOf("update-desktop-database", [join(share, "applications")]);
}

/** Installs it into a data folder. Returns a function that removes it. */
export async function installOtherApp(share) {
  await refresh(writeFiles(share, FILES));
  return () => {
    for (const path of Object.keys(FILES)) rmSync(join(share, path));
    return refresh(share);
  };
}

/**
 * Returns a function that opens files, as GNOME and Xfce do and as a bare window manager does, and gives the
 * programs that were started. Both apps are stand-ins here, which only say that they ran.
 */
export function watchOpeners(world) {
  const [programs, record] = [world.folder("programs"), join(world.root, "opened-by")];
  for (const name of [OTHER_APP, "plugyard-app"])
    writeProgram(join(programs, name), `echo ${name} > '${record}'`);
  // xdg-open only asks whether a display is named.
  const env = { ...world.env, PATH: programs + delimiter + world.env.PATH, WAYLAND_DISPLAY: "none" };
  return async (files) => {
    const openers = new Set();
    for (const file of files) {
      for (const [program, ...args] of [["gio", "open"], ["xdg-open"]]) {
        rmSync(record, { force: true });
        await stdoutOf(program, [...args, file], { env });
        openers.add(
          await until("an app starts", () => existsSync(record) && readFileSync(record, "utf8").trim()),
        );
      }
    }
    return [...openers];
  };
}
