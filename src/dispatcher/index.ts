export { idArgument, mrArgument, oneOf, paramsIn } from "./argument-types.ts";
export { type Command, type CommandContext, defineCommand, type Words } from "./command.ts";
export { Dispatcher } from "./dispatcher.ts";
export type { Incoming, Middleware } from "./middleware.ts";
export type { Reply } from "./reply.ts";
export { requestIdOf } from "./request.ts";
export { summaryOf, usageOf } from "./usage-line.ts";
export { splitWords } from "./words.ts";
