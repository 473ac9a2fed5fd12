import { simulateFeishu, simulateGitLab } from "../../dist/testing.js";
import { atMost } from "../harness/figures.mjs";
import start from "../scenarios/start.mjs";

const { answered, idle } = start.figures;

const withAll = {
  name: "start",
  figures: { answered: { ...answered, target: atMost(1000) }, idle: { ...idle, target: undefined } },
  async run(stage) {
    stage.config.feishu = (await stage.use(simulateFeishu())).config;
    stage.config.gitlab = (await stage.use(simulateGitLab())).config;
    return start.run(stage);
  },
};

export default {
  title: "Slack, Feishu and GitLab at once",
  platform: "slack",
  bots: ["deckhand"],
  scenarios: [withAll],
};
