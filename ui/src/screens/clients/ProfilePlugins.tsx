import { ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";
import { type PluginSummary, type Profile, useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import group from "@/components/Group.module.css";
import { Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Checkbox, Switch } from "@/components/Toggles";
import { VirtualList } from "@/components/VirtualList";
import { t } from "@/i18n";
import { EffectBadge } from "@/mcp/EffectBadge";
import { readTool } from "@/mcp/tool";
import { displayName } from "@/text/names";
import { visible } from "@/text/visible";
import styles from "./Clients.module.css";
import own from "./ProfilePlugins.module.css";
import { hasPlugin, hasTool, withPlugin, withTool } from "./profile";

const PLUGIN_HEIGHT_PX = 41;
const TOOL_HEIGHT_PX = 30;

const nameOf = ({ name }: { name: string }) => name;

interface Editing {
  profile: Profile;
  onChange: (profile: Profile) => void;
}

/** `savedPlugins` may name some that have been removed since. They are listed, so that they can be taken out. */
export function ProfilePlugins({ savedPlugins, ...editing }: Editing & { savedPlugins: string[] }) {
  const { profile, onChange } = editing;
  return (
    <Loaded query={useMethod("plugin.list", {})}>
      {(plugins) => {
        const installed = plugins.map(({ name }) => name);
        const names = [...new Set([...installed, ...(profile.plugins ? savedPlugins : [])])];
        return (
          <Stack gap="tight">
            <Switch
              label={t("scope_all")}
              description={t("profiles_every_note")}
              isSelected={profile.plugins === null}
              onChange={(on) => onChange({ ...profile, plugins: on ? null : installed })}
            />
            {names.length > 0 ? (
              <VirtualList
                items={names}
                keyOf={String}
                rowHeight={PLUGIN_HEIGHT_PX}
                className={group.group}
                label={t("plugins_title")}
              >
                {(name) => (
                  <Member
                    name={name}
                    plugin={plugins.find((plugin) => plugin.name === name)}
                    onToggle={(on) => onChange(withPlugin(profile, installed, name, on))}
                    {...editing}
                  />
                )}
              </VirtualList>
            ) : (
              <small className={`${group.group} ${group.item}`}>{t("profiles_no_plugins")}</small>
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}

interface MemberProps extends Editing {
  name: string;
  plugin: PluginSummary | undefined;
  onToggle: (on: boolean) => void;
}

function Member({ name, plugin, onToggle, profile, onChange }: MemberProps) {
  const [open, setOpen] = useState(false);
  const isIn = hasPlugin(profile, name);
  const offered = useMethod("plugin.offering", { name }, { enabled: isIn && !!plugin });
  const title = plugin ? displayName(plugin) : name;
  const tools = (offered.data?.tools ?? []).map((tool) => {
    const isWriter = profile.read_only && !tool.read_only;
    const barred = !tool.enabled ? ("off" as const) : isWriter ? ("writer" as const) : null;
    return { ...tool, barred, isOn: !barred && hasTool(profile, name, tool.name) };
  });
  const count = t("profiles_some_tools", {
    on: tools.filter(({ isOn }) => isOn).length,
    count: tools.length,
  });
  return (
    <>
      <div className={styles.memberHeading}>
        <Checkbox label={title} isSelected={isIn} onChange={onToggle} />
        {!plugin && <Badge tone="caution">{t("profiles_not_installed")}</Badge>}
        {plugin?.enabled === false && <Badge>{t("state_disabled")}</Badge>}
        {isIn && (tools.length > 0 || offered.isError) && (
          <Button
            variant="quiet"
            icon={open ? ChevronUp : ChevronDown}
            aria-expanded={open}
            aria-label={`${title}: ${count}`}
            onPress={() => setOpen(!open)}
          >
            {count}
          </Button>
        )}
      </div>
      {isIn && open && (
        <div className={styles.memberTools}>
          <Loaded query={offered} rows={1}>
            {() => (
              <div className={own.tools}>
                <VirtualList items={tools} keyOf={nameOf} rowHeight={TOOL_HEIGHT_PX}>
                  {({ name: tool, definition, barred, isOn }) => (
                    <>
                      <code>{visible(tool)}</code>
                      {barred ? (
                        <small>{t(`profiles_barred_${barred}`)}</small>
                      ) : (
                        <EffectBadge effect={readTool(definition).effect} />
                      )}
                      <Switch
                        bare
                        label={`${title}: ${visible(tool)}`}
                        isDisabled={barred !== null}
                        isSelected={isOn}
                        onChange={(on) => onChange(withTool(profile, name, tool, on))}
                      />
                    </>
                  )}
                </VirtualList>
              </div>
            )}
          </Loaded>
        </div>
      )}
    </>
  );
}
