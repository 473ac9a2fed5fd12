import fc from "fast-check";
import { expect, test } from "vitest";
import { frameReader, toFrames } from "../../src/cluster/frames.ts";

const news = fc.array(
  fc.tuple(
    fc.string(),
    fc.tuple(fc.string({ unit: "binary" }), fc.nat(3000)).map(([text, times]) => text.repeat(times)),
  ),
  { minLength: 1, maxLength: 4 },
);

test("news of any size reaches the others whole, in frames that PostgreSQL takes as they are", () => {
  const [theirs, ours] = [frameReader("b"), frameReader("a")];
  fc.assert(
    fc.property(news, (sent) => {
      const frames = toFrames("a", sent);
      for (const frame of frames) expect(frame).toMatch(/^[\w +/=]{1,7999}$/);
      expect(new Set(frames).size).toBe(frames.length);
      expect([frames.flatMap(theirs), frames.flatMap(ours)]).toEqual([sent, []]);
    }),
    { seed: 20270104, numRuns: 60 },
  );
});
