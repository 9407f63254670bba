import { Fragment } from "react";
import { visible } from "@/text/visible";
import styles from "./Facts.module.css";

/** Names beside literal values, such as paths and variables. */
export function Facts({ facts }: { facts: [name: string, value: string | string[]][] }) {
  return (
    <dl className={styles.facts}>
      {facts.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{visible(name)}</dt>
          <dd>
            <code>{[value].flat().map(visible).join("\n")}</code>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
