// Loaded into every bot before its own code, to tell the harness what the process uses.

/** Another probe may add to what is told. */
export const counters = {};

process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send({ cpuMs: (user + system) / 1000, memoryMb: process.memoryUsage.rss() / 2 ** 20, ...counters });
});

// No bot outlives the harness, and an orderly exit is what writes a profile.
process.on("disconnect", () => process.exit());
