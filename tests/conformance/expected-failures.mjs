// Every scenario that is expected to fail, and why. One that starts to pass fails the run until it is taken out.
// With `checks`, only those checks of the scenario may fail.

export const AS_CLIENT = [];

const NO_POLLING = {
  scenario: /^server-sse-polling$/,
  checks: ["empty"],
  reason: "it is not required, and the endpoint has no streams that can be resumed",
};

/** These want the very `input_required` result of a modern plugin, which a legacy one cannot give. */
const NOT_BRIDGEABLE = [
  {
    scenario: /^input-required-result-basic-elicitation$/,
    checks: ["sep-2322-elicitation-incomplete"],
    reason: "it wants the key `user_name`, and a legacy question has no key",
  },
  {
    scenario: /^input-required-result-ignore-extra-params$/,
    checks: ["sep-2322-ignore-unexpected-params"],
    reason: "it answers before it is asked, and a legacy plugin takes only answers to its own requests",
  },
  {
    scenario: /^input-required-result-multiple-input-requests$/,
    checks: ["sep-2322-multiple-inputs-incomplete"],
    reason: "it wants three questions in one result, and a legacy plugin's arrive one by one",
  },
];

/** By the client's revision, then by the era of the plugin behind the gateway. */
export const AS_SERVER = {
  "2025-11-25": { legacy: [NO_POLLING], modern: [NO_POLLING] },
  "2026-07-28": { legacy: NOT_BRIDGEABLE, modern: [] },
};
