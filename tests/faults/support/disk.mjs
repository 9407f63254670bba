// A world whose state is on a small disk of its own.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stdoutOf } from "../../support/programs.mjs";
import { mountSmallDisk } from "../../support/small-disk.mjs";

export const PAGE = 4096;

export async function mountDisk(world) {
  const disk = await mountSmallDisk(world, 4);
  const [enter, ...enterArgs] = world.command.slice(0, -1);
  // The session bus refuses an ordinary user who seems to be root.
  const asOneself = ["unshare", `--map-user=${process.getuid()}`, `--map-group=${process.getgid()}`];
  if (process.getuid() !== 0) world.command.splice(-1, 0, ...asOneself);
  return {
    ...disk,
    fillAllBut(bytes) {
      const reserve = join(disk.folder, "reserve");
      writeFileSync(reserve, Buffer.alloc(bytes));
      disk.fill();
      rmSync(reserve);
    },
    /** File modes would not stop root. Returns the way back. */
    async makeReadOnly(path) {
      await stdoutOf(enter, [...enterArgs, "mount", "--bind", "-o", "ro", path, path]);
      return () => stdoutOf(enter, [...enterArgs, "umount", "--lazy", path]);
    },
  };
}
