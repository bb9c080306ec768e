// Reloads the page when a file that it shows has changed, and lists the build's problems.
(() => {
  "use strict";

  const OWN = "/_benchpost/";
  const MOST_NOTICES = 200;
  const SCROLLERS = ["html", ".sidebar-scroll", ".toc-scroll"];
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

  function reload() {
    const tops = SCROLLERS.map((selector) => document.querySelector(selector)?.scrollTop);
    // A page that is missing for a moment must not lose the place in the one that returns.
    if (!isMissing) remember("scroll", { file, tops });
    location.reload();
  }

  function restoreScroll() {
    const saved = recall("scroll");
    if (saved?.file !== file || isMissing) return;
    remember("scroll", null);
    const restore = () =>
      SCROLLERS.forEach((selector, index) =>
        document.querySelector(selector)?.scrollTo({ top: saved.tops[index], behavior: "instant" }),
      );
    restore();
    addEventListener("load", restore); // Pictures have their height by then.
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
  const host = element("div", { id: "bp-preview" });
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
    // Once closed, it stays so until there is a problem that the writer has not seen.
    const seen = new Set(recall("dismissed"));
    const names = notices.map((notice) => `${notice.file} ${notice.text}`);
    panel.open = hasFailed || names.some((name) => !seen.has(name));
    summary.onclick = () => remember("dismissed", panel.open ? names : []);
  }

  function showActivity(text) {
    activity.textContent = text;
  }

  const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

  async function follow() {
    let version = script.dataset.version;
    let patience = "&now"; // The first answer fills the panel, so it cannot wait for a change.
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
        const url = `${OWN}status?since=${version}${patience}`;
        const status = await (await fetch(url, { signal: request.signal })).json();
        if (!status.changed || isShown(status.changed)) return reload();
        [version, patience] = [status.version, ""];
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

  restoreScroll();
  if (window === top) {
    const box = element("aside", { ariaLabel: "Preview", hidden: true }, activity, panel);
    style.onload = () => (box.hidden = false);
    host.attachShadow({ mode: "open" }).append(style, box);
    document.body.append(host);
  }
  follow();
})();
