import { expect, test } from "vitest";
import { NO_CLIENT, toRequest } from "./request";

const typed = { ...NO_CLIENT, client_id: " app\n", client_secret: " ", redirect: "8123" };

test("pasted space is dropped, and a blank field is left out", () => {
  expect(toRequest("notes", "browser", typed)).toMatchObject({
    client_id: "app",
    client_secret: null,
    redirect: "8123",
    client_metadata_url: null,
  });
});

test("a field that the method hides is not sent", () => {
  expect(toRequest("notes", "device", typed).redirect).toBeNull();
});
