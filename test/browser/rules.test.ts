import fc from "fast-check";
import { expect, test } from "vitest";
import { linkActs } from "../../src/browser/acting-link.ts";
import { isConsole } from "../../src/browser/console-site.ts";
import { compare } from "../../src/browser/read-back.ts";
import { Relay } from "../../src/browser/relay.ts";
import { Cluster } from "../../src/cluster/index.ts";
import { Whereabouts } from "../../src/services/browser/whereabouts.ts";
import {
  holdsCardNumber,
  namesSecret,
  withoutCardNumbers,
  withoutSecretNumbers,
  withoutSecrets,
} from "../../src/browser/sensitive.ts";

test("fields that take secrets are known by their words", () => {
  const secret = [
    "newPassword",
    "user_pwd2",
    "one-time-code",
    "cc-number",
    "CVV",
    "Card No.",
    "ＰＩＮ",
    "短信验证码",
    "银行卡号",
  ];
  const ordinary = ["Passenger", "Passport", "Postal code", "Shipping", "Card title", "订单号", "项目编码"];
  expect([...secret, ...ordinary].filter(namesSecret)).toEqual(secret);
});

test("a link that acts is known by its label or its address", () => {
  const acting = [
    [" Delete ", "/x?op=3"],
    ["驳回", "/x"],
    ["✕", "/claims/7/delete"],
    ["OK", "/flow.do?method=doApprove"],
    ["Bye", "/users/sign_out"],
  ];
  const leading = [
    ["Deleted items", "/mail/deleted"],
    ["已提交", "/claims?state=submitted"],
    ["How to delete a branch", "/wiki/how-to-delete-a-branch"],
    ["Models", "/models"],
  ];
  const found = [...acting, ...leading].filter(([text, path]) => linkActs(text, `https://oa.example.com${path}`));
  expect(found).toEqual(acting);
});

test("a card number is hidden however it is grouped, and other numbers are not", () => {
  const cards = fc.constantFrom("4111111111111111", "5555555555554444", "6205500000000000004");
  const around = fc.stringMatching(/^[a-z卡：(,]{0,5}$/);
  fc.assert(
    fc.property(cards, fc.constantFrom("", " ", "-"), around, around, (card, gap, before, after) => {
      const text = before + card.match(/.{1,4}/g).join(gap) + after;
      expect(withoutCardNumbers(text)).toBe(`${before}[hidden]${after}`);
    }),
    { seed: 8 },
  );
  expect(
    ["3782 822463 10005", "４１１１１１１１１１１１１１１１", "4111 1111 1111 1111 123"].every(holdsCardNumber),
  ).toBe(true);
  expect(["4111111111111112", "13800138000", "2027010400000018", "310101199001011234"].some(holdsCardNumber)).toBe(
    false,
  );
});

test.each([
  ["Your verification code is 739 104.", "Your verification code is [hidden]."],
  ["739104 is your Acme login code", "[hidden] is your Acme login code"],
  ["您的验证码为：739104，5分钟内有效", "您的验证码为：[hidden]，5分钟内有效"],
  ["Postal code 200120, order 739104", "Postal code 200120, order 739104"],
])("%s is read as %s", (text, read) => {
  expect(withoutSecretNumbers(text)).toBe(read);
});

test("an address loses its secrets", () => {
  expect(withoutSecrets("https://me:pw@erp.test/in?user=me&password=x#access_token=y")).toBe(
    "https://erp.test/in?user=me&password=[hidden]#access_token=[hidden]",
  );
});

test.each([
  ["https://bot.example.com", true],
  ["http://bot.example.com.", true],
  ["http://bot.example.com:4096", true],
  ["http://localhost:4096", true],
  ["http://[::1]:4096", true],
  ["http://192.168.1.5:4096", true],
  ["http://192.168.1.5", false],
  ["http://localhost:3000", false],
  ["https://erp.example.com:4096", false],
])("is %s the console? %s", (site, expected) => {
  expect(isConsole(site, { urls: ["https://bot.example.com"], host: "0.0.0.0", port: 4096 })).toBe(expected);
});

const field = (ref, label, value, secret) => ({ ref, label, value, secret });

test("a read-back puts what differs first, and follows a field that was drawn again", () => {
  const entered = [field("a1", "Note", "a\r\nb"), field("a2", "Sum", "1,200"), field("a3", "Step one", "x")];
  const onPage = [
    field("a9", "Note", "a\nb"),
    field("a2", "Sum", "1"),
    field("a4", "PIN", "[hidden]", true),
    field("a5", "Payee", "Eve"),
    field("a6", "Spare", ""),
  ];
  expect(compare(entered, onPage).map(({ label, verdict, found }) => [label, verdict, found])).toEqual([
    ["Sum", "differs", "1"],
    ["Step one", "gone", undefined],
    ["Note", "same", "a\nb"],
    ["PIN", "secret", undefined],
    ["Payee", "untouched", "Eve"],
  ]);
});

test("one run holds a browser at a time", () => {
  const [relay, first, second] = [
    new Relay(new Whereabouts(new Cluster("", ""), () => {})),
    new AbortController(),
    new AbortController(),
  ];
  const lease = relay.lease("browser", "one", first.signal);
  expect(() => relay.lease("browser", "two", second.signal)).toThrow("Run one is using the browser");
  first.abort();
  expect(lease.signal.aborted).toBe(true);
  expect(relay.lease("browser", "two", second.signal).signal.aborted).toBe(false);
});
