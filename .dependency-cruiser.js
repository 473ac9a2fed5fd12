import { sharedWithConsole } from "./scripts/fingerprint.mjs";

const assembly = "^src/(app/|cli/|config/|plugins/|index\\.ts$)";
const edges = "^(adapters|commands|renderers|src/(dispatcher|gateway|http))/";
const services = "^src/services/";
const mechanisms = "^(migrations|src/(backends|backup|browser|cluster|tools|mcp|git|sandbox|tunnel|store|jobs))/";
const shared = "^src/(model|wording)/";
const testing = "^src/testing/";

const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

export default {
  forbidden: [
    forbid(
      "edges-see-only-services",
      "Layer 1 reaches the layers below it through src/services/index.ts, and never imports the assembly.",
      { path: edges },
      { path: [assembly, services, mechanisms], pathNot: "^src/(services|store)/index\\.ts$" },
    ),
    forbid(
      "only-inbox-and-outbox-store",
      "In layer 1, only the dispatcher's inbox and the gateway's outbox have rows of their own.",
      { path: edges, pathNot: "^src/(dispatcher|gateway)/" },
      { path: "^src/store/" },
    ),
    forbid("services-import-down", "Services know no platform.", { path: services }, { path: [assembly, edges] }),
    forbid(
      "mechanisms-import-down",
      "Layer 3 knows nothing of chat.",
      { path: mechanisms },
      { path: [assembly, edges, services] },
    ),
    forbid(
      "shared-imports-no-layer",
      "Every layer imports the model and the wording, so they import none.",
      { path: shared },
      { path: [assembly, edges, services, mechanisms] },
    ),
    forbid(
      "sdks-stay-in-adapters",
      "Only an adapter imports a platform's SDK.",
      { pathNot: "^(adapters|test|bench)/" },
      { path: "node_modules/@(slack|larksuiteoapi|gitbeaker)/" },
    ),
    forbid(
      "simulators-stay-out",
      "Simulators are for tests, the benchmark and the demo.",
      { pathNot: [testing, "^(test|bench)/", "^src/cli/demo"] },
      { path: testing },
    ),
    forbid(
      "console-is-a-client",
      "The console reaches the server over HTTP, and borrows only its types and a few pure files.",
      { path: "^console/" },
      { pathNot: ["^console/", "node_modules/", ...sharedWithConsole], dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "no-cycles",
      "Only types may be imported in a circle.",
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "^(dist|data)/" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
