// The real `everything` server, through the gateway, to the official clients of both eras.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { installBuiltIn } from "../sandbox/support/confined.mjs";
import { connect, connectModern, toolNames } from "../support/clients.mjs";
import { writeManifest } from "../support/plugins.mjs";
import { createWorld, textOf } from "../support/world.mjs";

const capabilities = { elicitation: { form: {} }, sampling: {} };
const DOCUMENT = "demo://resource/static/document/features.md";
const TEMPLATE = "demo://resource/dynamic/text/{resourceId}";

test("everything", async (t) => {
  const world = createWorld(t);
  await installBuiltIn(world, "everything");

  for (const [era, connectClient] of Object.entries({ legacy: connect, modern: connectModern })) {
    const client = await connectClient(world, { capabilities });
    const isModern = era === "modern";
    const call = (name, given = {}, options) => {
      const params = { name: `everything__${name}`, arguments: given };
      return isModern ? client.callTool(params, options) : client.callTool(params, undefined, options);
    };

    await t.test(`gives a ${era} client its instructions, annotations and structured content`, async () => {
      assert.match(client.getInstructions(), /^# everything .*Everything Server/s);
      const { tools } = await client.listTools();
      const tool = tools.find(({ name }) => name === "everything__get-structured-content");
      assert.deepEqual([tool.annotations.readOnlyHint, tool.outputSchema.type], [true, "object"]);
      const result = await call("get-structured-content", { location: "Chicago" });
      assert.deepEqual(result.structuredContent, JSON.parse(textOf(result)));
      const { content } = await call("get-annotated-message", { messageType: "error", includeImage: true });
      assert.deepEqual([content[0].annotations.priority, content[1].type], [1, "image"]);
    });

    await t.test(`gives a ${era} client its prompts, and completes their arguments`, async () => {
      assert.ok((await client.listPrompts()).prompts.some(({ name }) => name === "everything__args-prompt"));
      const { messages } = await client.getPrompt({
        name: "everything__args-prompt",
        arguments: { city: "Oslo" },
      });
      assert.match(messages[0].content.text, /Oslo/);
      const ref = { type: "ref/prompt", name: "everything__completable-prompt" };
      const { completion } = await client.complete({ ref, argument: { name: "department", value: "Eng" } });
      assert.deepEqual(completion.values, ["Engineering"]);
    });

    await t.test(`gives a ${era} client its resources, templates and links`, async () => {
      const read = async (uri) => (await client.readResource({ uri })).contents[0];
      assert.ok((await client.listResources()).resources.some(({ uri }) => uri === DOCUMENT));
      assert.match((await read(DOCUMENT)).text, /Features/);
      const { resourceTemplates } = await client.listResourceTemplates();
      assert.ok(resourceTemplates.some(({ uriTemplate }) => uriTemplate === TEMPLATE));
      assert.match((await read(TEMPLATE.replace("{resourceId}", "7"))).text, /Resource 7/);
      const asked = {
        ref: { type: "ref/resource", uri: TEMPLATE },
        argument: { name: "resourceId", value: "3" },
      };
      assert.deepEqual((await client.complete(asked)).completion.values, ["3"]);
      const link = (await call("get-resource-links")).content.find(({ type }) => type === "resource_link");
      assert.equal((await read(link.uri)).uri, link.uri);
    });

    await t.test(`reports progress to a ${era} client`, async () => {
      const steps = [];
      const onprogress = ({ progress, total }) => steps.push([progress, total]);
      await call("trigger-long-running-operation", { duration: 1, steps: 4 }, { onprogress });
      // The SDK drops a report that it reads together with the answer.
      assert.deepEqual(steps[0], [1, 4]);
    });

    await t.test(`asks a ${era} client's user and model`, async () => {
      client.setRequestHandler(isModern ? "elicitation/create" : ElicitRequestSchema, () => ({
        action: "accept",
        content: { name: `Ada ${era}` },
      }));
      client.setRequestHandler(
        isModern ? "sampling/createMessage" : CreateMessageRequestSchema,
        ({ params }) => ({
          role: "assistant",
          model: "parrot",
          content: { type: "text", text: params.messages[0].content.text.toUpperCase() },
        }),
      );
      assert.match(textOf(await call("trigger-elicitation-request")), new RegExp(`Ada ${era}`));
      assert.match(textOf(await call("trigger-sampling-request", { prompt: "polly" })), /POLLY/);
    });

    await t.test(`gives a ${era} client the result of a tool that runs only as a task`, async () => {
      const params = { name: "everything__simulate-research-query", arguments: { topic: "tides" } };
      if (isModern) return assert.match(textOf(await client.callTool(params)), /Report: tides/);
      const messages = [];
      for await (const message of client.experimental.tasks.callToolStream(params)) messages.push(message);
      assert.equal(messages[0].type, "taskCreated");
      assert.ok(messages.some(({ task }) => /Analyzing|Synthesizing|Gathering/.test(task?.statusMessage)));
      assert.match(textOf(messages.at(-1).result), /Report: tides/);
    });
  }

  await t.test("with a process for each client, lists the tools that fit that client", async () => {
    const server = { command: "npx", args: ["-y", "@modelcontextprotocol/server-everything@2026.8.31"] };
    await world.install(writeManifest(world, { name: "own", server: { ...server, sharing: "per-client" } }));
    const varying = ["get-roots-list", "trigger-sampling-request", "trigger-url-elicitation"];
    const listedFor = async (capabilities) => {
      const names = await toolNames(await connect(world, { capabilities, args: ["--plugin", "own"] }));
      return varying.filter((name) => names.includes(name));
    };
    assert.deepEqual(await listedFor({}), []);
    assert.deepEqual(await listedFor({ roots: {}, elicitation: {} }), ["get-roots-list"]);
    assert.deepEqual(await listedFor({ sampling: {}, elicitation: { url: {} } }), varying.slice(1));
    await world.json(["remove", "own", "--yes"]);
  });

  await t.test("can be browsed with ls and cat", async () => {
    const paths = async (path) => (await world.json(["ls", path])).map((entry) => entry.path);
    const cat = async (...args) => (await world.run(["cat", ...args])).stdout;
    assert.deepEqual(
      (await world.json(["ls", "/"])).plugins.map(({ name }) => name),
      ["everything"],
    );
    assert.deepEqual(
      await paths("/everything"),
      ["tools", "prompts", "resources"].map((name) => `/everything/${name}`),
    );
    assert.ok((await paths("/everything/tools")).includes("/everything/tools/echo"));
    assert.deepEqual(JSON.parse(await cat("/everything/tools/echo")).inputSchema.required, ["message"]);

    const prompt = "/everything/prompts/args-prompt";
    assert.ok((await paths("/everything/prompts/")).includes(prompt));
    assert.equal(JSON.parse(await cat(prompt)).arguments[0].name, "city");
    assert.match(await cat(prompt, "--set", "city=Oslo"), /^user: .*Oslo/);

    const document = `/everything/resources/${DOCUMENT}`;
    assert.ok((await paths("/everything/resources")).includes(document));
    assert.match(await cat(document), /^# .*Features/);

    assert.match((await world.fails("not-found", ["cat", "/everything/tools/ecoh"])).hint, /echo/);
    assert.match((await world.fails("plugin-not-found", ["ls", "/everthing"])).hint, /everything/);
    await world.fails("usage", ["cat", "/everything/tools"]);
  });
});
