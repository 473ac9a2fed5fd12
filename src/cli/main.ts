import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { explainFailure } from "./explain-failure.ts";

const configOption = ["-c, --config <file>", "the settings to read (default: ./config.yaml, if it is there)"] as const;

// Each command is imported when it runs, so none pays for another's code.
const program = new Command("deckhand").description(manifest.description).version(manifest.version);

program
  .command("start")
  .description("serve every configured platform (the default)")
  .option(...configOption)
  .action(async (options) => (await import("./start.ts")).start(options));

program
  .command("chat")
  .description("talk to the agent about a repository, in this terminal")
  .argument("[dir]", "the repository", ".")
  .option(...configOption)
  .action(async (directory, options) => (await import("./chat.ts")).chat(directory, options));

program
  .command("review")
  .description("review a merge request or a range of commits, once")
  .argument("<target>", "a merge request's URL, or BASE..HEAD in this repository")
  .option("--post", "post the review on the merge request")
  .option("--json", "print the report as JSON")
  .addOption(
    new Option("--fail-on <severity>", "the least severity that gives exit code 1")
      .choices(["critical", "major", "minor", "never"])
      .default("major"),
  )
  .option(...configOption)
  .addHelpText("after", "\nExit code: 0 passed, 1 findings, 2 failed or incomplete.")
  // Commander's own code for a mistake is 1, which here means findings.
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .action(async (target, options) => {
    process.exitCode = await (await import("./review.ts")).review(target, options);
  });

program
  .command("demo")
  .description("walk through the four flows against simulators, with a scripted model")
  .option("--serve", "only serve it to the console: print a sign-in link for each line of input")
  .action(async (options) => (await import("./demo/index.ts")).demo(options));

program
  .command("init")
  .description("ask for each credential, check it, and write config.yaml")
  .option("-c, --config <file>", "the file to write (default: ./config.yaml)")
  .action(async (options) => (await import("./init/index.ts")).init(options));

program
  .command("doctor")
  .description("check the config, this machine, the backends and the platforms; exits 1 on a fault")
  .option(...configOption)
  .action(async (options) => {
    process.exitCode = await (await import("./doctor.ts")).doctor(options);
  });

program
  .command("backup")
  .description("copy the database, the keys and all unmerged work to a file; the server may be running")
  .argument("<file>", "the .tar.gz to write")
  .option(...configOption)
  .action(async (file, options) => (await import("./backup.ts")).backupCommand(file, options));

program
  .command("restore")
  .description("fill an empty data folder and database, SQLite or PostgreSQL, from a backup")
  .argument("<file>", "what `deckhand backup` wrote")
  .option(...configOption)
  .action(async (file, options) => (await import("./backup.ts")).restoreCommand(file, options));

// Commander's own default command would take a mistyped command for an argument, and suggest nothing.
const args = process.argv.slice(2);
const config = args.splice(
  0,
  /^(-c|--config)$/.test(args[0] ?? "") ? 2 : Number(/^(-c|--config=)/.test(args[0] ?? "")),
);
if (args.length === 0) args.push("start");
args.push(...config);

try {
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  console.error(explainFailure(error));
  process.exitCode = 1;
}
// An SDK's idle socket or timer must not hold the process once the last output is written.
process.stdout.write("", () => process.exit());
