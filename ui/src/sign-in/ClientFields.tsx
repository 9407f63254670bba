import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/Inputs";
import { Stack } from "@/components/Layout";
import { CLIENT_FIELDS } from "./request";
import type { SignInFlow } from "./useSignIn";

export function ClientFields({ flow, isNeeded }: { flow: SignInFlow; isNeeded: boolean }) {
  const { t } = useTranslation();
  const [isOpen, setOpen] = useState(Object.values(flow.client).some(Boolean));
  return (
    <Disclosure title={t("signIn.ownClient")} isOpen={isOpen || isNeeded} onToggle={setOpen}>
      <Stack>
        {CLIENT_FIELDS[flow.method].map((field) => (
          <Field
            key={field}
            label={t(`signIn.client.${field}.label`)}
            note={t(`signIn.client.${field}.note`)}
          >
            {(labelling) => (
              <TextInput
                {...labelling}
                type={field === "client_secret" ? "password" : "text"}
                name={field}
                readOnly={flow.task.running !== null}
                value={flow.client[field]}
                onChange={(value) => flow.edit(field, value)}
              />
            )}
          </Field>
        ))}
      </Stack>
    </Disclosure>
  );
}
