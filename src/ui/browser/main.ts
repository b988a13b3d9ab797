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

async function load(path: string, task?: string): Promise<string | undefined> {
  const query = new URLSearchParams(location.search);
  if (task !== undefined) query.set("task", task);
  const response = await fetch(`${path}?${query.toString()}`).catch(() => undefined);
  const html = response?.ok ? await response.text().catch(() => undefined) : undefined;
  document.body.toggleAttribute("data-offline", html === undefined);
  return html;
}

async function showStory(): Promise<void> {
  const task = openTask();
  if (task === undefined) return drawer.close();
  const saved = document.querySelector(`template[data-task="${CSS.escape(task)}"]`);
  const html = served ? await load("story", task) : saved?.innerHTML;
  if (html === undefined || task !== openTask()) return;
  show(story, html);
  if (!drawer.open) drawer.showModal();
}

function filter(): void {
  const words = (document.querySelector<HTMLInputElement>("#filter")?.value ?? "").toLowerCase().split(/\s+/);
  for (const row of view.querySelectorAll<HTMLElement>("tbody tr")) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
}

function moveFocus(by: number): void {
  const links = [...view.querySelectorAll<HTMLElement>(`.need h3 a, ${LISTED}`)];
  const current = links.findIndex((link) => link === document.activeElement);
  links[Math.max(0, current + by)]?.focus();
}

const KEYS: Record<string, () => void> = {
  "/": () => document.getElementById("filter")?.focus(),
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
};

const FILTER_KEYS: typeof KEYS = { Enter: () => view.querySelector<HTMLElement>(LISTED)?.focus() };

async function keepFresh(): Promise<void> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    const html = document.hidden ? undefined : await load("view");
    if (html === undefined) continue;
    show(view, html);
    filter();
    document.title = view.querySelector<HTMLElement>("[data-title]")?.dataset.title ?? document.title;
    if (drawer.open) await showStory();
  }
}

addEventListener("hashchange", () => void showStory());
addEventListener("keydown", (event) => {
  const act = (event.target instanceof HTMLInputElement ? FILTER_KEYS : KEYS)[event.key];
  if (!act || drawer.open || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
});
view.addEventListener("input", filter);
drawer.addEventListener("click", ({ target }) => {
  if (target === drawer) drawer.close();
});
drawer.addEventListener("close", () => {
  history.replaceState(null, "", location.pathname + location.search);
  show(story, "");
});

void showStory();
if (served) void keepFresh();
