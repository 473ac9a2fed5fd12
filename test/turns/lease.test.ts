import { expect, test } from "vitest";
import { writeFenced } from "../../src/services/turns/assignment.ts";
import { fence, giveLease, LeaseLost } from "../../src/services/turns/lease.ts";
import { tables } from "../../src/store/index.ts";
import { installation } from "../store/installation.ts";
import { sqliteDatabase } from "../support/database.ts";

test("once a thread's lease has passed on, its old owner neither writes nor lets the lease go", async () => {
  const { store } = await installation(sqliteDatabase);
  const thread = { id: "t", projectId: "p", workspaceId: "w", name: "", backend: "main", planning: false };
  const stored = () => store.get(tables.threads, { id: thread.id });
  const save = (lease, turnId) =>
    writeFenced({ core: { store } }, lease, (tx) =>
      tx.insert(tables.checkpoints, { threadId: thread.id, turnId, entries: [] }),
    );

  const old = await store.write((tx) => giveLease(tx, { ...thread, leaseGeneration: 0 }, "first node", false));
  await save(old, "in time");
  const held = await stored();
  const current = await store.write((tx) => giveLease(tx, held, "second node"));

  await expect(save(old, "too late")).rejects.toThrow(LeaseLost);
  await expect(store.write((tx) => fence(tx, old, { release: true }))).rejects.toThrow(LeaseLost);
  await save(current, "taken over");
  const saved = await store.all(tables.checkpoints, {}, { order: { seq: "ASC" } });
  expect(saved.map(({ turnId }) => turnId)).toEqual(["in time", "taken over"]);
  expect((await stored()).leaseOwner).toBe("second node");
});
