// Reloads the page when a file that it shows has changed, and lists the build's problems.
(() => {
  "use strict";

  const OWN = "/_benchpost/";
  const MOST_NOTICES = 200;
  const SCROLLERS = ["html", ".bp-sidebar", ".bp-contents", ".sidebar-scroll", ".toc-scroll"];
  const script = document.currentScript;
  const file = decodeURIComponent(script.dataset.file);
  const isMissing = document.body.id === "bp-missing";

  // A browser may refuse storage. Its own memory of the position is then the next best thing.
  function remember(key, value) {
    try {
      sessionStorage.setItem(`benchpost-${key}`, JSON.stringify(value));
    } catch {}
  }

  function recall(key) {
    try {
      return JSON.parse(sessionStorage.getItem(`benchpost-${key}`));
    } catch {
      return null;
    }
  }

  // Where the writer was before the last reload: scroll positions, and the <details> they toggled.
  const stored = recall("place");
  const saved = stored?.file === file ? stored : { tops: [], toggled: [] };
  const folds = findFolds();

  // Each <details> goes by its summary, and by its rank among those with the same one.
  function findFolds() {
    const counts = new Map();
    return Array.from(document.querySelectorAll("details"), (node, index) => {
      const text = node.querySelector("summary")?.textContent.trim();
      counts.set(text, (counts.get(text) ?? 0) + 1);
      return { node, index, key: `${counts.get(text)} ${text}`, wasOpen: node.open };
    });
  }

  // If its summary was edited, its position identifies it, unless others came or went too.
  function foldFor({ key, index, count }) {
    return folds.find((fold) => fold.key === key) ?? (count === folds.length ? folds[index] : null);
  }

  // A mistake may cut the page short or remove a <details>. What could not be restored is kept.
  function currentPlace() {
    const tops = SCROLLERS.map((selector, index) => {
      const box = document.querySelector(selector);
      const wanted = saved.tops[index] ?? 0;
      if (!box) return wanted;
      const isAtEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
      return isAtEnd ? Math.max(box.scrollTop, wanted) : box.scrollTop;
    });
    const toggled = folds
      .filter(({ node, wasOpen }) => node.open !== wasOpen)
      .map(({ node, key, index }) => ({ key, index, count: folds.length, open: node.open }));
    return { file, tops, toggled: [...saved.toggled.filter((one) => !foldFor(one)), ...toggled] };
  }

  function reload() {
    if (!isMissing) remember("place", currentPlace());
    // The browser would scroll last, to where the broken or missing page was.
    if (recall("place")) history.scrollRestoration = "manual";
    location.reload();
  }

  function restorePlace() {
    if (saved !== stored || isMissing) return;
    remember("place", null);
    for (const one of saved.toggled) foldFor(one)?.node.toggleAttribute("open", one.open);
    const scroll = () =>
      SCROLLERS.forEach((selector, index) =>
        document.querySelector(selector)?.scrollTo({ top: saved.tops[index], behavior: "instant" }),
      );
    scroll();
    addEventListener("load", scroll); // Pictures have their height by then.
  }

  function isShown(changed) {
    const urls = [
      ...performance.getEntriesByType("resource").map((entry) => entry.name),
      ...Array.from(document.images, (image) => image.currentSrc),
    ];
    const names = new Set([file]);
    for (const url of urls.filter((one) => one.startsWith(`${location.origin}/`))) {
      try {
        names.add(decodeURIComponent(new URL(url).pathname.slice(1)));
      } catch {} // A stray "%" names no file.
    }
    return changed.some((name) => names.has(name));
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // In a shadow tree, so that the site's styles and the panel's cannot affect each other.
  const host = element("div", { id: "bp-live" });
  const activity = element("p", { className: "bp-activity", role: "status" });
  const summary = element("summary");
  const list = element("ul", { tabIndex: 0 });
  const panel = element("details", { hidden: true }, summary, list);
  const style = element("link", { rel: "stylesheet", href: `${OWN}live.css` });
  let shownNotices = "";

  function noticeItem({ file, line, text }) {
    const place = line ? `${file}:${line}` : file;
    return element("li", {}, ...(place ? [element("code", {}, place)] : []), text);
  }

  function showNotices({ notices, has_failed: hasFailed }) {
    const key = JSON.stringify(notices);
    if (key === shownNotices) return;
    shownNotices = key;
    const count = `${notices.length} problem${notices.length === 1 ? "" : "s"}`;
    const stem = file.replace(/\.html$/, ".");
    const own = notices.filter((notice) => notice.file.startsWith(stem));
    const sorted = hasFailed ? notices : [...new Set([...own, ...notices])];
    summary.textContent = hasFailed ? "The build failed, so this page may be out of date" : count;
    list.replaceChildren(...sorted.slice(0, MOST_NOTICES).map(noticeItem));
    if (sorted.length > MOST_NOTICES) list.append(element("li", {}, "The terminal has the rest."));
    panel.hidden = !notices.length;
    panel.classList.toggle("bp-failed", hasFailed);
    // Once closed, it stays so until a problem is new, or has come back after being mended.
    const seen = new Set(recall("dismissed"));
    const names = notices.map((notice) => `${notice.file} ${notice.text}`);
    if (!hasFailed) remember("dismissed", names.filter((name) => seen.has(name)));
    panel.open = hasFailed || names.some((name) => !seen.has(name));
    summary.onclick = () => remember("dismissed", panel.open ? names : []);
  }

  function showActivity(text) {
    activity.textContent = text;
  }

  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

  async function follow() {
    let version = script.dataset.version;
    let immediate = "&now"; // The first answer fills the panel, so it cannot wait for a change.
    for (;;) {
      // A browser has six connections for all its tabs, so a hidden one must not hold any.
      const request = new AbortController();
      const abort = () => request.abort();
      document.addEventListener("visibilitychange", abort);
      try {
        if (document.hidden) {
          await new Promise((resume) => request.signal.addEventListener("abort", resume));
          continue;
        }
        const url = `${OWN}status?since=${version}${immediate}`;
        const status = await (await fetch(url, { signal: request.signal })).json();
        if (!status.changed || isShown(status.changed)) return reload();
        [version, immediate] = [status.version, ""];
        showNotices(status);
        showActivity(status.is_building ? "Building…" : "");
      } catch {
        if (request.signal.aborted) continue;
        showActivity("The preview has stopped");
        await pause(1000);
      } finally {
        document.removeEventListener("visibilitychange", abort);
      }
    }
  }

  restorePlace();
  // A reload by hand, or going back, is the browser's to restore.
  addEventListener("load", () => setTimeout(() => (history.scrollRestoration = "auto")));
  if (window === top) {
    const box = element("aside", { ariaLabel: "Preview", hidden: true }, activity, panel);
    style.onload = () => (box.hidden = false);
    host.attachShadow({ mode: "open" }).append(style, box);
    document.body.append(host);
  }
  follow();
})();
