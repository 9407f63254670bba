import type { PluginDetail } from "@/backend";
import { Stack } from "@/components/Layout";
import { LaunchSettings } from "./launch/LaunchSettings";
import { PluginSettings } from "./PluginSettings";

export function SettingsTab({ plugin: { plan, launch_form, digest } }: { plugin: PluginDetail }) {
  return (
    <Stack gap="loose">
      {(plan.config.length > 0 || !launch_form) && <PluginSettings name={plan.name} settings={plan.config} />}
      {/* A new plan starts the form afresh. */}
      {launch_form && <LaunchSettings key={digest} plan={plan} form={launch_form} />}
    </Stack>
  );
}
