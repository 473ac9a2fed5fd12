// Older systems delete and approve by plain links. Shared with the extension.

const verbs = "delete|del|remove|destroy|approve|reject|revoke|confirm|submit|cancel|unsubscribe|log ?out|sign ?out";
const label = new RegExp(
  `^(${verbs}|删除|移除|批准|同意|通过|驳回|拒绝|撤销|撤回|作废|确认|提交|退订|注销|退出登录)$`,
  "i",
);
const inAddress = new RegExp(`\\b(${verbs})\\b`, "i");

/** Whether a link's label or address says that following it changes something. */
export function linkActs(text: string, address: string): boolean {
  const { pathname, search } = new URL(address);
  // Three words or more with hyphens are a title, as in /wiki/how-to-delete-a-branch.
  const words = (pathname + search).replace(/([a-z])([A-Z])|_/g, "$1 $2").replace(/\w+(-\w+){2,}/g, "");
  return label.test(text.normalize("NFKC").trim()) || inAddress.test(words.replaceAll("-", " "));
}
