import { dirname } from "node:path";
import { readEnvironment } from "../config/environment.ts";
import { credentialsIn, credentialsOf } from "../model/credentials.ts";
import { Secrets, type Settings } from "../model/index.ts";
import { proxiesOf } from "./proxies.ts";

/** Every credential in the settings. Adapters add the tokens that they are issued later. */
export function knownSecrets(settings: Partial<Settings>, secrets = new Secrets()): Secrets {
  const { slack, feishu, gitlab, server, database, backends = {}, automations = [], mcp, proxy } = settings;
  const proxies = proxiesOf(proxy, process.env);
  const values = [
    [slack?.botToken, slack?.appToken, slack?.signingSecret],
    [feishu?.appSecret, feishu?.encryptKey, feishu?.verificationToken],
    [gitlab?.token, gitlab?.webhookSecret],
    [server?.password, server?.callbackSecret, database?.url],
    automations.flatMap(({ triggers }) => triggers.flatMap((it) => ("secret" in it ? it.secret : []))),
    credentialsInCommands(settings),
    [proxies?.http, proxies?.https].flatMap((url) => credentialsOf({ url })),
    Object.values(backends).flatMap((backend) =>
      "env" in backend
        ? credentialsOf({ env: backend.env, args: backend.command })
        : [backend.apiKey, ...credentialsOf({ url: backend.baseUrl })],
    ),
    Object.values(mcp?.servers ?? {}).flatMap(credentialsOf),
  ];
  for (const value of values.flat()) secrets.add(value);
  return secrets;
}

/** A command gets a credential only as `${NAME}` in config.yaml, and its text is shown on cards and in the API. */
function credentialsInCommands({ file, automations = [] }: Partial<Settings>): string[] {
  const commands = automations.flatMap(({ stages }) =>
    stages.flatMap(({ run }) => (typeof run === "string" ? run : [])),
  );
  if (!file || commands.length === 0) return [];
  const credentials = credentialsIn(readEnvironment(dirname(file), process.env) as Record<string, string>);
  return credentials.filter((value) => commands.some((command) => command.includes(value)));
}
