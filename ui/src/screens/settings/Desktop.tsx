import { Bell, Languages, Power } from "lucide-react";
import { type DesktopChoices, useMethod, useTask } from "@/backend";
import group from "@/components/Group.module.css";
import { Select } from "@/components/Inputs";
import { Section } from "@/components/Layout";
import { Loaded } from "@/components/Loaded";
import { Switch } from "@/components/Toggles";
import { t } from "@/i18n";
import { TaskError } from "@/secrets/TaskError";
import { LANGUAGE_CHOICES, languageName } from "./languages";

const SWITCHES = [
  { option: "start_at_login", words: "login", Icon: Power },
  { option: "notifications", words: "notifications", Icon: Bell },
] as const;

export function Desktop() {
  const preferences = useMethod("desktop.preferences", {});
  const task = useTask();
  const choose = (choice: Partial<DesktopChoices>) =>
    task.run("desktop.choose", { language: null, notifications: null, start_at_login: null, ...choice });
  return (
    <Section title={t("desktop_title")}>
      <TaskError task={task} />
      <Loaded query={preferences}>
        {(chosen) => (
          <ul className={group.group}>
            <li className={group.item}>
              <Languages aria-hidden />
              <div className={group.text}>
                <strong>{t("desktop_language_label")}</strong>
                <small>{t("desktop_language_text")}</small>
              </div>
              <Select
                width={150}
                aria-label={t("desktop_language_label")}
                options={LANGUAGE_CHOICES.map((value) => ({ value, label: languageName(value) }))}
                value={chosen.language}
                onChange={(value) => choose({ language: LANGUAGE_CHOICES.find((each) => each === value) })}
              />
            </li>
            {SWITCHES.map(({ option, words, Icon }) => (
              <li key={option} className={group.item}>
                <Icon aria-hidden />
                <div className={group.text}>
                  <strong>{t(`desktop_${words}_label`)}</strong>
                  <small>{t(`desktop_${words}_text`)}</small>
                </div>
                <Switch
                  bare
                  label={t(`desktop_${words}_label`)}
                  isSelected={chosen[option]}
                  onChange={(on) => choose({ [option]: on })}
                />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
