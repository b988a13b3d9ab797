/** All that runs in the browser. The server renders every view; this keeps them fresh and adds the keyboard. */
declare const morphdom: typeof import("morphdom").default;

const REFRESH_MS = 1000;
const LISTED = "tbody tr:not([hidden]) a.task";

function find<T extends Element>(selector: string, type: new () => T): T {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

const view = find("#view", HTMLElement);
const drawer = find("#drawer", HTMLDialogElement);
const story = find("#story", HTMLElement);
const served = document.body.hasAttribute("data-served");
/** The HTML last shown in each element, so that an unchanged element is left alone. */
const shown = new Map<HTMLElement, string>();
/** The open story has added a step to the browser's history, which closing it takes back. */
let addedHistoryStep = false;
/** The task whose link last had the focus, and the id of the part of the page that the link was in. */
let focused: { hash: string; area: string } | undefined;

const openTask = (): string | undefined => new URLSearchParams(location.hash.slice(1)).get("task") ?? undefined;

/** Patches in place, which keeps focus, scrolling, selection and whatever the reader has unfolded or typed. */
function show(part: HTMLElement, html: string): void {
  if (shown.get(part) === html) return;
  shown.set(part, html);
  morphdom(part, `<div>${html}</div>`, {
    childrenOnly: true,
    onBeforeElUpdated(from, to) {
      if (from instanceof HTMLDetailsElement) to.toggleAttribute("open", from.open);
      return !(from instanceof HTMLInputElement) && !from.isEqualNode(to);
    },
  });
}

/** Also returns the page for a run that has been cleaned away, which says so. */
async function load(path: string, task?: string): Promise<Document | undefined> {
  const query = new URLSearchParams(location.search);
  if (task !== undefined) query.set("task", task);
  const response = await fetch(`${path}?${query.toString()}`).catch(() => undefined);
  const html = response?.ok || response?.status === 404 ? await response.text().catch(() => undefined) : undefined;
  document.body.toggleAttribute("data-offline", html === undefined);
  return html === undefined ? undefined : new DOMParser().parseFromString(html, "text/html");
}

/** Does nothing if the reader has moved on while the story was loading. */
async function showStory(task: string): Promise<boolean> {
  const saved = document.querySelector(`template[data-task="${CSS.escape(task)}"]`);
  const html = served ? (await load("story", task))?.querySelector("article")?.outerHTML : saved?.innerHTML;
  if (html === undefined || task !== openTask()) return false;
  show(story, html);
  return true;
}

async function followAddress(): Promise<void> {
  const task = openTask();
  if (task === undefined) return drawer.close();
  if (!(await showStory(task))) return;
  if (!drawer.open) drawer.showModal();
  drawer.scrollTop = 0;
}

/** A link's row may move, go, or be patched to name another task. The focus stays with the task, near where it was. */
function restoreFocus(): void {
  const active = document.activeElement;
  if (!focused || drawer.open || (active instanceof HTMLAnchorElement && active.hash === focused.hash)) return;
  const link = `a.task[href="${CSS.escape(focused.hash)}"]`;
  const near = view.querySelector<HTMLElement>(`#${focused.area} ${link}`);
  (near ?? view.querySelector<HTMLElement>(`#tasks ${link}`))?.focus({ preventScroll: true });
}

function filter(): void {
  const query = document.querySelector<HTMLInputElement>("#filter")?.value.trim() ?? "";
  const words = query.toLowerCase().split(/\s+/);
  const rows = [...view.querySelectorAll<HTMLElement>("tbody tr")];
  for (const row of rows) row.hidden = !words.every((word) => row.dataset.words?.toLowerCase().includes(word));
  const found = rows.filter(({ hidden }) => !hidden).length;
  const result = found === 0 ? `No task matches “${query}”.` : `${found} of ${rows.length} match`;
  document.getElementById("matches")?.replaceChildren(query && result);
  document.body.toggleAttribute("data-filtering", query !== "");
}

function moveFocus(by: number): void {
  const all = view.querySelectorAll<HTMLElement>(`#outcomes a.task, ${LISTED}`);
  const links = [...all].filter((link) => link.checkVisibility());
  const current = links.findIndex((link) => link === document.activeElement);
  links[Math.max(0, current + by)]?.focus();
}

const runMenu = (): HTMLDetailsElement | null => document.querySelector<HTMLDetailsElement>("#runs[open]");

const KEYS: Record<string, () => void> = {
  "/": () => document.getElementById("filter")?.focus(),
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  Escape() {
    runMenu()?.querySelector("summary")?.focus();
    runMenu()?.removeAttribute("open");
  },
};

const FILTER_KEYS: typeof KEYS = { Enter: () => view.querySelector<HTMLElement>(LISTED)?.focus() };

async function keepFresh(): Promise<void> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    const fresh = document.hidden ? undefined : await load("./");
    if (!fresh) continue;
    const hadFocus = view.contains(document.activeElement);
    show(view, fresh.getElementById("view")?.innerHTML ?? "");
    filter();
    if (hadFocus) restoreFocus();
    document.title = fresh.title;
    const task = openTask();
    if (drawer.open && task !== undefined) await showStory(task);
  }
}

addEventListener("hashchange", () => {
  addedHistoryStep = openTask() !== undefined;
  void followAddress();
});
addEventListener("keydown", (event) => {
  const act = (event.target instanceof HTMLInputElement ? FILTER_KEYS : KEYS)[event.key];
  if (!act || drawer.open || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
});
addEventListener("click", ({ target }) => {
  if (target === drawer) drawer.close();
  if (target instanceof Node && !runMenu()?.contains(target)) runMenu()?.removeAttribute("open");
});
view.addEventListener("input", filter);
view.addEventListener("focusin", ({ target }) => {
  const isTask = target instanceof HTMLAnchorElement && target.matches(".task");
  focused = isTask ? { hash: target.hash, area: target.closest("main > [id]")?.id ?? "tasks" } : undefined;
});
drawer.addEventListener("close", () => {
  if (addedHistoryStep) history.back();
  else history.replaceState(null, "", location.pathname + location.search);
  addedHistoryStep = false;
  show(story, "");
  restoreFocus();
});

void followAddress();
if (served) void keepFresh();
