import { unescape } from "node:querystring";

/** The values that are named like credentials. Others hold such things as a model's name, and hiding those would mangle answers. */
export function credentialsIn(variables: Record<string, string>): string[] {
  return Object.entries(variables)
    .filter(([name]) => /key|token|secret|password|credential|auth/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ""));
}

interface Launch {
  env?: Record<string, string>;
  headers?: Record<string, string>;
  args?: string[];
  url?: string;
}

/** The same for how a program or server is reached: also `--api-key VALUE`, and a URL's password and query. */
export function credentialsOf({ env, headers, args = [], url = "" }: Launch): string[] {
  const options = args.flatMap((arg, at) => {
    const [, name = "", value = args[at + 1]] = /^(--[\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    return name && value ? credentialsIn({ [name]: value }) : [];
  });
  const inUrls = [url, ...args].flatMap((text) => {
    const { password = "", searchParams = [] } = URL.parse(text) ?? {};
    return [...(password && [password, unescape(password)]), ...credentialsIn(Object.fromEntries(searchParams))];
  });
  return [...credentialsIn({ ...env, ...headers }), ...options, ...inUrls];
}
