// A stand-in for a Kubernetes API server with one pod, and the `~/.kube/config` that leads to it.

import { httpMock, MOCK_URL } from "../mocks.mjs";

const metadata = { name: "web-1", namespace: "default", creationTimestamp: "2020-01-01T00:00:00Z" };
const pod = { kind: "Pod", apiVersion: "v1", metadata, status: { phase: "Running" } };
const pods = { kind: "PodList", apiVersion: "v1", metadata: {}, items: [pod] };
const resource = { name: "pods", singularName: "pod", kind: "Pod", namespaced: true, verbs: ["get", "list"] };

const config = {
  apiVersion: "v1",
  kind: "Config",
  "current-context": "staging",
  clusters: [{ name: "staging", cluster: { server: MOCK_URL, "insecure-skip-tls-verify": true } }],
  users: [{ name: "tester", user: { token: "cluster-token" } }],
  contexts: [{ name: "staging", context: { cluster: "staging", user: "tester", namespace: "default" } }],
};

export const cluster = {
  homeFiles: { ".kube/config": JSON.stringify(config) },
  watched: [".kube/config"],
  mock: httpMock({
    "GET /version": { major: "1", minor: "32", gitVersion: "v1.32.0" },
    "GET /api": { kind: "APIVersions", versions: ["v1"] },
    "GET /apis": { kind: "APIGroupList", apiVersion: "v1", groups: [] },
    "GET /api/v1": { kind: "APIResourceList", groupVersion: "v1", resources: [resource] },
    "GET /api/v1/pods": pods,
    "GET /api/v1/namespaces/default/pods": pods,
    "GET /api/v1/namespaces/default/pods/web-1": pod,
  }),
};
