import { ChevronDown, ChevronUp } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type PluginSummary, type Profile, useMethod } from "@/backend";
import { Badge } from "@/components/Badge";
import { Button } from "@/components/Button";
import group from "@/components/Group.module.css";
import { Stack } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Checkbox, Switch } from "@/components/Toggles";
import { EffectBadge } from "@/screens/plugin/tools/EffectBadge";
import { readTool } from "@/screens/plugin/tools/tool";
import { displayName } from "@/text/names";
import { visible } from "@/text/visible";
import styles from "./Clients.module.css";
import { hasPlugin, hasTool, withPlugin, withTool } from "./profile";

interface Editing {
  profile: Profile;
  onChange: (profile: Profile) => void;
}

/** `savedPlugins` may name some that have been removed since. They are listed, so that they can be taken out. */
export function ProfilePlugins({ savedPlugins, ...editing }: Editing & { savedPlugins: string[] }) {
  const { t } = useTranslation();
  const { profile, onChange } = editing;
  return (
    <Loaded query={useMethod("plugin.list", {})}>
      {(plugins) => {
        const installed = plugins.map(({ name }) => name);
        const names = [...new Set([...installed, ...(profile.plugins ? savedPlugins : [])])];
        return (
          <Stack gap="tight">
            <Switch
              label={t("scope.all")}
              description={t("profiles.everyNote")}
              isSelected={profile.plugins === null}
              onChange={(on) => onChange({ ...profile, plugins: on ? null : installed })}
            />
            <ul className={group.group} aria-label={t("plugins.title")}>
              {names.map((name) => (
                <Member
                  key={name}
                  name={name}
                  plugin={plugins.find((plugin) => plugin.name === name)}
                  onToggle={(on) => onChange(withPlugin(profile, installed, name, on))}
                  {...editing}
                />
              ))}
              {names.length === 0 && (
                <li className={group.item}>
                  <small>{t("profiles.noPlugins")}</small>
                </li>
              )}
            </ul>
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
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const isIn = hasPlugin(profile, name);
  const offered = useMethod("plugin.offering", { name }, { enabled: isIn && !!plugin });
  const title = plugin ? displayName(plugin) : name;
  const tools = (offered.data?.tools ?? []).map((tool) => {
    const isWriter = profile.read_only && !tool.read_only;
    const barred = !tool.enabled ? ("off" as const) : isWriter ? ("writer" as const) : null;
    return { ...tool, barred, isOn: !barred && hasTool(profile, name, tool.name) };
  });
  const count = t("profiles.someTools", { on: tools.filter(({ isOn }) => isOn).length, count: tools.length });
  return (
    <li className={styles.member}>
      <div className={styles.memberHeading}>
        <Checkbox label={title} isSelected={isIn} onChange={onToggle} />
        {!plugin && <Badge tone="caution">{t("profiles.notInstalled")}</Badge>}
        {plugin?.enabled === false && <Badge>{t("state.disabled")}</Badge>}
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
              <ul>
                {tools.map(({ name: tool, definition, barred, isOn }) => (
                  <li key={tool}>
                    <code>{visible(tool)}</code>
                    {barred ? (
                      <small>{t(`profiles.barred.${barred}`)}</small>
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
                  </li>
                ))}
              </ul>
            )}
          </Loaded>
        </div>
      )}
    </li>
  );
}
