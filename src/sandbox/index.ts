export { findSandbox, type Sandbox } from "./bubblewrap.ts";
export { programEnvironment } from "./environment.ts";
export { killTree, livingTree } from "./kill-tree.ts";
export { closePipes, type Ending, type Launch, runProcessTree, spawnWatched } from "./process-tree.ts";
export { openPty, type Pty } from "./terminal.ts";
