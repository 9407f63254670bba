import { Fragment } from "react";
import { visible } from "@/text/visible";
import styles from "./Facts.module.css";

/** Names beside literal values, such as paths and variables. */
export function Facts({ facts }: { facts: [name: string, value: string][] }) {
  return (
    <dl className={styles.facts}>
      {facts.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{visible(name)}</dt>
          <dd>
            <code>{visible(value)}</code>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
