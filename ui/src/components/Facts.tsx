import { Fragment } from "react";
import { visible } from "@/text/visible";
import styles from "./Facts.module.css";

/** A value is literal, such as a path or a variable, unless it is given as `words`. */
export type Fact = [name: string, value: string | string[] | { words: string }];

export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl className={styles.facts}>
      {facts.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{visible(name)}</dt>
          <dd>
            {typeof value === "object" && "words" in value ? (
              visible(value.words)
            ) : (
              <code>{[value].flat().map(visible).join("\n")}</code>
            )}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
