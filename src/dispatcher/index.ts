export { idArgument, mrArgument, oneOf, paramsIn } from "./arguments.ts";
export { type Command, type CommandContext, defineCommand, type Reply, type Words } from "./command.ts";
export { Dispatcher } from "./dispatcher.ts";
export type { Incoming, Middleware } from "./middleware.ts";
export { requestIdOf } from "./request.ts";
export { summaryOf, usageOf } from "./usage.ts";
export { splitWords } from "./words.ts";
