// Loaded into every bot before its own code, to tell the harness what the process uses.

/** Another probe may add to what is told. */
export const counters = {};

process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send({ cpuMs: (user + system) / 1000, memoryMb: process.memoryUsage.rss() / 2 ** 20, ...counters });
});

// No bot outlives the harness, and an orderly exit is what writes a profile.
process.on("disconnect", () => process.exit());

// `--cpu-prof` would let a worker thread's profile replace this one.
if (process.env.PROFILE) {
  const [{ Session }, fs, { dirname }] = await Promise.all(
    ["inspector", "fs", "path"].map((name) => import(`node:${name}`)),
  );
  const session = new Session();
  session.connect();
  for (const method of ["Profiler.enable", "Profiler.start"]) session.post(method);
  fs.mkdirSync(dirname(process.env.PROFILE), { recursive: true });
  process.on("exit", () =>
    session.post("Profiler.stop", (_, { profile }) => fs.writeFileSync(process.env.PROFILE, JSON.stringify(profile))),
  );
}
