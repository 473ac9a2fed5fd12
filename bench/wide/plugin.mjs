// Loaded into the bot: it tells which commands there are, and has an agent that asks a question.
export default {
  name: "bench",
  setup(bot) {
    bot.command({
      name: "registry",
      role: "anyone",
      summary: "List every command, hidden ones too",
      run: ({ commands }) => commands.map(({ name }) => name).join(","),
    });
    bot.backend({
      name: "curious",
      label: "Curious",
      async *run({ question }) {
        yield { type: "text", delta: `You chose ${await question("colour", { text: "Which?", choices: ["Teal"] })}.` };
      },
    });
  },
};
