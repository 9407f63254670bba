import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import {
  CloseDialogsContext,
  type Navigation,
  NavigationContext,
  type Route,
  RouteContext,
} from "@/navigation";
import { NextStep } from "./NextStep";

function labelOf(id: string, route: Route, isInReview = false): string {
  const markup = renderToStaticMarkup(
    <NavigationContext value={{} as Navigation}>
      <RouteContext value={route}>
        <CloseDialogsContext value={isInReview ? null : () => {}}>
          <NextStep step={{ id, args: { plugin: "notes" }, english: "" }} />
        </CloseDialogsContext>
      </RouteContext>
    </NavigationContext>,
  );
  return markup.replace(/<.*?>/g, "");
}

test("a step has a button unless it leads to the screen that shows it", () => {
  expect(labelOf("next_see_log", { screen: "plugin", name: "notes", tab: "tools" })).toBe("See logs");
  expect(labelOf("next_see_log", { screen: "plugin", name: "other", tab: "logs" })).toBe("See logs");
  expect(labelOf("next_see_log", { screen: "plugin", name: "notes", tab: "logs" })).toBe("");
  expect(labelOf("next_try_again", { screen: "plugins" })).toBe("");
});

test("in a review, only a step that keeps it open has a button", () => {
  const steps = ["next_sign_in", "next_see_log", "next_review_update"];
  expect(steps.map((id) => labelOf(id, { screen: "plugins" }, true))).toEqual(["Sign in", "", ""]);
});
