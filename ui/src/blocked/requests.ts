import { type BlockedHost, useMethod } from "@/backend";
import { displayName } from "@/text/names";
import { isLocalHost } from "./localHost";

export interface Request extends BlockedHost {
  key: string;
  title: string;
  /** False during a first trial start, when there is no plugin yet to keep a right. */
  installed: boolean;
}

/** Every blocked host, oldest first. Empty until both lists are here, so that a request's answers never move. */
export function useRequests(): Request[] {
  const blocked = useMethod("blocked.list", { name: null }).data;
  const plugins = useMethod("plugin.list", {}).data;
  if (!blocked || !plugins) return [];
  return blocked.map((host) => {
    const plugin = plugins.find(({ name }) => name === host.plugin);
    return {
      ...host,
      private: host.private || isLocalHost(host.host),
      key: `${host.plugin} ${host.host}`,
      title: plugin ? displayName(plugin) : host.plugin,
      installed: plugin !== undefined,
    };
  });
}
