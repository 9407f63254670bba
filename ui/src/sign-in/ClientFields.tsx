import { useState } from "react";
import { Disclosure } from "@/components/Disclosure";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/Inputs";
import { Stack } from "@/components/Layout";
import { t } from "@/i18n";
import { CLIENT_FIELDS } from "./request";
import type { SignInFlow } from "./useSignIn";

export function ClientFields({ flow, isNeeded }: { flow: SignInFlow; isNeeded: boolean }) {
  const [isOpen, setOpen] = useState(Object.values(flow.client).some(Boolean));
  return (
    <Disclosure title={t("sign_in_own_client")} isOpen={isOpen || isNeeded} onToggle={setOpen}>
      <Stack>
        {CLIENT_FIELDS[flow.method].map((field) => (
          <Field
            key={field}
            label={t(`sign_in_client_${field}_label`)}
            note={t(`sign_in_client_${field}_note`)}
          >
            <TextInput
              type={field === "client_secret" ? "password" : "text"}
              name={field}
              readOnly={flow.task.running !== null}
              value={flow.client[field]}
              onChange={(value) => flow.edit(field, value)}
            />
          </Field>
        ))}
      </Stack>
    </Disclosure>
  );
}
