#!/usr/bin/env node
import module from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";

// npm only warns of `engines`, and an older Node would fail later with an error that names no cause.
if (!URL.parse) {
  console.error(`Deckhand needs Node 20.19, 22.13, 24.11 or later, and this is ${process.version}.`);
  process.exit(1);
}

// `fetch` parses HTTP in WebAssembly, which V8 would optimise after a few calls, at a cost of 35 MB and for no gain.
setFlagsFromString("--wasm-tiering-budget=2000000000");

// From Node 22, later starts skip compiling. Node's own choice of folder is one that other users can write to.
module.enableCompileCache?.(join(import.meta.dirname, "../.cache/compiled"));
await import("../dist/cli.js");
