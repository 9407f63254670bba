// The tools, prompts and resources that the suite's scenarios ask for by name.
// `questions` gives the rounds of what to ask the client, whatever the era; `shape` goes into the list.

import { setTimeout as sleep } from "node:timers/promises";

// Nothing decodes these.
const image = { type: "image", mimeType: "image/png", data: btoa("a picture") };
const audio = { type: "audio", mimeType: "audio/wav", data: btoa("a sound") };
const text = (words) => ({ type: "text", text: words });
const embedded = (uri) => ({
  type: "resource",
  resource: { uri, mimeType: "text/plain", text: "Embedded." },
});
const result = (...content) => ({ content });
const messages = (...contents) => ({ messages: contents.map((content) => ({ role: "user", content })) });
const string = { type: "string" };
const taking = (properties, more) => ({ inputSchema: { type: "object", properties, ...more } });

const roots = { method: "roots/list", params: {} };
const form = (properties, message = "Fill this in.") => ({
  method: "elicitation/create",
  params: { message, requestedSchema: { type: "object", properties } },
});
const sample = (prompt = "Say something.") => ({
  method: "sampling/createMessage",
  params: { ...messages(text(prompt)), maxTokens: 100 },
});
const askName = form({ name: string });
const askConsent = form({ ok: { type: "boolean" } });
const titled = ["value1", "value2"].map((value) => ({ const: value, title: `The ${value}` }));
const options = { type: "string", enum: ["option1", "option2", "option3"] };

const giving = (...content) => ({ run: () => result(...content) });

/** The state has been checked by the time that this answers, which one scenario wants to read. */
const asking = (questions, shape) => ({
  shape,
  questions: Array.isArray(questions) ? () => questions : questions,
  run: ({ answers }) => result(text(`state-ok ${JSON.stringify(answers)}`)),
});

const inSteps = (report) => ({
  async run(call) {
    for (const done of [0, 50, 100]) {
      report(call, done);
      await sleep(50);
    }
    return result(text("Done."));
  },
});
const logging = inSteps(({ log }, done) => log(`${done}% done`));

const adding = (kind, offer) => ({
  run({ changed }) {
    const offers = { tools, prompts }[kind];
    offers[`added_${Object.keys(offers).length}`] = offer;
    changed(kind);
    return result(text("Added."));
  },
});

export const prompts = {
  test_simple_prompt: { run: () => messages(text("A prompt.")) },
  test_prompt_with_arguments: {
    shape: { arguments: ["arg1", "arg2"].map((name) => ({ name, required: true })) },
    run: ({ args }) => messages(text(`Given ${args.arg1} and ${args.arg2}.`)),
  },
  test_prompt_with_embedded_resource: {
    shape: { arguments: [{ name: "resourceUri", required: true }] },
    run: ({ args }) => messages(embedded(args.resourceUri)),
  },
  test_prompt_with_image: { run: () => messages(image) },
  test_input_required_result_prompt: {
    questions: () => [{ user_context: form({ context: string }) }],
    run: ({ answers }) => messages(text(JSON.stringify(answers))),
  },
};

export const tools = {
  test_simple_text: giving(text("Some text.")),
  test_image_content: giving(image),
  test_audio_content: giving(audio),
  test_embedded_resource: giving(embedded("test://embedded-resource")),
  test_multiple_content_types: giving(text("Three kinds."), image, embedded("test://mixed-content-resource")),
  test_error_handling: { run: () => ({ ...result(text("This always fails.")), isError: true }) },
  test_tool_with_progress: inSteps(({ progress }, done) => progress(done)),
  test_tool_with_logging: logging,
  test_logging_tool: logging,
  test_trigger_tool_change: adding("tools", giving(text("New."))),
  test_trigger_prompt_change: adding("prompts", prompts.test_simple_prompt),

  test_sampling: asking(({ args }) => [{ reply: sample(args.prompt) }], taking({ prompt: string })),
  test_elicitation: asking(
    ({ args }) => [{ user: form({ username: string, email: string }, args.message) }],
    taking({ message: string }),
  ),
  test_elicitation_sep1034_defaults: asking([
    {
      defaults: form({
        name: { type: "string", default: "John Doe" },
        age: { type: "integer", default: 30 },
        score: { type: "number", default: 95.5 },
        status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
        verified: { type: "boolean", default: true },
      }),
    },
  ]),
  test_elicitation_sep1330_enums: asking([
    {
      choices: form({
        untitledSingle: options,
        titledSingle: { type: "string", oneOf: titled },
        legacyEnum: { type: "string", enum: ["opt1", "opt2"], enumNames: ["One", "Two"] },
        untitledMulti: { type: "array", items: options },
        titledMulti: { type: "array", items: { anyOf: titled } },
      }),
    },
  ]),
  test_missing_capability: asking([{ reply: sample() }]),
  test_streaming_elicitation: asking([{ user_name: askName }]),
  test_input_required_result_elicitation: asking([{ user_name: askName }]),
  test_input_required_result_sampling: asking([{ capital_question: sample() }]),
  test_input_required_result_list_roots: asking([{ client_roots: roots }]),
  test_input_required_result_request_state: asking([{ confirm: askConsent }]),
  test_input_required_result_tampered_state: asking([{ confirm: askConsent }]),
  test_input_required_result_multiple_inputs: asking([
    { user_name: askName, greeting: sample(), client_roots: roots },
  ]),
  test_input_required_result_multi_round: asking([{ step1: askName }, { step2: form({ color: string }) }]),
  test_input_required_result_capabilities: asking(({ declared }) => [
    { ...(declared.sampling && { reply: sample() }), ...(declared.elicitation && { user_name: askName }) },
  ]),

  test_header_parameter: {
    ...giving(text("Received.")),
    shape: taking({ region: { type: "string", "x-mcp-header": "Region" } }),
  },
  json_schema_2020_12_tool: {
    ...giving(text("Received.")),
    shape: taking(
      { address: { $ref: "#/$defs/address" }, phone: string, email: string },
      {
        $schema: "https://json-schema.org/draft/2020-12/schema",
        $defs: { address: { $anchor: "addressDef", type: "object", properties: { city: string } } },
        allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
        if: { required: ["address"] },
        // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
        then: { required: ["phone"] },
        else: { required: ["email"] },
        additionalProperties: false,
      },
    ),
  },
};

const CONTENTS = {
  "test://static-text": { mimeType: "text/plain", text: "Fixed text." },
  "test://static-binary": { mimeType: image.mimeType, blob: image.data },
  "test://watched-resource": { mimeType: "text/plain", text: "Watched." },
};

export const resources = Object.keys(CONTENTS).map((uri) => ({
  uri,
  name: uri,
  description: `Serves ${uri}`,
}));
export const resourceTemplates = [{ uriTemplate: "test://template/{id}/data", name: "by-id" }];

export function readResource(uri) {
  const id = uri.match(/^test:\/\/template\/([^/]+)\/data$/)?.[1];
  const content = id ? { mimeType: "application/json", text: JSON.stringify({ id }) } : CONTENTS[uri];
  return content && { uri, ...content };
}
