import { z } from "zod";
import { defineRoute, type Route } from "../route.ts";
import { adminRoutes } from "./admin.ts";
import { approvalRoutes } from "./approvals.ts";
import { authRoutes } from "./auth.ts";
import { batchRoutes } from "./batch.ts";
import { browserRoutes } from "./browser.ts";
import { handRoutes } from "./hands.ts";
import { messageRoutes } from "./messages.ts";
import { metricRoutes } from "./metrics.ts";
import { pluginRoutes } from "./plugins.ts";
import { projectRoutes } from "./projects.ts";
import { runRoutes } from "./runs.ts";
import { sessionRoutes } from "./sessions.ts";
import { settingRoutes } from "./settings.ts";
import { tokenRoutes } from "./tokens.ts";
import { triggerRoutes } from "./triggers.ts";
import { tunnelRoutes } from "./tunnel.ts";
import { workspaceRoutes } from "./workspace.ts";

let document: Promise<object> | undefined;

const openApi = defineRoute({
  method: "GET",
  path: "/api/openapi.json",
  summary: "This document",
  role: "public",
  response: z.unknown(),
  run: (): Promise<object> => (document ??= import("../openapi.ts").then((it) => it.openApiDocument(routes))),
});

export const routes: Route[] = [
  ...authRoutes,
  ...tokenRoutes,
  ...projectRoutes,
  ...settingRoutes,
  ...sessionRoutes,
  ...messageRoutes,
  ...workspaceRoutes,
  ...runRoutes,
  ...handRoutes,
  ...approvalRoutes,
  ...batchRoutes,
  ...triggerRoutes,
  ...metricRoutes,
  ...browserRoutes,
  ...adminRoutes,
  ...tunnelRoutes,
  ...pluginRoutes,
  openApi,
];
