import { linkActs } from "../../src/browser/acting-link.ts";
import type { Key } from "../../src/browser/protocol.ts";
import { takesText } from "./fields.ts";
import { lineage } from "./tree.ts";

const acts = `button:not([role=tab], [role=combobox]), [role=button], [onclick], [data-method], [data-turbo-method],
  input:is([type=submit], [type=image], [type=button]), form button:not([type=button])`;
const chooses = `input, select, textarea, summary, [contenteditable],
  [role=tab], [role=combobox], [role=option], [role=checkbox], [role=radio]`;

/** Any element can submit by script, so a click may, unless it lands on a field, a tab or a plain link. */
export function clickMaySubmit(hit: Element): boolean {
  const around = lineage(hit).flatMap((each) =>
    each instanceof HTMLLabelElement && each.control ? [each, each.control] : each,
  );
  if (around.some((element) => element.matches(acts))) return true;
  return !around.some((element) => element.matches(chooses) || onlyLeads(element));
}

function onlyLeads(element: Element): boolean {
  const address = linkOf(element);
  return address !== undefined && !linkActs(element.textContent ?? "", address);
}

export function keyMaySubmit(element: Element, key: Key): boolean {
  return key === "Enter" || (key === "Space" && !takesText(element) && clickMaySubmit(element));
}

/** Where a link leads, if it leads to a page. */
export function linkOf(element: Element): string | undefined {
  if (!(element instanceof HTMLAnchorElement) || !/^https?:/.test(element.href)) return undefined;
  return /^(#!?)?$/.test(element.getAttribute("href") ?? "") ? undefined : element.href;
}
